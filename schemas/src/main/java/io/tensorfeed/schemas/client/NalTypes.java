package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.ByteSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The little that a producer reads of an access unit in Annex B: the types of its NAL units. Any bytes are safe. */
enum NalTypes {
    H264,
    HEVC;

    private static final int H264_IDR = 5;
    private static final int H264_SEI = 6;
    private static final int RECOVERY_POINT = 6;
    private static final int HEVC_FIRST_BLA = 16;
    private static final int HEVC_CRA = 21;

    /** Null for a format that is not video. */
    static @Nullable NalTypes of(String format) {
        return switch (format.strip().toLowerCase(Locale.ROOT)) {
            case "h264", "avc" -> H264;
            case "hevc", "h265" -> HEVC;
            default -> null;
        };
    }

    /** The NAL units, without their start codes and the zeros that may follow them. None is empty. */
    static List<ByteSlice> nalUnits(ByteSlice data) {
        List<ByteSlice> units = new ArrayList<>();
        for (int start = nextUnit(data, 0); start < data.length(); ) {
            int next = nextUnit(data, start);
            int end = next > data.length() ? data.length() : next - 3;
            while (end > start && byteAt(data, end - 1) == 0) {
                end--;
            }
            if (end > start) {
                units.add(data.slice(start, end - start));
            }
            start = next;
        }
        return units;
    }

    /** Whether decoding can begin here: at an IDR picture, HEVC's CRA or BLA, or an H.264 recovery point. */
    boolean isEntryPoint(ByteSlice data) {
        boolean recovers = false;
        for (int start = nextUnit(data, 0); start < data.length(); start = nextUnit(data, start)) {
            int type = type(data.slice(start, 1));
            if (this == HEVC && type < 32) {
                return type >= HEVC_FIRST_BLA && type <= HEVC_CRA;
            } else if (this == H264 && type >= 1 && type <= H264_IDR) {
                return type == H264_IDR || recovers;
            } else if (this == H264 && type == H264_SEI) {
                int end = Math.min(nextUnit(data, start), data.length());
                recovers |= hasRecoveryPoint(unescaped(data.slice(start, end - start)));
            }
        }
        return false;
    }

    int type(ByteSlice unit) {
        return this == H264 ? byteAt(unit, 0) & 0x1F : byteAt(unit, 0) >> 1 & 0x3F;
    }

    /** An SPS, a PPS, or HEVC's VPS. Each refers only to those of a lower type. */
    boolean isParameterSet(ByteSlice unit) {
        int type = type(unit);
        return this == H264 ? type == 7 || type == 8 : type >= 32 && type <= 34;
    }

    /** An access unit delimiter, which must stay the first unit. */
    boolean isDelimiter(ByteSlice unit) {
        return type(unit) == (this == H264 ? 9 : 35);
    }

    /** An SEI unit is a row of messages: a type, a size and a body. Each number is the sum of bytes up to one below 255. */
    private static boolean hasRecoveryPoint(ByteSlice sei) {
        for (long at = 1; at < sei.length(); ) {
            long[] typeAndSize = new long[2];
            for (int number = 0; number < 2 && at < sei.length(); ) {
                int part = byteAt(sei, (int) at++);
                typeAndSize[number] += part;
                number += part < 255 ? 1 : 0;
            }
            if (typeAndSize[0] == RECOVERY_POINT) {
                return true;
            }
            at += typeAndSize[1];
        }
        return false;
    }

    /** Without the 3 that an encoder puts after two zeros, so that no start code arises. */
    private static ByteSlice unescaped(ByteSlice unit) {
        byte[] plain = new byte[unit.length()];
        int length = 0;
        for (int at = 0; at < unit.length(); at++) {
            if (at < 2 || byteAt(unit, at) != 3 || byteAt(unit, at - 1) != 0 || byteAt(unit, at - 2) != 0) {
                plain[length++] = (byte) byteAt(unit, at);
            }
        }
        return ByteSlice.of(plain, 0, length);
    }

    /** The place just after the next start code, or one beyond the data's length if there is none. */
    private static int nextUnit(ByteSlice data, int from) {
        for (int at = from + 2; at < data.length(); at++) {
            if (byteAt(data, at) == 1 && byteAt(data, at - 1) == 0 && byteAt(data, at - 2) == 0) {
                return at + 1;
            }
        }
        return data.length() + 1;
    }

    private static int byteAt(ByteSlice data, int at) {
        return data.array()[data.offset() + at] & 0xFF;
    }
}
