package com.example.scoring;

import java.nio.FloatBuffer;

/** The place of your model. This one gives a gray picture's standard deviation, which falls as a lens fogs up. */
final class ContrastModel {
    static final int SIDE = 64;

    private ContrastModel() {}

    static double score(FloatBuffer input) {
        int count = input.remaining();
        double sum = 0;
        double squares = 0;
        while (input.hasRemaining()) {
            double value = input.get();
            sum += value;
            squares += value * value;
        }
        double mean = sum / count;
        return Math.sqrt(Math.max(0, squares / count - mean * mean));
    }
}
