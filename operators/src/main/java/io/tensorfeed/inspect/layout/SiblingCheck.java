package io.tensorfeed.inspect.layout;

import io.tensorfeed.cpu.PixelReader;
import io.tensorfeed.inspect.sampling.Spread;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.schemas.Plane;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the sibling format under which a frame's bytes make a far smoother picture than under the declared one. */
public final class SiblingCheck {
    /**
     * Another way to read the frame.
     *
     * @param names of the format and of any that the bytes cannot tell from it
     */
    public record Reading(PixelFormat.Raw format, String names, List<Plane> planes) {}

    private static final double SMOOTHER = 0.85;
    private static final double SMOOTHER_AT_ANY_SCALE = 0.75;
    private static final double LEAST_STANDARD_ERRORS = 4;

    private final RawFrame frame;
    private final Raster declared;

    private SiblingCheck(RawFrame frame) {
        this.frame = frame;
        declared = frame.raster();
    }

    static boolean appliesTo(RawFrame frame) {
        return Math.min(frame.raster().width(), frame.raster().height()) >= PitchCheck.LEAST_SIDE
                && !Siblings.of(frame.raster().sampling()).isEmpty();
    }

    public static Optional<Reading> better(RawFrame frame) {
        return appliesTo(frame) ? new SiblingCheck(frame).best() : Optional.empty();
    }

    private Optional<Reading> best() {
        // A format's unused bits are what a mistake about their place would fill.
        Set<Integer> ownUnused = unusedValues(declared.sampling());
        if (ownUnused.equals(Set.of(0)) || (hasAlpha(declared.sampling()) && ownUnused.size() == 1)) {
            return Optional.empty();
        }
        Reading best = null;
        double least = Double.POSITIVE_INFINITY;
        Roughness own = null;
        for (Siblings.Sibling sibling : Siblings.of(declared.sampling())) {
            Raster raster =
                    new Raster(sibling.format().sampling(), declared.matrix(), declared.width(), declared.height());
            List<Plane> planes = planesOf(raster);
            Set<Integer> unused = unusedValues(raster.sampling());
            if (planes.isEmpty() || unused.size() > 1) {
                continue;
            }
            Reading reading = new Reading(sibling.format(), sibling.names(), planes);
            if (hasAlpha(raster.sampling())) {
                return unused.contains(0) || unused.contains(unusedBits(raster.sampling()))
                        ? Optional.of(reading)
                        : Optional.empty();
            }
            int first = sharesLuma(raster.sampling()) ? 1 : 0;
            own = own == null ? roughness(declared, frame.planes(), first) : own;
            Roughness other = roughness(raster, planes, first);
            if (!isSmoother(other, own)) {
                continue;
            }
            if (other.relative() < 0.99 * least) {
                best = reading;
                least = other.relative();
            } else if (best != null && other.relative() < 1.01 * least) {
                // A dark picture leaves the top bits empty, and so fits several depths.
                best = new Reading(best.format(), best.names() + " or " + sibling.names(), best.planes());
            }
        }
        return Optional.ofNullable(best);
    }

    private boolean isSmoother(Roughness other, Roughness own) {
        // Samples that are only moved to lower bits make a darker picture, whose differences are all smaller.
        boolean notJustDarker = declared.sampling().packing() == Packing.BYTE
                || other.relative() < SMOOTHER_AT_ANY_SCALE * own.relative();
        return other.total() < SMOOTHER * own.total() && notJustDarker && other.leadOver(own) >= LEAST_STANDARD_ERRORS;
    }

    private boolean sharesLuma(Sampling other) {
        return other.family() == Family.YUV
                && other.planes().size() > 1
                && other.packing() == declared.sampling().packing();
    }

    private static boolean hasAlpha(Sampling sampling) {
        return sampling.family() == Family.RGB && sampling.planes().get(0).bytes() == 4;
    }

    /** Of a pixel's bytes in the first plane, taken as a little-endian number. */
    private static int unusedBits(Sampling sampling) {
        if (hasAlpha(sampling)) {
            return sampling.components().get(1).offset() == 1 ? 0xff000000 : 0xff;
        }
        return sampling.packing() == Packing.LOW_BITS ? 0xffff & (-1 << sampling.bits()) : 0;
    }

    private Set<Integer> unusedValues(Sampling sampling) {
        int mask = unusedBits(sampling);
        int size = sampling.planes().get(0).bytes();
        ByteBuffer data = ByteBuffer.wrap(frame.array()).order(ByteOrder.LITTLE_ENDIAN);
        Set<Integer> values = new HashSet<>();
        for (int spot = 0; mask != 0 && values.size() < 2 && spot < Roughness.spots(declared); spot++) {
            int at = frame.rowStart(0, Spread.down(spot, declared.height()))
                    + size * Spread.across(spot, declared.width());
            values.add(mask & (size == 4 ? data.getInt(at) : data.getChar(at)));
        }
        return values;
    }

    /**
     * Planes that both formats have stay where they are. The others follow each other from where the declared ones start,
     * with the same share of padding. Empty if they do not fit.
     */
    private List<Plane> planesOf(Raster raster) {
        if (raster.sampling().planes().equals(declared.sampling().planes())) {
            return frame.planes();
        }
        int shared = raster.sampling().family() == Family.YUV ? 1 : 0;
        List<Plane> planes = new ArrayList<>(frame.planes().subList(0, shared));
        Plane lowest = Collections.min(
                frame.planes().subList(shared, frame.planes().size()), Comparator.comparingLong(Plane::offset));
        long pitch = (long) lowest.pitch() * raster.rowBytes(shared) / declared.rowBytes(shared);
        ReadableBytes readable = new ReadableBytes(frame);
        long offset = lowest.offset();
        for (int plane = shared; plane < raster.planeCount(); plane++) {
            long span = (raster.rows(plane) - 1) * pitch + raster.rowBytes(plane);
            if (pitch < 0 || !readable.holds(frame.entry().offset() + offset, span)) {
                return List.of();
            }
            planes.add(new Plane(offset, (int) pitch));
            offset += raster.rows(plane) * pitch;
        }
        return planes;
    }

    private Roughness roughness(Raster raster, List<Plane> planes, int firstComponent) {
        PixelReader.RowStarts rows = (plane, row) -> (int) (frame.entry().offset()
                + planes.get(plane).offset()
                + (long) row * planes.get(plane).pitch());
        return new Roughness(raster, new PixelReader(raster, frame.array(), rows), firstComponent);
    }
}
