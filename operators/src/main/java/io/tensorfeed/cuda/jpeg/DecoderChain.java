package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.LateStart;
import io.tensorfeed.cuda.driver.Resource;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.schedule.SurfaceLayout;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.layout.YuvMatrix;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decodes batches of images to surfaces on the device. A JPEG is first proved whole, so that a corrupt one reaches no
 * decoder, and then goes to the best decoder that takes it; the host's is the last. For one thread.
 */
final class DecoderChain implements Resource {
    private final Context context;

    private final Traffic traffic;
    private final Resources resources = new Resources();
    private final LateStart<List<JpegDecoder>> nvjpeg;
    private final AcceptedHeaders headers = new AcceptedHeaders();
    private final AtomicLong fallbacks = new AtomicLong();

    /** The images of the present batch whose stray bytes have been taken out. */
    private final IdentityHashMap<ImageInFlight, JpegFile> cleaned = new IdentityHashMap<>();

    private List<JpegDecoder> decoders = List.of();
    private @Nullable GpuStream stream;
    private long batchStart;

    DecoderChain(Context context, int batchSize, Traffic traffic) {
        this.context = context;
        this.traffic = traffic;
        nvjpeg = new LateStart<>("nvJPEG's decoder", () -> load(batchSize));
    }

    long fallbacks() {
        return fallbacks.get();
    }

    /** Completes the result of each of the batch. */
    void decode(List<ImageInFlight> batch) {
        context.makeCurrent();
        List<ImageInFlight> forDevice = batch.stream()
                .filter(decoding -> decoding.room().jpeg() != null)
                .toList();
        if (!forDevice.isEmpty()) {
            decoders = nvjpeg.get().orElse(List.of());
        }
        batchStart = System.nanoTime();
        if (!decoders.isEmpty()) {
            rejectCorrupt(forDevice);
            for (JpegDecoder decoder : decoders) {
                decodeOnDevice(
                        decoder,
                        unfinished(forDevice).stream()
                                .filter(decoding -> headers.accepts(decoder, jpeg(decoding), image(decoding)))
                                .toList());
            }
        }
        cleaned.clear();
        unfinished(batch).forEach(this::decodeOnHost);
    }

    @Override
    public void close() {
        resources.close();
    }

    /** Not before the first JPEG: a job with none needs no nvJPEG, and no word about its absence. */
    private List<JpegDecoder> load(int batchSize) {
        if (stream == null) {
            stream = resources.add(context.createStream());
        }
        List<JpegDecoder> made = context.createJpegDecoders(batchSize);
        made.forEach(resources::add);
        resources.add(stream::synchronize);
        return made;
    }

    private void rejectCorrupt(List<ImageInFlight> batch) {
        for (ImageInFlight decoding : batch) {
            try {
                if (!decoding.proved()) {
                    JpegFile checked = jpeg(decoding).checkScans();
                    if (checked.cleanLength() < jpeg(decoding).cleanLength()) {
                        cleaned.put(decoding, checked);
                        decoding.room().writeFile(checked, decoding.buffers());
                    }
                }
            } catch (CorruptImageException e) {
                reject(decoding, RejectedFrameException.corrupt(e));
            }
        }
    }

    /** If the batch fails, each image gets a try of its own, so that one does not send the rest to a slower decoder. */
    private void decodeOnDevice(JpegDecoder decoder, List<ImageInFlight> batch) {
        if (batch.isEmpty()) {
            return;
        }
        if (decoder.decode(batch.stream().map(this::image).toList(), Objects.requireNonNull(stream))) {
            for (ImageInFlight decoding : batch) {
                JpegFile jpeg = jpeg(decoding);
                ImageRoom room = decoding.room();
                traffic.uploaded(jpeg.cleanLength());
                Raster raster = new Raster(Sampling.planesOf(jpeg), YuvMatrix.JPEG, jpeg.width(), jpeg.height());
                finish(
                        decoding,
                        SurfaceLayout.pitched(raster, (int) room.surface(), (int) room.planeBytes(), room.pitch()),
                        decoder.kind(),
                        ImageFrame.warningOf(jpeg.irregularity()));
            }
        } else if (batch.size() > 1) {
            batch.forEach(decoding -> decodeOnDevice(decoder, List.of(decoding)));
        }
    }

    private void decodeOnHost(ImageInFlight decoding) {
        try {
            ImageFrame.Pixels decoded = decoding.frame().decodeOnHost();
            RawFrame pixels = decoded.frame();
            Raster raster = pixels.raster();
            int surface = (int) decoding.room().surface();
            int bytes = raster.rowBytes(0) * raster.height();
            decoding.buffers().device().write(surface, ByteSlice.of(pixels.array(), pixels.rowStart(0, 0), bytes));
            traffic.uploaded(bytes);
            finish(
                    decoding,
                    SurfaceLayout.pitched(raster, surface, bytes, raster.rowBytes(0)),
                    DecoderKind.HOST,
                    decoded.warning());
        } catch (RejectedFrameException e) {
            reject(decoding, e);
        }
    }

    private void finish(ImageInFlight decoding, SurfaceLayout surface, DecoderKind decoder, @Nullable Finding warning) {
        if (decoding.frame().file() instanceof JpegFile
                && (decoders.isEmpty() || decoder != decoders.get(0).kind())) {
            fallbacks.incrementAndGet();
        }
        decoding.result().complete(new ImageInFlight.Decoded(surface, decoder, Micros.since(batchStart), warning));
    }

    private static void reject(ImageInFlight decoding, RejectedFrameException why) {
        decoding.result().complete(new ImageInFlight.Corrupt(why.finding()));
    }

    private static List<ImageInFlight> unfinished(List<ImageInFlight> batch) {
        return batch.stream().filter(decoding -> !decoding.result().isDone()).toList();
    }

    private JpegFile jpeg(ImageInFlight decoding) {
        return cleaned.getOrDefault(
                decoding, Objects.requireNonNull(decoding.room().jpeg()));
    }

    private JpegDecoder.Image image(ImageInFlight decoding) {
        ImageRoom room = decoding.room();
        return new JpegDecoder.Image(
                decoding.buffers().host(),
                (int) room.file(),
                jpeg(decoding).cleanLength(),
                decoding.buffers().device(),
                (int) room.surface(),
                (int) room.planeBytes(),
                room.pitch());
    }
}
