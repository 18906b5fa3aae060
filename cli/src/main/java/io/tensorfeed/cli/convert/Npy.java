package io.tensorfeed.cli.convert;

import io.tensorfeed.schemas.ByteSlice;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes NumPy's {@code .npy} format, version 1.0. */
public final class Npy {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
    private static final int ALIGNMENT = 64;

    /** The JDK writes an array through a direct buffer as large as the request, and keeps that buffer. */
    private static final int WRITE_BYTES = 1 << 20;

    private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9-]+");
    private static final int MAX_LABEL = 48;

    private Npy() {}

    public static void write(OutputStream out, String dtype, List<Integer> shape, ByteSlice data) throws IOException {
        String sides = shape.stream().map(String::valueOf).collect(Collectors.joining(", "));
        String fields = "{'descr': '" + descriptor(dtype) + "', 'fortran_order': False, 'shape': (" + sides
                + (shape.size() == 1 ? "," : "") + "), }";
        int padding = Math.floorMod(-(MAGIC.length + Short.BYTES + fields.length() + 1), ALIGNMENT);
        byte[] header = (fields + " ".repeat(padding) + "\n").getBytes(StandardCharsets.US_ASCII);
        out.write(MAGIC);
        out.write(new byte[] {(byte) header.length, (byte) (header.length >> 8)});
        out.write(header);
        for (int at = 0; at < data.length(); at += WRITE_BYTES) {
            out.write(data.array(), data.offset() + at, Math.min(WRITE_BYTES, data.length() - at));
        }
    }

    /** Text of a user's as part of a file's name: short, and safe on every system. Two texts may give the same. */
    public static String label(String text) {
        return UNSAFE.matcher(text.substring(0, Math.min(text.length(), MAX_LABEL)))
                .replaceAll("_");
    }

    private static String descriptor(String dtype) {
        return switch (dtype) {
            case "float32" -> "<f4";
            case "float16" -> "<f2";
            // NumPy has no bfloat16, so its bits go as integers.
            case "bfloat16" -> "<u2";
            case "uint8" -> "|u1";
            case "int8" -> "|i1";
            case "bool" -> "|b1";
            case "float64" -> "<f8";
            case "int16" -> "<i2";
            case "int32" -> "<i4";
            case "int64" -> "<i8";
            case "uint16" -> "<u2";
            case "uint32" -> "<u4";
            case "uint64" -> "<u8";
            default -> throw new IllegalArgumentException("no NumPy type for " + dtype);
        };
    }
}
