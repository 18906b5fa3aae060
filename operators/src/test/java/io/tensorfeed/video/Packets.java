package io.tensorfeed.video;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tensorfeed.schemas.ByteSlice;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Makes changed copies of packets. */
final class Packets {
    private Packets() {}

    /** The NAL units, each with a start code. */
    static List<ByteSlice> units(ByteSlice packet) {
        return Arrays.stream(new String(packet.toArray(), ISO_8859_1).split("\0+\0\1", -1))
                .skip(1)
                .map(unit -> ByteSlice.of(("\0\0\0\1" + unit).getBytes(ISO_8859_1)))
                .toList();
    }

    static ByteSlice join(List<ByteSlice> parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        parts.forEach(part -> joined.writeBytes(part.toArray()));
        return ByteSlice.of(joined.toByteArray());
    }

    static ByteSlice lastUnit(ByteSlice packet) {
        List<ByteSlice> units = units(packet);
        return units.get(units.size() - 1);
    }

    static ByteSlice lengthPrefixed(ByteSlice packet) {
        return join(units(packet).stream()
                .map(unit -> ByteSlice.of(ByteBuffer.wrap(unit.toArray())
                        .putInt(unit.length() - 4)
                        .array()))
                .toList());
    }

    static ByteSlice firstHalf(ByteSlice packet) {
        return packet.slice(0, packet.length() / 2);
    }

    /** An H.264 sequence parameter set of the baseline profile, for so many macroblocks and a right margin. */
    static ByteSlice h264Sps(long across, long down, long margin) {
        String bits = "01100111" + "01000010" + "00000000" + "00011110" + number(0) + number(0) + number(2) + number(1)
                + "0" + number(across - 1) + number(down - 1) + "11" + "1" + number(0) + number(margin / 2) + number(0)
                + number(0) + "0" + "1";
        StringBuilder bytes = new StringBuilder();
        for (int at = 0; at < bits.length(); at += 8) {
            bytes.append((char) Integer.parseInt((bits + "0000000").substring(at, at + 8), 2));
        }
        return ByteSlice.of(
                ("\0\0\0\1" + bytes.toString().replaceAll("\0\0(?=[\0-\3])", "\0\0\3")).getBytes(ISO_8859_1));
    }

    /** Cut short, or with bits flipped, mostly in a unit's header, or with its units in another order. */
    static ByteSlice mutate(ByteSlice packet, Random random) {
        List<ByteSlice> units = new ArrayList<>(units(packet));
        int chosen = random.nextInt(units.size());
        byte[] unit = units.get(chosen).toArray();
        int reach = random.nextInt(4) == 0 ? unit.length : Math.min(unit.length, 32);
        switch (random.nextInt(5)) {
            case 0 -> Collections.shuffle(units, random);
            case 1 -> units.set(chosen, ByteSlice.of(unit, 0, 1 + random.nextInt(reach)));
            default -> {
                for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
                    unit[random.nextInt(reach)] ^= (byte) (1 << random.nextInt(8));
                }
                units.set(chosen, ByteSlice.of(unit));
            }
        }
        return join(units);
    }

    private static String number(long value) {
        String code = Long.toBinaryString(value + 1);
        return "0".repeat(code.length() - 1) + code;
    }
}
