package io.tensorfeed.inspect.layout;

import io.tensorfeed.layout.RawFrame;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The other places where the chroma planes could lie: after an aligned number of rows or bytes, or at the data's end. */
final class ChromaCandidates {
    private static final int MOST_ROW_ALIGNMENT = 256;
    private static final int[] BYTE_ALIGNMENTS = {256, 1024, 2048, 4096, 65_536};

    private final ReadableBytes readable;
    private final Rows luma;
    private final List<Rows> declared;
    private final int shiftY;

    /** The chroma planes in the order of their addresses; the same where there is one. */
    private final Rows lower;

    private final Rows upper;
    private final Set<List<Rows>> found = new LinkedHashSet<>();

    ChromaCandidates(RawFrame frame, ReadableBytes readable, List<Rows> declared) {
        this.readable = readable;
        this.declared = declared;
        luma = Rows.declared(frame, 0);
        shiftY = frame.raster().sampling().planes().get(1).shiftY();
        Rows first = declared.get(0);
        Rows last = declared.get(declared.size() - 1);
        lower = first.start() <= last.start() ? first : last;
        upper = first.start() <= last.start() ? last : first;
    }

    /** Each candidate lists its planes as {@code declared} does. */
    List<List<Rows>> list() {
        if (lower.start() < luma.end()) {
            return List.of();
        }
        for (int alignment = 1; alignment <= MOST_ROW_ALIGNMENT; alignment *= 2) {
            addAfterRows(Rows.roundUp(luma.count(), alignment));
        }
        long room = readable.endOfRun(lower.start()) - luma.start();
        long chromaStrides = isSeparate() ? (long) lower.stride() + upper.stride() : lower.stride();
        long twoRows = 2L * luma.stride() + ((2 * chromaStrides) >> shiftY);
        if (2 * room % twoRows == 0) {
            addAfterRows(2 * room / twoRows);
        }
        for (int alignment : BYTE_ALIGNMENTS) {
            long lumaBytes = Rows.roundUp((long) luma.stride() * luma.count(), alignment);
            add(luma.start() + lumaBytes, Rows.roundUp((long) lower.stride() * lower.count(), alignment));
        }
        long lowerBytes = (long) lower.stride() * lower.count();
        add(luma.start() + room - chromaStrides * lower.count(), lowerBytes);
        found.remove(declared);
        return List.copyOf(found);
    }

    /** Not one plane, nor two that are interleaved. */
    private boolean isSeparate() {
        return upper.start() >= lower.end();
    }

    private void addAfterRows(long lumaRows) {
        long start = luma.start() + lumaRows * luma.stride();
        add(start, (((lumaRows - 1) >> shiftY) + 1) * lower.stride());
        add(start, (long) lower.count() * lower.stride());
    }

    private void add(long start, long toUpper) {
        long upperStart = start + (isSeparate() ? toUpper : upper.start() - lower.start());
        if (start < luma.end() || !readable.holds(start, lower.span()) || !readable.holds(upperStart, upper.span())) {
            return;
        }
        List<Rows> planes = new ArrayList<>();
        for (Rows plane : declared) {
            planes.add(plane.at((int) (plane.start() == lower.start() ? start : upperStart)));
        }
        found.add(planes);
    }
}
