package io.tensorfeed.cli.doctor;

import io.tensorfeed.inspect.layout.SiblingCheck;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.settings.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Looks for the descriptor that fits a dump and departs least from the declared one. */
@SuppressWarnings("ArrayRecordComponent") // Only read, and never compared.
record LayoutSearch(byte[] data, Descriptor declared) {
    /** Other formats worth trying. Of two that look alike, the earlier is suggested. */
    private static final List<String> USUAL =
            List.of("gray8", "nv12", "i420", "nv16", "i422", "i444", "gray16", "yuyv", "uyvy", "p010", "i010");

    private static final int MOST_CORRECTIONS = 4;

    /** The most spare rows that a camera adds by rounding the height up. */
    private static final int MOST_SPARE_ROWS = 64;

    private static final int NOISY_LOW_BYTES = 30;
    private static final double FAR_SMOOTHER = 0.7;
    private static final int TALLEST = 4;

    /** The declared descriptor itself where nothing fits better; empty where nothing fits. */
    Optional<Descriptor> suggest() {
        Optional<Descriptor> corrected = corrected(declared);
        Descriptor known = corrected.orElse(declared);
        // In a Bayer mosaic, a row resembles the second row after it, not the first.
        int lag = known.format().sampling().family() == Family.BAYER ? 2 : 1;
        int stride = PitchSearch.of(data, (int) Math.min(Integer.MAX_VALUE, known.stride(0) * lag)) / lag;
        if (corrected.isPresent() && stride == known.stride(0) && (fills(known) || data.length % known.bytes() == 0)) {
            return Optional.of(rearranged(known));
        }
        int pitch = declared.pitch() < 0 ? -stride : stride;
        Optional<Descriptor> repitched =
                corrected(Descriptor.pitched(declared.format(), declared.width(), declared.height(), pitch));
        return repitched
                .filter(this::isWhole)
                .or(() -> smoothest(Stream.concat(
                        repitched.stream().filter(found -> found.bytes() == data.length),
                        formats().map(format -> sized(format, pitch)).filter(this::isWhole))))
                .or(() -> repitched.filter(this::fills))
                .or(() -> resized(pitch))
                .or(() -> repitched)
                .or(() -> corrected);
    }

    /** Another order of the same bytes, such as uyvy for yuyv, where that makes a far likelier picture. */
    private Descriptor rearranged(Descriptor known) {
        if (known.format().sampling().family() != Family.YUV) {
            return known;
        }
        return smoothest(formats()
                        .filter(format -> format.sampling().family() == Family.YUV)
                        .map(format -> sized(format, known.pitch()))
                        .filter(other -> other.bytes() == known.bytes() && other.rowBytes(0) == known.rowBytes(0)))
                .filter(other -> roughness(other) < FAR_SMOOTHER * roughness(known))
                .orElse(known);
    }

    /** Applies the corrections that the job's warnings suggest, until no warning suggests another. */
    private Optional<Descriptor> corrected(Descriptor first) {
        Descriptor descriptor = first;
        for (int round = 0; round < MOST_CORRECTIONS; round++) {
            Examination examination = Examination.of(descriptor.frame(data));
            if (examination.isRejected()) {
                return Optional.empty();
            }
            Descriptor next = descriptor;
            for (Finding finding : examination.findings()) {
                next = advised(next, finding);
            }
            if (next.equals(descriptor)) {
                next = SiblingCheck.better(Objects.requireNonNull(examination.pixels()))
                        .map(found -> new Descriptor(found.format(), first.width(), first.height(), found.planes()))
                        .orElse(descriptor);
            }
            if (next.equals(descriptor)) {
                return Optional.of(descriptor);
            }
            descriptor = next;
        }
        return Optional.empty();
    }

    private Descriptor advised(Descriptor descriptor, Finding finding) {
        Long expected = finding.expected();
        if (expected == null) {
            return descriptor;
        }
        int plane = finding.plane() == null ? 0 : finding.plane();
        return switch (FindingCode.valueOf(finding.code())) {
            case PITCH_SUSPECT -> descriptor.withPitch(plane, expected.intValue());
            case CHROMA_OFFSET_SUSPECT -> descriptor.withOffset(plane, expected);
            case FORMAT_SUSPECT -> withPixelSize(descriptor, expected.intValue());
            default -> descriptor;
        };
    }

