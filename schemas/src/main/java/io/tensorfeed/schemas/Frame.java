package io.tensorfeed.schemas;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A camera frame and the layout of its bytes, as the producer declares them. Nothing here is checked: the job proves
 * the layout, and answers a wrong one with a rejection event. Make one with {@link #builder}.
 */
public record Frame(
        String streamId,
        long sequence,
        long generation,
        @Nullable Long captureTimeMicros,
        String format,
        int width,
        int height,
        List<Plane> planes,
        int batchIndex,
        int batchSize,
        long batchStride,
        @Nullable String colorMatrix,
        @Nullable String colorRange,
        @Nullable Rect crop,
        int rotation,
        boolean mirror,
        List<Region> regions,
        @Nullable Long crc32c,
        Map<String, String> attributes,
        ByteSlice data) {

    public Frame {
        planes = List.copyOf(planes);
        regions = List.copyOf(regions);
        attributes = Maps.orderedCopy(attributes);
    }

    /** Starts a tightly packed frame with no data and every other field at its default. */
    public static Builder builder(String streamId, long sequence, String format, int width, int height) {
        return new Builder(streamId, sequence, format, width, height);
    }

    /**
     * Starts a video frame of the size that its stream says.
     *
     * @param sequence counts the stream's records in decoding order
     * @param format {@code h264} or {@code hevc}
     * @param accessUnit in Annex B, as the encoder made it; empty to end the stream
     */
    public static Builder video(String streamId, long sequence, String format, byte[] accessUnit) {
        return builder(streamId, sequence, format, 0, 0).data(accessUnit);
    }

    /**
     * Sets a frame's optional fields, which {@code Frame.avsc} describes. For one thread. It checks nothing, copies
     * lists and maps in {@link #build}, and never copies the data.
     */
    public static final class Builder {
        private final String streamId;
        private final long sequence;
        private final String format;
        private final int width;
        private final int height;
        private long generation;
        private @Nullable Long captureTimeMicros;
        private List<Plane> planes = List.of();
        private int batchIndex;
        private int batchSize = 1;
        private long batchStride;
        private @Nullable String colorMatrix;
        private @Nullable String colorRange;
        private @Nullable Rect crop;
        private int rotation;
        private boolean mirror;
        private List<Region> regions = List.of();
        private @Nullable Long crc32c;
        private Map<String, String> attributes = Map.of();
        private ByteSlice data = ByteSlice.of(new byte[0]);

        private Builder(String streamId, long sequence, String format, int width, int height) {
            this.streamId = streamId;
            this.sequence = sequence;
            this.format = format;
            this.width = width;
            this.height = height;
        }

        public Builder generation(long generation) {
            this.generation = generation;
            return this;
        }

        public Builder captureTimeMicros(@Nullable Long captureTimeMicros) {
            this.captureTimeMicros = captureTimeMicros;
            return this;
        }

        public Builder colorMatrix(@Nullable String colorMatrix) {
            this.colorMatrix = colorMatrix;
            return this;
        }

        public Builder colorRange(@Nullable String colorRange) {
            this.colorRange = colorRange;
            return this;
        }

        public Builder crop(@Nullable Rect crop) {
            this.crop = crop;
            return this;
        }

        public Builder rotation(int rotation) {
            this.rotation = rotation;
            return this;
        }

        public Builder mirror(boolean mirror) {
            this.mirror = mirror;
            return this;
        }

        public Builder regions(List<Region> regions) {
            this.regions = regions;
            return this;
        }

        public Builder crc32c(@Nullable Long crc32c) {
            this.crc32c = crc32c;
            return this;
        }

        public Builder attributes(Map<String, String> attributes) {
            this.attributes = attributes;
            return this;
        }

        public Builder data(ByteSlice data) {
            this.data = data;
            return this;
        }

        public Builder planes(List<Plane> planes) {
            this.planes = planes;
            return this;
        }

        public Builder planes(Plane... planes) {
            return planes(List.of(planes));
        }

        public Builder batch(int index, int size, long stride) {
            this.batchIndex = index;
            this.batchSize = size;
            this.batchStride = stride;
            return this;
        }

        public Builder data(byte[] data) {
            return data(ByteSlice.of(data));
        }

        public Frame build() {
            return new Frame(
                    streamId,
                    sequence,
                    generation,
                    captureTimeMicros,
                    format,
                    width,
                    height,
                    planes,
                    batchIndex,
                    batchSize,
                    batchStride,
                    colorMatrix,
                    colorRange,
                    crop,
                    rotation,
                    mirror,
                    regions,
                    crc32c,
                    attributes,
                    data);
        }
    }
}
