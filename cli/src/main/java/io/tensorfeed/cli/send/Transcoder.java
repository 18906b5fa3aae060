package io.tensorfeed.cli.send;

import io.tensorfeed.cli.picture.BadPictureException;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.image.HostJpegEncoder;
import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Slot;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

/** Gives a picture the encoding that was asked for. The job's own CPU backend reads it, so any format will do. */
final class Transcoder implements AutoCloseable {
    private static final Recipe BGR = Recipe.builder("bgr")
            .fit(Fit.NONE)
            .channels(Channels.BGR)
            .dtype(Dtype.UINT8)
            .layout(TensorLayout.HWC)
            .build();

    private final SourceOptions options;
    private final Queue<FrameResult> results = new ArrayDeque<>();
    private final Converter converter;

    Transcoder(SourceOptions options, Limits limits) {
        this.options = options;
        this.converter = Converter.open(
                ConverterSettings.of(BGR).withBackend(Backend.CPU).withLimits(limits),
                Slot.named("send"),
                results::add);
    }

    Picture encode(Picture picture) throws IOException {
        String format = picture.layout().format();
        if (options.encoding == SourceOptions.Encoding.JPEG && !format.equals("jpeg")) {
            byte[] jpeg = jpeg(bgr(picture));
            return picture.with(PictureLayout.of(ImageCodec.JPEG, jpeg), jpeg);
        } else if (options.encoding == SourceOptions.Encoding.RAW && (format.equals("jpeg") || format.equals("png"))) {
            Tensor bgr = bgr(picture);
            return picture.with(
                    PictureLayout.raw("bgr24", bgr.pictureWidth(), bgr.pictureHeight()),
                    bgr.data().toArray());
        }
        return picture;
    }

    private Tensor bgr(Picture picture) throws BadPictureException {
        converter.submit(FrameInput.of(picture.frame("picture", 0).build()));
        converter.drain();
        FrameResult result = results.remove();
        if (result.tensors().isEmpty()) {
            throw new BadPictureException("cannot decode "
                    + (picture.file() == null ? "a frame" : Text.quote(picture.file())) + ": "
                    + result.event().findings().get(0).message());
        }
        return result.tensors().get(0);
    }

    private byte[] jpeg(Tensor bgr) throws IOException {
        BufferedImage image = new BufferedImage(bgr.pictureWidth(), bgr.pictureHeight(), BufferedImage.TYPE_3BYTE_BGR);
        bgr.data().asBuffer().get(((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        return HostJpegEncoder.encode(image, options.quality / 100f);
    }

    @Override
    public void close() {
        converter.close();
    }
}
