package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.image.JpegComponent;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.schemas.ByteSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Stands in for nvJPEG on 4:4:4 files, whose planes it takes from the host decoder, and refuses all others. */
final class SimulatedJpegDecoder implements JpegDecoder {
    final List<Integer> batchSizes = Collections.synchronizedList(new ArrayList<>());
    Predicate<JpegFile> refuses = jpeg -> false;
    Predicate<JpegFile> failsOn = jpeg -> false;
    Runnable beforeBatch = () -> {};
    int questions;
    int closes;

    private final DecoderKind kind;

    SimulatedJpegDecoder(DecoderKind kind) {
        this.kind = kind;
    }

    @Override
    public DecoderKind kind() {
        return kind;
    }

    @Override
    public boolean accepts(Image image) {
        questions++;
        JpegFile jpeg = read(image);
        return jpeg.components()
                        .equals(List.of(
                                new JpegComponent(1, 1, 1, 0),
                                new JpegComponent(2, 1, 1, 1),
                                new JpegComponent(3, 1, 1, 1)))
                && !refuses.test(jpeg);
    }

    @Override
    public boolean decode(List<Image> batch, GpuStream stream) {
        batchSizes.add(batch.size());
        beforeBatch.run();
        if (batch.stream().map(SimulatedJpegDecoder::read).anyMatch(failsOn)) {
            return false;
        }
        batch.forEach(SimulatedJpegDecoder::writePlanes);
        return true;
    }

    @Override
    public void close() {
        closes++;
    }

    private static void writePlanes(Image image) {
        JpegFile jpeg = read(image);
        byte[] planes = new byte[3 * image.planeBytes()];
        try {
            byte[] samples = jpeg.decode().data().toArray();
            for (int at = 0; at < samples.length; at++) {
                planes[at % 3 * image.planeBytes() + at / 3 / jpeg.width() * image.pitch() + at / 3 % jpeg.width()] =
                        samples[at];
            }
        } catch (CorruptImageException e) {
            throw new AssertionError("a corrupt image reached a decoder", e);
        }
        image.target().write(image.to(), ByteSlice.of(planes));
    }

    private static JpegFile read(Image image) {
        try {
            return (JpegFile)
                    ImageCodec.JPEG.read(ByteSlice.of(image.source().bytes().array(), image.from(), image.length()));
        } catch (CorruptImageException e) {
            throw new AssertionError("a corrupt image reached a decoder", e);
        }
    }
}