    private Descriptor withPixelSize(Descriptor descriptor, int size) {
        int pitch = Integer.signum(descriptor.pitch())
                * (int) Math.max(descriptor.stride(0), (long) size * declared.width());
        return smoothest(formats()
                        .filter(format -> format.sampling().planes().size() == 1
                                && format.sampling().planes().get(0).rowBytes(2) == 2 * size)
                        .map(format -> sized(format, pitch)))
                .orElse(descriptor);
    }

    /** The bytes do not tell red from blue, so the declared order is kept. */
    private Stream<PixelFormat.Raw> formats() {
        List<String> names = new ArrayList<>(USUAL);
        names.addAll(declared.format().name().startsWith("bgr") ? List.of("bgr24", "bgra") : List.of("rgb24", "rgba"));
        return names.stream().map(name -> (PixelFormat.Raw) Formats.find(name).orElseThrow());
    }

    private Descriptor sized(PixelFormat.Raw format, int pitch) {
        return Descriptor.pitched(format, declared.width(), declared.height(), pitch);
    }

    /** The declared format, with the width and height that follow from this pitch and the file's length. */
    private Optional<Descriptor> resized(int pitch) {
        PixelFormat.Raw format = declared.format();
        long stride = Math.abs((long) pitch);
        long width = stride == declared.stride(0)
                ? declared.width()
                : 4 * stride / format.sampling().planes().get(0).rowBytes(4);
        if (width < 1 || width > Limits.DEFAULT.maxSide()) {
            return Optional.empty();
        }
        long height = 2L
                * data.length
                / Descriptor.pitched(format, (int) width, 2, pitch).bytes();
        return Optional.of(Descriptor.pitched(format, (int) width, (int) height, pitch))
                .filter(found -> found.bytes() == data.length)
                // A pattern that repeats along its rows also lines up as a narrow strip.
                .filter(found -> width == declared.width() || height <= TALLEST * width)
                .flatMap(this::corrected);
    }

    /** Whether it is the whole file, with no more padding than an alignment gives. */
    private boolean isWhole(Descriptor descriptor) {
        return descriptor.bytes() == data.length && 4 * descriptor.stride(0) < 5L * descriptor.rowBytes(0);
    }

    /** Whether its rows leave no more of the file over than an aligned height would. */
    private boolean fills(Descriptor descriptor) {
        long rows = descriptor.withPitch(0, descriptor.pitch()).bytes();
        long spare = data.length - rows;
        return spare <= MOST_SPARE_ROWS * rows / descriptor.height() && spare < rows / 4;
    }

    private Optional<Descriptor> smoothest(Stream<Descriptor> candidates) {
        return candidates
                .filter(candidate -> usesItsLowBytes(candidate) && Double.isFinite(roughness(candidate)))
                .min(Comparator.comparingDouble(this::roughness));
    }

    /** Infinite for a descriptor that does not fit. */
    private double roughness(Descriptor descriptor) {
        RawFrame pixels = Examination.of(descriptor.frame(data)).pixels();
        return pixels == null ? Double.POSITIVE_INFINITY : new Rendering(pixels).roughness();
    }

    /**
     * Any 4:2:2 makes a smooth picture as {@code gray16}, out of every second byte. True low bytes are like noise, so they
     * differ from the next pair's far more than chroma does.
     */
    private boolean usesItsLowBytes(Descriptor candidate) {
        if (!candidate.format().name().equals("gray16") || data.length < 8) {
            return true;
        }
        return new SplittableRandom(0)
                        .ints(1024, 0, data.length / 2 - 2)
                        .map(word -> Math.abs((data[2 * word] & 0xff) - (data[2 * word + 4] & 0xff)))
                        .average()
                        .orElse(0)
                > NOISY_LOW_BYTES;
    }
}
