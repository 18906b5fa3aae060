package io.tensorfeed.convert;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.Limits;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings suspended streams back to where they were, from their records in the archive. */
final class VideoReplay {
    private static final Logger LOG = LoggerFactory.getLogger(VideoReplay.class);

    /** One stream's part in a replay. */
    private static final class Wants {
        final DecodedStream stream;
        final Deque<Long> offsets = new ArrayDeque<>();
        /** For the stream's own steps: it may give up before it has had every record. */
        boolean listening = true;

        Wants(DecodedStream stream) {
            this.stream = stream;
            stream.worker.stream().wantedRecords().forEach(source -> offsets.add(source.offset()));
        }

        void take(long offset, ByteSlice packet) {
            if (Long.valueOf(offset).equals(offsets.peek())) {
                offsets.remove();
                stream.worker.submit(
                        packet.length(), video -> listening = listening && video.replay(packet), micros -> {});
            }
        }

        void finish() {
            Long missing = offsets.peek();
            if (missing != null) {
                stream.worker.submit(video -> video.abandonReplay(
                        "the record at offset " + missing + " can no longer be read; check the topic's retention"));
            }
        }
    }

    private final RecordArchive archive;
    private final Validator validator;
    private final Runnable awaitRoom;

    VideoReplay(RecordArchive archive, Limits limits, Runnable awaitRoom) {
        this.archive = archive;
        this.validator = new Validator(limits);
        this.awaitRoom = awaitRoom;
    }

    /** Replays a stream, and with it the suspended ones whose records lie among its own, so that those are read once. */
    void run(DecodedStream stream, Collection<DecodedStream> all) {
        Wants own = new Wants(stream);
        List<Wants> group = all.stream()
                .filter(other -> other.suspended && other.worker.isIdle() && other.partition.equals(stream.partition))
                .map(Wants::new)
                .filter(other -> !other.offsets.isEmpty()
                        && other.offsets.getFirst() <= own.offsets.getLast() + all.size()
                        && other.offsets.getLast() >= own.offsets.getFirst() - all.size())
                .toList();
        NavigableMap<Long, Wants> byOffset = new TreeMap<>();
        for (Wants wants : group) {
            wants.offsets.forEach(offset -> byOffset.put(offset, wants));
            wants.stream.suspended = false;
            wants.stream.quietTicks = 0;
        }
        LOG.info(
                "Resuming {} video stream(s) of {}-{} by decoding {} records again, from offset {}",
                group.size(),
                stream.partition.topic(),
                stream.partition.index(),
                byOffset.size(),
                byOffset.firstKey());
        archive.reread(
                stream.partition.topic(), stream.partition.index(), byOffset.navigableKeySet(), (offset, frame) -> {
                    awaitRoom.run();
                    try {
                        if (validator.validate(frame, picture -> {}) instanceof VideoFrame video) {
                            Objects.requireNonNull(byOffset.get(offset)).take(offset, video.packet());
                        }
                    } catch (RejectedFrameException e) {
                        LOG.warn(
                                "The record at offset {} is now rejected, so its stream cannot resume: {}",
                                offset,
                                e.getMessage());
                    }
                });
        group.forEach(Wants::finish);
    }
}
