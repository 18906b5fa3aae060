package io.tensorfeed.model.onnx;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * A loaded model. Any number of threads may run it at once. On a GPU, opening, running and closing each make the
 * device's primary context current on the calling thread.
 */
public final class OnnxSession implements AutoCloseable {
    private static final int TENSOR = 1;
    private static final int DEVICE_ALLOCATOR = 0;
    private static final int DEFAULT_MEMORY = 0;

    private final OrtApi api;
    private final Place place;
    private final Pointer session;

    private OnnxSession(OrtApi api, Place place, Pointer session) {
        this.api = api;
        this.place = place;
        this.session = session;
    }

    /**
     * Loads the bytes of an ONNX file from a direct buffer, which is not needed afterwards.
     *
     * @throws OnnxException if they are no model that can run, or memory is short
     * @throws io.tensorfeed.engine.BackendUnavailableException if nothing can run at that place
     */
    public static OnnxSession open(ByteBuffer model, Place place) {
        if (place.isGpu()) {
            OrtLibrary.unpackCudaProvider();
        }
        OrtApi api = OrtApi.get();
        try (OrtApi.Scope scope = api.scope()) {
            Pointer options =
                    scope.own(api.pointer(OrtFunction.CREATE_SESSION_OPTIONS), OrtFunction.RELEASE_SESSION_OPTIONS);
            // Left alone, ONNX Runtime ignores a container's share of the cores, and its idle threads spin.
            int threads = place.isGpu() ? 1 : Runtime.getRuntime().availableProcessors();
            api.call(OrtFunction.SET_INTRA_OP_NUM_THREADS, options, threads);
            api.call(
                    OrtFunction.ADD_SESSION_CONFIG_ENTRY,
                    options,
                    OrtApi.text("session.intra_op.allow_spinning"),
                    OrtApi.text("0"));
            if (place.isGpu()) {
                CudaProvider.addTo(api, options, place.ordinal());
            }
            Pointer session = api.pointer(
                    OrtFunction.CREATE_SESSION_FROM_ARRAY, api.environment, model, (long) model.capacity(), options);
            return new OnnxSession(api, place, session);
        } catch (OnnxException e) {
            throw setupFailure(e, place);
        }
    }

    public List<Port> inputs() {
        return ports(
                OrtFunction.SESSION_GET_INPUT_COUNT,
                OrtFunction.SESSION_GET_INPUT_NAME,
                OrtFunction.SESSION_GET_INPUT_TYPE_INFO);
    }

    public List<Port> outputs() {
        return ports(
                OrtFunction.SESSION_GET_OUTPUT_COUNT,
                OrtFunction.SESSION_GET_OUTPUT_NAME,
                OrtFunction.SESSION_GET_OUTPUT_TYPE_INFO);
    }

    /** The value of a key in the file's metadata, or an empty string. */
    public String metadata(String key) {
        try (OrtApi.Scope scope = api.scope()) {
            Pointer metadata = scope.own(
                    api.pointer(OrtFunction.SESSION_GET_MODEL_METADATA, session), OrtFunction.RELEASE_MODEL_METADATA);
            return api.string(
                    OrtFunction.MODEL_METADATA_LOOKUP_CUSTOM_METADATA_MAP, metadata, api.allocator, OrtApi.text(key));
        }
    }

    /**
     * Runs the model, and waits for it.
     *
     * @param address of the input's data, complete, in the memory of this session's place
     * @param reader is given the outputs that were named, on the host, and must copy what it keeps
     * @throws OnnxException if the run fails and another may succeed
     * @throws io.tensorfeed.engine.FatalDeviceException if the GPU is lost
     */
    public <T> T run(Port input, long address, List<String> outputs, Function<List<NativeTensor>, T> reader) {
        try {
            return run(input, address, place, outputs, reader);
        } catch (OnnxException e) {
            if (place.isGpu()) {
                CudaProvider.requireDeviceAlive(e);
            }
            throw e;
        }
    }

    /**
     * Runs the model on zeros, which shows that NVIDIA's libraries work: they load only when they are first used.
     *
     * @return the outputs' true types and shapes
     * @throws OnnxException if the model fails on this input
     */
    public List<Port> tryOut(Port input, List<String> outputs) {
        try (HostMemory zeros = new HostMemory(input.bytes())) {
            return run(
                    input,
                    zeros.address(),
                    Place.CPU,
                    outputs,
                    tensors -> tensors.stream().map(NativeTensor::port).toList());
        } catch (OnnxException e) {
            throw setupFailure(e, place);
        }
    }

