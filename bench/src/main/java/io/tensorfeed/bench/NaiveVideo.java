package io.tensorfeed.bench;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.cuda.CudaEngine;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.Conversion;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.video.DecoderPool;
import io.tensorfeed.video.ReplayMode;
import io.tensorfeed.video.VideoDecoderKind;
import io.tensorfeed.video.VideoListener;
import io.tensorfeed.video.VideoPicture;
import io.tensorfeed.video.VideoStream;
import io.tensorfeed.video.libav.LibavDecoders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The plain way to convert video on a GPU, as a peer: one thread drives libavcodec on NVDEC, and then the engine's own
 * kernels. It converts one picture while it decodes the next. Every tensor goes to one buffer, and no record is written.
 */
final class NaiveVideo implements Worker, VideoListener<Frame> {
    private record Converting(VideoPicture picture, Conversion conversion, ByteSlice tensor) {}

    private record Planned(TensorTask task, ByteSlice tensor) {}

    private final ConverterSettings settings;
    private final Consumer<ByteSlice> done;
    private final Validator validator;
    private final Engine engine;
    private final DecoderPool decoders;
    private final Map<String, VideoStream<Frame>> streams = new HashMap<>();
    private @Nullable Planned planned;
    private @Nullable Converting last;

    private NaiveVideo(ConverterSettings settings, int thread, Consumer<ByteSlice> done, Resources owner) {
        this.settings = settings;
        this.done = done;
        validator = new Validator(settings.limits());
        engine = CudaEngine.open(settings.gpu(), ConvertingWorkers.slot(thread));
        owner.add(engine::close);
        decoders = new DecoderPool(settings.video(), new LibavDecoders(engine.videoDevice()));
        owner.add(decoders::close);
        owner.add(() -> streams.values().forEach(VideoStream::close));
    }

    static Worker.Factory factory(ConverterSettings settings) {
        return (thread, done, owner) -> new NaiveVideo(settings, thread, done, owner);
    }

    @Override
    public void submit(byte[] record) throws UnreadableRecordException, RejectedFrameException {
        Frame frame = FrameCodec.decode(record);
        streams.computeIfAbsent(frame.streamId(), id -> new VideoStream<>(id, decoders, ReplayMode.OFFSETS, this))
                .accept((VideoFrame) validator.validate(frame, picture -> {}), null, frame);
    }

    @Override
    public void drain() {
        Converting oldest = last;
        last = null;
        if (oldest != null) {
            oldest.conversion.await();
            oldest.conversion.finish(task -> oldest.tensor);
            oldest.conversion.release();
            oldest.picture.close();
            done.accept(oldest.tensor);
        }
    }

    @Override
    public void picture(Frame frame, VideoPicture picture, List<Finding> warnings) {
        if (picture.decoder() != VideoDecoderKind.NVDEC) {
            throw new IllegalStateException("a picture was decoded in software");
        }
        try {
            if (planned == null) {
                planned = plan(frame, picture);
            }
            Surface surface = new Surface.OnDevice(picture);
            Work work = new Work(surface, List.of(planned.task), null);
            Conversion conversion = engine.start(surface, work);
            drain();
            // With a depth of 1 there was no room until now.
            conversion = conversion == null ? engine.start(surface, work) : conversion;
            last = new Converting(picture, Objects.requireNonNull(conversion), planned.tensor);
        } catch (RejectedFrameException e) {
            rejected(frame, e.finding());
        }
    }

    @Override
    public void noPicture(Frame frame) {
        throw new IllegalStateException("a frame had no picture");
    }

    @Override
    public void dropped(Frame frame, Finding cause) {
        rejected(frame, cause);
    }

    @Override
    public void rejected(Frame frame, Finding cause) {
        throw new IllegalStateException("a frame was rejected: " + cause);
    }

    private Planned plan(Frame frame, VideoPicture picture) throws RejectedFrameException {
        TensorTask task =
                NaiveBaseline.taskOf(frame, picture.view(), settings.recipes().get(0));
        return new Planned(task, TensorBuffers.fresh().claim(task.plan()).buffer());
    }
}
