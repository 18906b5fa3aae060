package io.tensorfeed.cuda.jcuda;

import static org.bytedeco.cuda.global.nvjpeg.NVJPEG_OUTPUT_YUV;
import static org.bytedeco.cuda.global.nvjpeg.NVJPEG_STATUS_SUCCESS;

import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.DecoderKind;
import java.util.List;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.nvjpeg;
import org.bytedeco.cuda.nvjpeg.nvjpegHandle;
import org.bytedeco.cuda.nvjpeg.nvjpegImage_t;
import org.bytedeco.cuda.nvjpeg.nvjpegJpegState;
import org.bytedeco.cuda.nvjpeg.nvjpegJpegStream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One backend of nvJPEG, working in whichever context is current. It is asked for planes, not RGB, because it
 * replicates chroma where libjpeg interpolates it.
 */
final class NvjpegDecoder implements JpegDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(NvjpegDecoder.class);
    private static final int PLANES = 3;

    /** Memory that JCuda owns, as JavaCPP wants it. */
    static final class Borrowed extends Pointer {
        Borrowed(long address) {
            this.address = address;
        }
    }

    private final DecoderKind kind;
    private final Resources resources;
    private final nvjpegHandle handle = new nvjpegHandle();
    private final nvjpegJpegState state = new nvjpegJpegState();
    private final nvjpegJpegStream header = new nvjpegJpegStream();
    private final PointerPointer<BytePointer> sources;
    private final SizeTPointer lengths;
    private final nvjpegImage_t targets;

    /** The batch size that the state is set up for; 0 for none. */
    private int preparedFor;

    private NvjpegDecoder(DecoderKind kind, int batchSize, Resources resources) {
        this.kind = kind;
        this.resources = resources;
        int backend =
                kind == DecoderKind.NVJPEG_HARDWARE ? nvjpeg.NVJPEG_BACKEND_HARDWARE : nvjpeg.NVJPEG_BACKEND_DEFAULT;
        require("nvjpegCreateEx", nvjpeg.nvjpegCreateEx(backend, null, null, 0, handle));
        NativeUsage.count(NativeUsage.Kind.DECODERS, 1);
        resources.add(() -> {
            require("nvjpegDestroy", nvjpeg.nvjpegDestroy(handle));
            NativeUsage.count(NativeUsage.Kind.DECODERS, -1);
        });
        require("nvjpegJpegStateCreate", nvjpeg.nvjpegJpegStateCreate(handle, state));
        resources.add(() -> require("nvjpegJpegStateDestroy", nvjpeg.nvjpegJpegStateDestroy(state)));
        require("nvjpegJpegStreamCreate", nvjpeg.nvjpegJpegStreamCreate(handle, header));
        resources.add(() -> require("nvjpegJpegStreamDestroy", nvjpeg.nvjpegJpegStreamDestroy(header)));
        sources = new PointerPointer<>((long) batchSize);
        resources.add(sources::close);
        lengths = new SizeTPointer((long) batchSize);
        resources.add(lengths::close);
        targets = new nvjpegImage_t(batchSize).zero();
        resources.add(targets::close);
    }

    static List<JpegDecoder> createAll(int batchSize) {
        JpegDecoder general = create(DecoderKind.NVJPEG, batchSize);
        try {
            return List.of(create(DecoderKind.NVJPEG_HARDWARE, batchSize), general);
        } catch (OutOfGpuMemoryException e) {
            general.close();
            throw e;
        } catch (DriverException e) {
            LOG.info("This GPU has no hardware JPEG decoder that nvJPEG can use: {}", e.getMessage());
            return List.of(general);
        }
    }

    private static JpegDecoder create(DecoderKind kind, int batchSize) {
        Resources resources = new Resources();
        return resources.orClose(() -> new NvjpegDecoder(kind, batchSize, resources));
    }

    @Override
    public DecoderKind kind() {
        return kind;
    }

    @Override
    public boolean accepts(Image image) {
        int[] refused = {0};
        return succeeded(nvjpeg.nvjpegJpegStreamParseHeader(handle, source(image), image.length(), header))
                && (kind != DecoderKind.NVJPEG_HARDWARE
                        || succeeded(nvjpeg.nvjpegDecodeBatchedSupported(handle, header, refused)))
                && refused[0] == 0;
    }

    @Override
    public boolean decode(List<Image> batch, GpuStream stream) {
        CUstream_st queue = new CUstream_st(new Borrowed(stream.address()));
        if (kind == DecoderKind.NVJPEG_HARDWARE) {
            boolean decoded = decodeTogether(batch, queue);
            // Also after a failure: part of the work may be queued, and a lost device shows here.
            stream.synchronize();
            return decoded;
        }
        for (Image image : batch) {
            describe(image, 0);
            int status = nvjpeg.nvjpegDecode(
                    handle, state, source(image), image.length(), NVJPEG_OUTPUT_YUV, targets, queue);
            // The next image uses the state's buffers again.
            stream.synchronize();
            if (!succeeded(status)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        resources.close();
    }

    private boolean decodeTogether(List<Image> batch, CUstream_st queue) {
        for (int index = 0; index < batch.size(); index++) {
            sources.put(index, source(batch.get(index)));
            lengths.put(index, batch.get(index).length());
            describe(batch.get(index), index);
        }
        boolean decoded = (preparedFor == batch.size()
                        || succeeded(nvjpeg.nvjpegDecodeBatchedInitialize(
                                handle, state, batch.size(), 1, NVJPEG_OUTPUT_YUV)))
                && succeeded(nvjpeg.nvjpegDecodeBatched(handle, state, sources, lengths, targets, queue));
        preparedFor = decoded ? batch.size() : 0;
        return decoded;
    }

    private void describe(Image image, int index) {
        nvjpegImage_t target = targets.getPointer(index);
        for (int plane = 0; plane < PLANES; plane++) {
            long address = ((JcudaDeviceBuffer) image.target())
                    .address(image.to() + plane * image.planeBytes(), image.planeBytes());
            target.channel(plane, new BytePointer(new Borrowed(address))).pitch(plane, image.pitch());
        }
    }

    private static BytePointer source(Image image) {
        return new BytePointer(image.source().bytes().slice(image.from(), image.length()));
    }

    private boolean succeeded(int status) {
        if (status != NVJPEG_STATUS_SUCCESS) {
            LOG.debug("{} refused an image with status {}", kind, status);
        }
        return status == NVJPEG_STATUS_SUCCESS;
    }

    static void require(String call, int status) {
        if (status == nvjpeg.NVJPEG_STATUS_ALLOCATOR_FAILURE) {
            throw new OutOfGpuMemoryException(call + " found no room on the GPU");
        }
        if (status != NVJPEG_STATUS_SUCCESS) {
            throw new DriverException(call + " failed with status " + status);
        }
    }
}
