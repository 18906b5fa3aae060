package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.NvjpegDecoder.require;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.JpegEncoder;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.ByteSlice;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.nvjpeg;
import org.bytedeco.cuda.nvjpeg.nvjpegEncoderParams;
import org.bytedeco.cuda.nvjpeg.nvjpegEncoderState;
import org.bytedeco.cuda.nvjpeg.nvjpegHandle;
import org.bytedeco.cuda.nvjpeg.nvjpegImage_t;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** nvJPEG's encoder, on a stream of its own in whichever context is current. */
final class NvjpegEncoder implements JpegEncoder {
    private static final Logger LOG = LoggerFactory.getLogger(NvjpegEncoder.class);

    private final Resources resources;
    private final GpuStream stream;
    private final CUstream_st queue;
    private final nvjpegHandle handle = new nvjpegHandle();
    private final nvjpegEncoderState state = new nvjpegEncoderState();
    private final nvjpegEncoderParams settings = new nvjpegEncoderParams();
    private final nvjpegImage_t image;
    private final SizeTPointer length;

    NvjpegEncoder(Context context, Resources resources) {
        this.resources = resources;
        stream = resources.add(context.createStream());
        queue = new CUstream_st(new NvjpegDecoder.Borrowed(stream.address()));
        require("nvjpegCreateSimple", nvjpeg.nvjpegCreateSimple(handle));
        resources.add(() -> require("nvjpegDestroy", nvjpeg.nvjpegDestroy(handle)));
        require("nvjpegEncoderStateCreate", nvjpeg.nvjpegEncoderStateCreate(handle, state, queue));
        resources.add(() -> require("nvjpegEncoderStateDestroy", nvjpeg.nvjpegEncoderStateDestroy(state)));
        require("nvjpegEncoderParamsCreate", nvjpeg.nvjpegEncoderParamsCreate(handle, settings, queue));
        resources.add(() -> require("nvjpegEncoderParamsDestroy", nvjpeg.nvjpegEncoderParamsDestroy(settings)));
        image = new nvjpegImage_t(1).zero();
        resources.add(image::close);
        length = new SizeTPointer(1);
        resources.add(length::close);
    }

    @Override
    public @Nullable ByteSlice encode(long address, int width, int height, int channels, int quality) {
        int sampling = channels == 1 ? nvjpeg.NVJPEG_CSS_GRAY : nvjpeg.NVJPEG_CSS_420;
        image.channel(0, new BytePointer(new NvjpegDecoder.Borrowed(address))).pitch(0, (long) width * channels);
        try {
            require("nvjpegEncoderParamsSetQuality", nvjpeg.nvjpegEncoderParamsSetQuality(settings, quality, queue));
            require(
                    "nvjpegEncoderParamsSetSamplingFactors",
                    nvjpeg.nvjpegEncoderParamsSetSamplingFactors(settings, sampling, queue));
            require(
                    "nvjpegEncode",
                    channels == 1
                            ? nvjpeg.nvjpegEncodeYUV(handle, state, settings, image, sampling, width, height, queue)
                            : nvjpeg.nvjpegEncodeImage(
                                    handle, state, settings, image, nvjpeg.NVJPEG_INPUT_RGBI, width, height, queue));
            retrieve(null);
            try (BytePointer file = new BytePointer(length.get())) {
                retrieve(file);
                byte[] bytes = new byte[Math.toIntExact(length.get())];
                file.get(bytes);
                return ByteSlice.of(bytes);
            }
        } catch (DriverException e) {
            // Part of the work may be queued, and a lost device shows here.
            stream.synchronize();
            LOG.debug("nvJPEG did not encode an image of {}x{}", width, height, e);
            return null;
        }
    }

    @Override
    public void close() {
        resources.close();
    }

    /** With no target it finds only the length. */
    private void retrieve(@Nullable BytePointer target) {
        require(
                "nvjpegEncodeRetrieveBitstream",
                nvjpeg.nvjpegEncodeRetrieveBitstream(handle, state, target, length, queue));
        stream.synchronize();
    }
}
