package io.tensorfeed.model.onnx;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.FatalDeviceException;
import java.util.Map;
import java.util.Set;

/** What a session on a GPU needs beyond one on the CPU. */
final class CudaProvider {
    /** Success, no memory, no driver started and no context current: none says that the device is lost. */
    private static final Set<Integer> HARMLESS = Set.of(0, 2, 3, 201);

    private CudaProvider() {}

    static void addTo(OrtApi api, Pointer sessionOptions, int ordinal) {
        Map<String, String> settings = Map.of(
                "device_id", Integer.toString(ordinal),
                // The default times every algorithm again for each new shape.
                "cudnn_conv_algo_search", "HEURISTIC",
                // TF32 keeps 10 of float32's 23 bits, which takes results away from the CPU's.
                "use_tf32", "0",
                // The default doubles the arena, and so takes memory that decoders and frames need.
                "arena_extend_strategy", "kSameAsRequested");
        try (OrtApi.Scope scope = api.scope()) {
            Pointer options = scope.own(
                    api.pointer(OrtFunction.CREATE_CUDA_PROVIDER_OPTIONS), OrtFunction.RELEASE_CUDA_PROVIDER_OPTIONS);
            // One call, since each resets the settings that it does not name.
            api.call(
                    OrtFunction.UPDATE_CUDA_PROVIDER_OPTIONS,
                    options,
                    OrtApi.texts(settings.keySet()),
                    OrtApi.texts(settings.keySet().stream().map(settings::get).toList()),
                    (long) settings.size());
            api.call(OrtFunction.SESSION_OPTIONS_APPEND_EXECUTION_PROVIDER_CUDA_V2, sessionOptions, options);
        } catch (OnnxException e) {
            throw unusable(e);
        }
        // A memory pattern is one more block of the arena for each batch size.
        api.call(OrtFunction.DISABLE_MEM_PATTERN, sessionOptions);
        // ONNX Runtime warns of operators that it has to leave on the CPU.
        api.call(OrtFunction.SET_SESSION_LOG_SEVERITY_LEVEL, sessionOptions, OrtApi.LOG_WARNINGS);
    }

    static BackendUnavailableException unusable(OnnxException cause) {
        return new BackendUnavailableException(
                "ONNX Runtime's CUDA provider does not start: " + cause.getMessage() + "; it needs a GPU, a driver of"
                        + " 580 or later, and CUDA 13's runtime, cuBLAS 13 and cuDNN 9 on the library path",
                cause);
    }

    /**
     * Throws {@link FatalDeviceException} if the failure has spoilt the GPU for this process. cuDNN and cuBLAS hide that
     * behind errors of their own, so the driver is asked, on the thread that failed.
     */
    static void requireDeviceAlive(OnnxException failure) {
        int result;
        try {
            result = Function.getFunction("libcuda.so.1", "cuCtxSynchronize").invokeInt(new Object[0]);
        } catch (UnsatisfiedLinkError e) {
            throw unusable(failure);
        }
        requireHarmless(result, failure);
    }

    static void requireHarmless(int driverResult, OnnxException failure) {
        if (!HARMLESS.contains(driverResult)) {
            throw new FatalDeviceException(
                    "a model's run met CUDA error " + driverResult + ": " + failure.getMessage());
        }
    }
}