    /** No run may be in hand. */
    @Override
    public void close() {
        api.release(OrtFunction.RELEASE_SESSION, session);
    }

    private static RuntimeException setupFailure(OnnxException failure, Place place) {
        if (place.isGpu() && failure.isFromCuda() && !failure.isOutOfMemory()) {
            CudaProvider.requireDeviceAlive(failure);
            return CudaProvider.unusable(failure);
        }
        return failure;
    }

    private <T> T run(
            Port input, long address, Place memory, List<String> outputs, Function<List<NativeTensor>, T> reader) {
        try (OrtApi.Scope scope = api.scope();
                Memory results = new Memory((long) outputs.size() * Native.POINTER_SIZE)) {
            // ONNX Runtime makes each output that is null here, in the host's memory.
            results.clear();
            api.call(
                    OrtFunction.RUN,
                    session,
                    null,
                    OrtApi.texts(List.of(input.name())),
                    new Pointer[] {wrap(scope, input, address, memory)},
                    1L,
                    OrtApi.texts(outputs),
                    (long) outputs.size(),
                    results);
            Pointer[] values = results.getPointerArray(0, outputs.size());
            Arrays.stream(values).forEach(value -> scope.own(value, OrtFunction.RELEASE_VALUE));
            List<NativeTensor> tensors = new ArrayList<>();
            for (int i = 0; i < values.length; i++) {
                tensors.add(view(scope, outputs.get(i), values[i]));
            }
            return reader.apply(tensors);
        }
    }

    private Pointer wrap(OrtApi.Scope scope, Port input, long address, Place memory) {
        Pointer info = scope.own(
                api.pointer(
                        OrtFunction.CREATE_MEMORY_INFO,
                        OrtApi.text(memory.isGpu() ? "Cuda" : "Cpu"),
                        DEVICE_ALLOCATOR,
                        Math.max(0, memory.ordinal()),
                        DEFAULT_MEMORY),
                OrtFunction.RELEASE_MEMORY_INFO);
        long[] shape = input.shape().stream().mapToLong(size -> size).toArray();
        return scope.own(
                api.pointer(
                        OrtFunction.CREATE_TENSOR_WITH_DATA_AS_ORT_VALUE,
                        info,
                        new Pointer(address),
                        input.bytes(),
                        shape,
                        (long) shape.length,
                        input.type().code),
                OrtFunction.RELEASE_VALUE);
    }

    private NativeTensor view(OrtApi.Scope scope, String name, Pointer value) {
        Port port = port(
                name,
                scope.own(
                        api.pointer(OrtFunction.GET_TENSOR_TYPE_AND_SHAPE, value),
                        OrtFunction.RELEASE_TENSOR_TYPE_AND_SHAPE_INFO));
        long bytes = port.bytes();
        if (bytes > Integer.MAX_VALUE) {
            throw new OnnxException("the output " + name + " is " + port.describe() + ", which is more than 2 GiB");
        }
        ByteBuffer data = bytes == 0
                ? ByteBuffer.allocate(0)
                : api.pointer(OrtFunction.GET_TENSOR_MUTABLE_DATA, value).getByteBuffer(0, bytes);
        return new NativeTensor(port, data.order(ByteOrder.LITTLE_ENDIAN));
    }

    private List<Port> ports(OrtFunction count, OrtFunction nameOf, OrtFunction typeOf) {
        List<Port> ports = new ArrayList<>();
        try (OrtApi.Scope scope = api.scope()) {
            for (long i = 0; i < api.size(count, session); i++) {
                String name = api.string(nameOf, session, i, api.allocator);
                Pointer type = scope.own(api.pointer(typeOf, session, i), OrtFunction.RELEASE_TYPE_INFO);
                ports.add(
                        api.constant(OrtFunction.GET_ONNX_TYPE_FROM_TYPE_INFO, type) == TENSOR
                                ? port(name, api.pointer(OrtFunction.CAST_TYPE_INFO_TO_TENSOR_INFO, type))
                                : new Port(name, ElementType.OTHER, List.of()));
            }
        }
        return ports;
    }

    private Port port(String name, Pointer info) {
        long[] shape = new long[(int) api.size(OrtFunction.GET_DIMENSIONS_COUNT, info)];
        api.call(OrtFunction.GET_DIMENSIONS, info, shape, (long) shape.length);
        return new Port(
                name,
                ElementType.of(api.constant(OrtFunction.GET_TENSOR_ELEMENT_TYPE, info)),
                Arrays.stream(shape)
                        .mapToObj(size -> (int) Math.min(size, Integer.MAX_VALUE))
                        .toList());
    }
}
