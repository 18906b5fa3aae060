package io.tensorfeed.model;

import io.tensorfeed.model.onnx.ElementType;
import io.tensorfeed.model.onnx.NativeTensor;
import java.nio.ShortBuffer;

/** Reads runs of a float32 or float16 output as floats. */
final class FloatReader {
    private static final float[] FLOAT16 = new float[1 << 16];

    static {
        for (int bits = 0; bits < FLOAT16.length; bits++) {
            FLOAT16[bits] = widen(bits);
        }
    }

    private FloatReader() {}

    /** Fills {@code into} with the elements that start at {@code from}. */
    static void read(NativeTensor tensor, int from, float[] into) {
        if (tensor.port().type() == ElementType.FLOAT32) {
            tensor.data().asFloatBuffer().get(from, into);
            return;
        }
        ShortBuffer halves = tensor.data().asShortBuffer();
        for (int i = 0; i < into.length; i++) {
            into[i] = FLOAT16[halves.get(from + i) & 0xFFFF];
        }
    }

    private static float widen(int bits) {
        int exponent = (bits >> 10) & 31;
        int fraction = bits & 1023;
        float size =
                switch (exponent) {
                    case 0 -> Math.scalb((float) fraction, -24);
                    case 31 -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
                    default -> Math.scalb((float) (1024 + fraction), exponent - 25);
                };
        return bits < 0x8000 ? size : -size;
    }
}
