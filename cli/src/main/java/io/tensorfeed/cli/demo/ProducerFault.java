package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Plane;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.CRC32C;

/** A mistake that real producers make, and the answer it must get. */
enum ProducerFault {
    PADDING_NOT_DECLARED(FindingCode.AMBIGUOUS_LAYOUT),
    BIT_FLIPPED(FindingCode.CHECKSUM_MISMATCH),
    BUFFER_CUT_SHORT(FindingCode.PLANE_OUT_OF_BOUNDS),
    PITCH_IN_PIXELS(FindingCode.PITCH_TOO_SMALL),
    JSON_FOR_AVRO(FindingCode.UNREADABLE_RECORD),
    JPEG_TRUNCATED(FindingCode.CORRUPT_IMAGE),
    LENGTH_FOR_START_CODE(FindingCode.CORRUPT_VIDEO);

    final FindingCode code;

    ProducerFault(FindingCode code) {
        this.code = code;
    }

    /** The record that is sent in place of this sound frame. */
    byte[] spoil(Frame.Builder frame) {
        Frame sound = frame.build();
        ByteSlice data = sound.data();
        return switch (this) {
            case PADDING_NOT_DECLARED -> encode(frame.planes(List.of()));
            case BIT_FLIPPED -> {
                byte[] bytes = data.toArray();
                CRC32C checksum = new CRC32C();
                checksum.update(bytes);
                bytes[bytes.length / 2] ^= 1;
                yield encode(frame.crc32c(checksum.getValue()).data(bytes));
            }
            case BUFFER_CUT_SHORT, JPEG_TRUNCATED -> encode(frame.data(data.slice(0, data.length() * 3 / 4)));
            case LENGTH_FOR_START_CODE -> {
                byte[] bytes = data.toArray();
                ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES);
                yield encode(frame.data(bytes));
            }
            case PITCH_IN_PIXELS -> encode(frame.planes(new Plane(0, sound.width())));
            case JSON_FOR_AVRO -> ("{\"streamId\": \"" + sound.streamId() + "\"}").getBytes(StandardCharsets.UTF_8);
        };
    }

    private static byte[] encode(Frame.Builder frame) {
        return FrameCodec.encode(frame.build());
    }
}
