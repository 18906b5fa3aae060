package io.tensorfeed.inspect.layout;

import io.tensorfeed.inspect.sampling.RowSamples;
import io.tensorfeed.inspect.sampling.Spread;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.Sampling;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Finds the size of a pixel from the period of the bytes along a row: a byte is most like the same byte of the next
 * pixel. Only sizes for which the data has room are tried.
 */
public final class PixelSizeCheck {
    private static final int SPOTS = 64;
    private static final int RUN = 24;
    private static final RowSamples BYTES = RowSamples.ofBytes(0, 1);
    private static final RowSamples FOURTHS = RowSamples.ofBytes(0, 4);

    private PixelSizeCheck() {}

    /** The bytes of a pixel, or 0 for a format with several planes, samples that share bytes, or over 4 bytes a pixel. */
    public static int declaredSize(Sampling sampling) {
        PlaneShape shape = sampling.planes().get(0);
        boolean whole =
                Set.of(Packing.BYTE, Packing.LOW_BITS, Packing.BIG_ENDIAN_WORD).contains(sampling.packing());
        return whole && sampling.planes().size() == 1 && shape.bytes() <= 4 ? shape.bytes() / shape.pixels() : 0;
    }

    static OptionalInt better(RawFrame frame, ReadableBytes readable) {
        Sampling sampling = frame.raster().sampling();
        int declared = declaredSize(sampling);
        Rows rows = Rows.declared(frame, 0);
        if (declared == 0 || rows.bytes() < 2 * RUN) {
            return OptionalInt.empty();
        }
        // Bayer and 4:2:2 repeat only after two pixels.
        int period = 1;
        for (Component component : sampling.components()) {
            period = Math.max(period, RowSamples.of(sampling, component).step());
        }
        byte[] data = frame.array();
        long room = readable.endOfRun(rows.start()) - rows.start();
        long most = room / frame.raster().width() / frame.raster().height();
        if (most >= 3 && period != 3 && isSmoother(data, rows, 3, period)) {
            return OptionalInt.of(3);
        }
        if (most >= 2 && period != 4 && isSmoother(data, rows, 4, period)) {
            // Pairs of two-byte pixels, as in YUYV, also have a period of 4.
            int size = most >= 4 && !hasLuma(data, rows) ? 4 : 2;
            return size == declared ? OptionalInt.empty() : OptionalInt.of(size);
        }
        return OptionalInt.empty();
    }

    private static boolean isSmoother(byte[] data, Rows rows, int lag, int period) {
        long atLag = 0;
        long atPeriod = 0;
        int wins = 0;
        int losses = 0;
        for (int spot = 0; spot < SPOTS; spot++) {
            int at = spot(rows, spot);
            int own = BYTES.difference(data, at, at + lag, 0, RUN);
            int rival = BYTES.difference(data, at, at + period, 0, RUN);
            atLag += own;
            atPeriod += rival;
            wins += rival > 2 * own + RUN ? 1 : 0;
            losses += own > rival + RUN ? 1 : 0;
        }
        return atPeriod > 2 * atLag && wins >= SPOTS / 3 && losses <= SPOTS / 16;
    }

    /**
     * Whether every second byte is smooth, as luma and high bytes are, while neither of the bytes between stands
     * still, as alpha does.
     */
    private static boolean hasLuma(byte[] data, Rows rows) {
        int votes = 0;
        for (int spot = 0; spot < SPOTS; spot++) {
            int at = spot(rows, spot);
            votes += isLuma(data, at) || isLuma(data, at + 1) ? 1 : 0;
        }
        return votes > SPOTS / 2;
    }

    private static boolean isLuma(byte[] data, int at) {
        int count = RUN / 4;
        return FOURTHS.difference(data, at, at + 2, 0, count) <= FOURTHS.difference(data, at, at + 4, 0, count) + count
                && !isAlpha(data, at + 1)
                && !isAlpha(data, at + 3);
    }

    private static boolean isAlpha(byte[] data, int at) {
        return (data[at] == 0 || data[at] == -1) && data[at + 4] == data[at] && data[at + 8] == data[at];
    }

    private static int spot(Rows rows, int spot) {
        return rows.row(Spread.down(spot, rows.count())) + Spread.across(spot, rows.bytes() - RUN - 8);
    }
}
