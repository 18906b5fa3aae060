package io.tensorfeed.video;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.video.VideoDecoder.Output;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One stream's hold on a decoder. It keeps one while the format stays, and goes to software where NVDEC will not do. */
final class StreamDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(StreamDecoder.class);
    private static final ByteSlice NOTHING = ByteSlice.of(new byte[0]);

    private final String streamId;
    private final DecoderPool pool;
    private DecoderPool.@Nullable Lease lease;

    /** Of the decoders that the stream takes turns with, if it does. */
    private DecoderPool.@Nullable Purpose shared;

    /** Whether the latest packet's parameter sets were those that the decoder was made for. */
    private boolean asOpened;

    /** The parameter sets last given to the decoder, or null if it has had no packet since it was drained. */
    private @Nullable ByteSlice sentSets;

    /** Why NVDEC failed in the middle of the stream, until the next decoder is taken. */
    private @Nullable String deviceFailure;

    /** A decoder that has met damage may refuse or spoil good packets, even after a drain, so it is not used again. */
    private boolean spoiled;

    private boolean takesTurns;
    private boolean warned;

    StreamDecoder(String streamId, DecoderPool pool) {
        this.streamId = streamId;
        this.pool = pool;
    }

    /** As {@link VideoDecoder#decode}. After a failure there is no decoder, and the next packet must be an entry point. */
    @Nullable
    String decode(long index, Setup setup, ByteSlice packet, List<Output> outputs) throws DecoderFailure {
        boolean first = sentSets == null;
        if (first) {
            obtain(setup);
        }
        try {
            return send(index, setup, packet, outputs);
        } catch (DecoderFailure e) {
            if (!first || deviceFailure == null) {
                throw e;
            }
            // NVDEC finds out only at its first packet that it cannot take a stream.
            outputs.forEach(output -> output.planes().close());
            outputs.clear();
            obtain(setup);
            return send(index, setup, packet, outputs);
        }
    }

    void drain(List<Output> outputs) throws DecoderFailure {
        if (lease != null && sentSets != null) {
            sentSets = null;
            try {
                lease.decoder().drain(outputs);
            } catch (DecoderFailure e) {
                throw fail(e);
            }
            if (spoiled || hasDamage(outputs)) {
                discard();
            }
        }
    }

    boolean holds(long index) {
        return lease != null && lease.decoder().holds(index);
    }

    boolean reportsDamageLate() {
        return lease != null && lease.decoder().reportsDamageLate();
    }

    /** Says whether the stream will {@link #lend} its decoder after each picture. */
    void takeTurns(boolean takesTurns) {
        this.takesTurns = takesTurns;
    }

    /** Lets streams with the same parameter sets use a drained decoder, until this one needs it again. */
    void lend() {
        if (takesTurns && lease != null && sentSets == null) {
            share(asOpened ? lease.purpose() : null);
            if (asOpened) {
                giveUp();
            }
        }
    }

    /** Gives up the decoder, and any claim to a shared one. */
    void release() {
        share(null);
        giveUp();
    }

    /** For reuse if it has been drained, and else for good. */
    private void giveUp() {
        if (lease != null && sentSets == null) {
            pool.giveBack(lease);
            lease = null;
        }
        discard();
    }

    private void share(DecoderPool.@Nullable Purpose purpose) {
        if (purpose != null) {
            pool.share(purpose);
        }
        if (shared != null) {
            pool.unshare(shared);
        }
        shared = purpose;
    }

    private @Nullable String send(long index, Setup setup, ByteSlice packet, List<Output> outputs)
            throws DecoderFailure {
        ByteSlice sets = setup.parameterSets().equals(sentSets) ? NOTHING : setup.parameterSets();
        sentSets = setup.parameterSets();
        asOpened = Objects.requireNonNull(lease).openedFor().equals(setup);
        try {
            String refusal = lease.decoder().decode(index, sets, packet, outputs);
            spoiled |= refusal != null || hasDamage(outputs);
            return refusal;
        } catch (DecoderFailure e) {
            throw fail(e);
        }
    }

    private static boolean hasDamage(List<Output> outputs) {
        return outputs.stream().anyMatch(output -> output.condition() == VideoDecoder.Condition.DAMAGED);
    }

    private DecoderFailure fail(DecoderFailure failure) {
        if (lease != null && lease.kind() == VideoDecoderKind.NVDEC) {
            deviceFailure = failure.reason();
        }
        discard();
        return failure;
    }

    private void discard() {
        if (lease != null) {
            pool.discard(lease);
        }
        lease = null;
        sentSets = null;
        spoiled = false;
    }

    private void obtain(Setup setup) throws DecoderFailure {
        if (shared != null
                && !(takesTurns
                        && deviceFailure == null
                        && shared.setup().format().equals(setup.format()))) {
            share(null);
        }
        if (lease == null && shared != null) {
            lease = pool.takeIdle(shared);
        }
        if (lease != null && lease.openedFor().format().equals(setup.format())) {
            return;
        }
        giveUp();
        if (!pool.hasDevice()) {
            lease = pool.take(setup, VideoDecoderKind.SOFTWARE, takesTurns);
            return;
        }
        String obstacle = deviceFailure;
        deviceFailure = null;
        if (setup.format().chroma() != StreamFormat.Chroma.YUV420) {
            obstacle = "only 4:2:0 is decoded on the GPU";
        }
        if (obstacle == null) {
            try {
                lease = pool.take(setup, VideoDecoderKind.NVDEC, takesTurns);
                return;
            } catch (DecoderFailure e) {
                obstacle = e.reason();
            }
        }
        lease = pool.take(setup, VideoDecoderKind.SOFTWARE, takesTurns);
        pool.countFallback();
        if (!warned) {
            warned = true;
            LOG.warn("Stream {} is decoded in software: {}", Text.quote(streamId), obstacle);
        }
    }
}
