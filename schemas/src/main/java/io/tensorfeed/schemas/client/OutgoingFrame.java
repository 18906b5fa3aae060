package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * An encoded frame, with what the queue must know before it drops one.
 *
 * @param video null for a frame that is not video, and so stands alone
 */
record OutgoingFrame(
        String streamId, ByteSlice encoded, @Nullable Video video) {
    /** @param frame its data is a window on the encoded record */
    record Video(NalTypes codec, Frame frame, Framing framing) {
        boolean endsStream() {
            return frame.data().length() == 0;
        }

        boolean isEntryPoint() {
            return codec.isEntryPoint(frame.data());
        }
    }

    /** Copies {@code data}, and gives video a checksum if it has none. */
    static OutgoingFrame encode(Frame frame, ByteBuffer data, Framing framing) {
        NalTypes codec = NalTypes.of(frame.format());
        if (codec == null) {
            return new OutgoingFrame(frame.streamId(), ByteSlice.of(FrameCodec.encode(frame, data, framing)), null);
        }
        Long declared = frame.crc32c();
        long checksum = declared == null ? checksum(data) : declared;
        ByteSlice encoded = ByteSlice.of(FrameCodec.encode(with(frame, checksum, frame.data()), data, framing));
        ByteSlice copy = encoded.slice(encoded.length() - data.remaining(), data.remaining());
        return new OutgoingFrame(frame.streamId(), encoded, new Video(codec, with(frame, checksum, copy), framing));
    }

    /** Takes over a record that somebody else encoded. */
    static OutgoingFrame of(String streamId, byte[] encoded) {
        Video video;
        try {
            Frame frame = FrameCodec.decode(encoded, WriterSchemas.NONE);
            NalTypes codec = NalTypes.of(frame.format());
            video = codec == null ? null : new Video(codec, frame, Framing.SINGLE_OBJECT);
        } catch (UnreadableRecordException e) {
            // It goes as it is: the job may have its schema, and otherwise says what is wrong with it.
            video = null;
        }
        return new OutgoingFrame(streamId, ByteSlice.of(encoded), video);
    }

    /** The record's value, with the parameter sets of frames that were dropped before it. */
    byte[] value(@Nullable RescuedParameterSets rescued) {
        if (video == null || rescued == null) {
            return encoded.array();
        }
        Frame frame = video.frame();
        ByteSlice data = rescued.insertInto(frame.data());
        Long declared = frame.crc32c();
        // Data that did not match its checksum must not be given one that it matches.
        boolean sound = declared != null && declared == checksum(frame.data().asBuffer());
        return FrameCodec.encode(
                with(frame, sound ? Long.valueOf(checksum(data.asBuffer())) : declared, data), video.framing());
    }

    private static long checksum(ByteBuffer data) {
        CRC32C crc = new CRC32C();
        crc.update(data.duplicate());
        return crc.getValue();
    }

    private static Frame with(Frame frame, @Nullable Long crc32c, ByteSlice data) {
        return new Frame(
                frame.streamId(),
                frame.sequence(),
                frame.generation(),
                frame.captureTimeMicros(),
                frame.format(),
                frame.width(),
                frame.height(),
                frame.planes(),
                frame.batchIndex(),
                frame.batchSize(),
                frame.batchStride(),
                frame.colorMatrix(),
                frame.colorRange(),
                frame.crop(),
                frame.rotation(),
                frame.mirror(),
                frame.regions(),
                crc32c,
                frame.attributes(),
                data);
    }
}
