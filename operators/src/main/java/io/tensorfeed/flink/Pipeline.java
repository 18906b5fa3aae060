package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** What the operator needs of a {@link io.tensorfeed.convert.Converter}, so that tests can decide when work ends. */
interface Pipeline {
    /** Travels with the job, and opens a pipeline in each task. */
    interface Opener extends Serializable {
        Pipeline open(Slot slot, Consumer<FrameResult> out);
    }

    void submit(FrameInput input);

    void poll();

    void drain();

    List<byte[]> saveStreams(int index, int count) throws IOException;

    void restoreStreams(Iterable<byte[]> saved) throws IOException;

    EngineStats stats();

    void close();
}
