package io.tensorfeed.bench;

import io.tensorfeed.bench.nvdec.NvdecStream;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Only decodes, through NVDEC's own API and in one context. Its rate is the upper limit for any converter of video. */
final class NvdecAlone implements Worker {
    private final Context context;
    private final GpuStream stream;
    private final Map<String, NvdecStream> cameras = new HashMap<>();

    NvdecAlone(int thread, Consumer<ByteSlice> done, Resources owner) throws Contender.MissingException {
        try {
            NvdecStream.load();
        } catch (LinkageError e) {
            throw new Contender.MissingException("NVDEC's library cannot be loaded: " + e.getMessage());
        }
        context = NaiveBaseline.contextOf(ConvertingWorkers.slot(0), owner).shared();
        context.makeCurrent();
        stream = owner.add(context.createStream());
        owner.add(() -> cameras.values().forEach(NvdecStream::close));
        owner.add(context::makeCurrent);
    }

    @Override
    public void submit(byte[] record) throws UnreadableRecordException {
        Frame frame = FrameCodec.decode(record);
        context.makeCurrent();
        cameras.computeIfAbsent(
                        frame.streamId(), id -> new NvdecStream(frame.format().equals("hevc"), stream.address()))
                .decode(frame.data());
    }

    @Override
    public void drain() {
        context.makeCurrent();
        cameras.values().forEach(NvdecStream::awaitPicture);
        stream.synchronize();
    }
}
