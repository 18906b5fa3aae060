package io.tensorfeed.plan;

/**
 * What happens to one axis: {@code source} samples are resized to {@code resized}, of which {@code kept} from
 * {@code skipped} on are stored, with padding before and after.
 */
public record Span(int source, int resized, int skipped, int kept, int before, int after) {
    /** The tensor's size on this axis. */
    public int total() {
        return before + kept + after;
    }

    public double scale() {
        return (double) resized / source;
    }

    /** Where position 0 of the picture lands, if the source starts at {@code origin} of the picture. */
    public double offset(int origin) {
        return before - skipped - origin * scale();
    }

    Span padded(int moreBefore, int moreAfter) {
        return new Span(source, resized, skipped, kept, before + moreBefore, after + moreAfter);
    }
}
