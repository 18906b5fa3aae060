package io.tensorfeed.fuzz;

import com.sun.management.ThreadMXBean;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The parsers that tools/fuzz feeds. Each may refuse its input in its own way; anything else that it throws is a fault. */
public enum FuzzTarget {
    RECORDS(RecordInputs::read, RecordInputs::seeds),
    SEGMENTS(SegmentInputs::read, SegmentInputs::seeds),
    JPEG(ImageInputs::readJpeg, ImageInputs::jpegSeeds),
    PNG(ImageInputs::readPng, ImageInputs::pngSeeds),
    H264(input -> VideoInputs.read(VideoCodec.H264, input), () -> VideoInputs.seeds("h264")),
    HEVC(input -> VideoInputs.read(VideoCodec.HEVC, input), () -> VideoInputs.seeds("hevc"));

    /** Far more than an input of a few kilobytes has any use for, within the limits that the targets set. */
    private static final long MOST_ALLOCATED_BYTES = 32 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static FuzzTarget chosen;

    private final Consumer<byte[]> parser;
    private final Supplier<List<byte[]>> seeds;

    FuzzTarget(Consumer<byte[]> parser, Supplier<List<byte[]>> seeds) {
        this.parser = parser;
        this.seeds = seeds;
    }

    /** Jazzer calls this first, with a target's name and the folder for its seeds. Those also load the classes. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        chosen = valueOf(arguments[0].toUpperCase(Locale.ROOT));
        List<byte[]> seeds = chosen.seeds();
        for (int index = 0; index < seeds.size(); index++) {
            chosen.parser.accept(seeds.get(index));
            Files.write(Path.of(arguments[1], "seed-" + index), seeds.get(index));
        }
    }

    /** Jazzer calls this with each input. */
    public static void fuzzerTestOneInput(byte[] input) {
        chosen.run(input);
    }

    List<byte[]> seeds() {
        return seeds.get();
    }

    /** A first run may also load classes, so only a second one is blamed. */
    void run(byte[] input) {
        if (allocatedBy(input) > MOST_ALLOCATED_BYTES) {
            require(allocatedBy(input) <= MOST_ALLOCATED_BYTES, "runaway allocation");
        }
    }

    private long allocatedBy(byte[] input) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        parser.accept(input);
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
