package io.tensorfeed.inspect.layout;

import io.tensorfeed.inspect.sampling.RowSamples;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Plane;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Checks whether a frame's pixels fit another pixel size, pitch, chroma offset or format better than the declared. */
public final class LayoutChecks {
    private static final String[] FORMATS_BY_SIZE = {"", "", "yuyv, uyvy or gray16", "rgb24 or bgr24", "rgba or bgra"};

    private final RawFrame frame;
    private final Sampling sampling;
    private final ReadableBytes readable;

    private LayoutChecks(RawFrame frame) {
        this.frame = frame;
        sampling = frame.raster().sampling();
        readable = new ReadableBytes(frame);
    }

    /** False where the frame is too small to judge, or fills its bytes so that no other layout fits them. */
    public static boolean applyTo(RawFrame frame) {
        return SiblingCheck.appliesTo(frame) || hasRoomToDiffer(frame);
    }

    private static boolean hasRoomToDiffer(RawFrame frame) {
        long tight = 0;
        for (int plane = 0; plane < frame.raster().planeCount(); plane++) {
            int pixelStride = Math.max(1, frame.planes().get(plane).pixelStride());
            tight += (long) frame.raster().rowBytes(plane) * frame.raster().rows(plane) / pixelStride;
        }
        return Math.min(frame.raster().width(), frame.raster().height()) >= PitchCheck.LEAST_SIDE
                && (tight < frame.entry().length() || frame.raster().sampling().family() == Family.RGB);
    }

    /** Stops at the first check that finds a fault, since a wrong pixel size or pitch would mislead the later ones. */
    public static List<Finding> run(RawFrame frame) {
        List<Finding> findings = hasRoomToDiffer(frame) ? new LayoutChecks(frame).placement() : List.of();
        return findings.isEmpty()
                ? SiblingCheck.better(frame).map(LayoutChecks::siblingFinding).stream()
                        .toList()
                : findings;
    }

    private static Finding siblingFinding(SiblingCheck.Reading reading) {
        return Finding.of(
                FindingCode.FORMAT_SUSPECT,
                "the bytes make a far smoother picture as " + reading.names()
                        + " than in the declared format; check which the camera sends");
    }

    private List<Finding> placement() {
        List<Finding> findings = pixelSize();
        for (int plane = 0; findings.isEmpty() && plane < frame.planes().size(); plane++) {
            findings = pitch(plane);
        }
        return findings.isEmpty() && sampling.family() == Family.YUV ? chromaOffsets() : findings;
    }

    private List<Finding> pixelSize() {
        OptionalInt better = PixelSizeCheck.better(frame, readable);
        if (better.isEmpty()) {
            return List.of();
        }
        int size = better.getAsInt();
        int declared = PixelSizeCheck.declaredSize(sampling);
        Finding format = Finding.of(
                        FindingCode.FORMAT_SUSPECT,
                        "the bytes fit pixels of " + size + " bytes, but the format's have " + declared
                                + "; check whether it is " + FORMATS_BY_SIZE[size])
                .withNumbers((long) size, (long) declared);
        // The pitch was most likely worked out from the wrong size too.
        Rows rows = Rows.declared(frame, 0);
        int rowBytes = size * frame.raster().width();
        Rows resized = new Rows(rows.start(), rows.stride(), rows.count(), rowBytes);
        List<Rows> candidates = new PitchCandidates(frame, readable, 0, new PlaneShape(1, size, 0), resized).list();
        Rows common = new Rows(rows.start(), rows.stride(), rows.count(), Math.min(rowBytes, rows.bytes()));
        return new PitchCheck(frame.array(), RowSamples.ofBytes(1, size == 2 ? 4 : size), 1, common)
                .better(candidates)
                .map(found -> List.of(pitchFinding(0, found), format))
                .orElse(List.of(format));
    }

    private List<Finding> pitch(int plane) {
        Rows rows = Rows.declared(frame, plane);
        if (rows.count() < PitchCheck.LEAST_SIDE) {
            return List.of();
        }
        // Green is the least noisy colour.
        Component component = sampling.family() == Family.RGB
                ? sampling.components().get(1)
                : sampling.components().stream()
                        .filter(each -> each.plane() == plane)
                        .findFirst()
                        .orElseThrow();
        int rowLag = sampling.family() == Family.BAYER ? 2 : 1;
        return new PitchCheck(frame.array(), RowSamples.of(sampling, component), rowLag, rows)
                .better(new PitchCandidates(
                                frame, readable, plane, sampling.planes().get(plane), rows)
                        .list())
                .map(found -> List.of(pitchFinding(plane, found)))
                .orElse(List.of());
    }

    private Finding pitchFinding(int plane, Rows found) {
        Plane declared = frame.planes().get(plane);
        long pitch = (long) Integer.signum(declared.pitch()) * found.stride();
        long offset = offset(plane, found);
        return Finding.of(
                        FindingCode.PITCH_SUSPECT,
                        "the rows of plane " + plane + " line up at a pitch of " + pitch + ", not the declared "
                                + declared.pitch() + "; give that pitch"
                                + (offset == declared.offset() ? "" : ", with offset " + offset)
                                + (frame.planes().size() > 1 ? ", and check the other planes" : ""))
                .withPlane(plane)
                .withNumbers(pitch, (long) declared.pitch());
    }

    private List<Finding> chromaOffsets() {
        boolean bottomUp = frame.planes().get(0).pitch() < 0;
        List<Rows> declared = new ArrayList<>();
        for (int plane = 1; plane < frame.planes().size(); plane++) {
            if ((frame.planes().get(plane).pitch() < 0) != bottomUp) {
                return List.of();
            }
            declared.add(Rows.declared(frame, plane));
        }
        if (declared.isEmpty()) {
            return List.of();
        }
        List<Rows> better = new ChromaCheck(frame, declared)
                .better(new ChromaCandidates(frame, readable, declared).list())
                .orElse(declared);
        List<Finding> findings = new ArrayList<>();
        for (int plane = 1; plane < frame.planes().size(); plane++) {
            long expected = offset(plane, better.get(plane - 1));
            long actual = frame.planes().get(plane).offset();
            if (expected != actual) {
                findings.add(Finding.of(
                                FindingCode.CHROMA_OFFSET_SUSPECT,
                                "plane " + plane + " lines up with luma at offset " + expected + ", not the declared "
                                        + actual + "; give that offset: decoders often store more rows than they show")
                        .withPlane(plane)
                        .withNumbers(expected, actual));
            }
        }
        return List.copyOf(findings);
    }

    /** What a frame would give as the offset of these rows. */
    private long offset(int plane, Rows rows) {
        return rows.row(frame.planes().get(plane).pitch() < 0 ? rows.count() - 1 : 0)
                - (long) frame.entry().offset();
    }
}
