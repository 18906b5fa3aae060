package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Decodes packets of one format, for one thread at a time. It knows nothing of losses, and shows all that it can. */
public interface VideoDecoder extends AutoCloseable {
    /** A decoder keeps the memory of the most pictures that it has had out at once, so its stream pauses at this many. */
    int MOST_OPEN_PICTURES = 4;

    /** Makes decoders, on any thread. */
    interface Factory extends AutoCloseable {
        /** Rejects, naming the cause, where no decoder can ever be made. */
        void requireUsable() throws RejectedFrameException;

        /** The GPU that {@link VideoDecoderKind#NVDEC} would run on. */
        OptionalInt gpu();

        VideoDecoder open(StreamFormat format, VideoDecoderKind kind) throws DecoderFailure;

        @Override
        void close();
    }

    /** What the decoder has noticed about a picture. */
    enum Condition {
        WHOLE,
        /** It refers to a picture that the decoder did not have. */
        REFERENCE_MISSING,
        DAMAGED
    }

    /** A picture, and the index of the packet that began it, which is negative if the decoder made it up. */
    record Output(long index, DecodedPlanes planes, Condition condition) {}

    /**
     * Decodes a packet, and adds the pictures that are now due to {@code outputs}, even if it fails.
     *
     * @param parameterSets in Annex B, to go before the packet; may be empty
     * @return why the decoder refuses the packet, or null if it does not
     */
    @Nullable
    String decode(long index, ByteSlice parameterSets, ByteSlice packet, List<Output> outputs) throws DecoderFailure;

    /** Adds all of the pictures that are held back to {@code outputs}, and forgets all packets. */
    void drain(List<Output> outputs) throws DecoderFailure;

    /** Whether this packet's picture may still come out. */
    boolean holds(long index);

    /** Whether damage to a picture may show only as it comes out, after pictures that were made from it. */
    boolean reportsDamageLate();

    @Override
    void close();
}
