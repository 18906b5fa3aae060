package io.tensorfeed.inspect;

import io.tensorfeed.inspect.Storage.Filler;
import io.tensorfeed.inspect.layout.PixelSizeCheck;
import io.tensorfeed.inspect.layout.Rows;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/**
 * Measures false alarms and misses on the pictures whose files are its arguments; tools/measure-inspection runs it. Each
 * trial stores a picture one way, and has a new inspector judge it declared that way and declared with one fault.
 */
public final class InspectionRates {
    private static final int SMALL_ROUNDS = 3;
    private static final List<String> PLANAR = List.of("nv12", "nv12", "nv21", "i420", "yv12", "p010", "nv16", "i444");
    private static final List<String> ANY = List.of(
            "gray8",
            "bgr24",
            "rgb24",
            "bgra",
            "nv12",
            "i420",
            "yuyv",
            "p010",
            "gray16",
            "gray12",
            "mono12p",
            "mipi10",
            "bayer_rggb8",
            "bayer_grbg12",
            "bayer_bggr10p");

    /** Each is tried both ways round, but for a depth that is declared too great, which is only a dark picture. */
    private static final List<String> SIBLINGS = List.of(
            "yuyv uyvy",
            "vyuy yvyu",
            "nv12 i420",
            "nv21 yv12",
            "nv16 i422",
            "nv24 i444",
            "p010 i010",
            "rgb24 rgb-planar",
            "bgr24 bgr-planar",
            "bgra abgr",
            "rgb565le rgb565be",
            "gray16 gray16be",
            "gray16 gray12",
            "gray14 gray10",
            "bayer_rggb16 bayer_rggb12",
            "mipi10 mono10p",
            "mipi12 mono12packed",
            "bayer_bggr12p bayer_bggr12mipi");

    private enum Light {
        AS_TAKEN,
        /** A twelfth of the light, and noise of up to 2 levels. */
        DARK,
        /** An eighth of the contrast. */
        FLAT
    }

    private enum Fault {
        PADDING_IGNORED(FindingCode.PITCH_SUSPECT),
        PADDING_OF_A_FEW_BYTES_IGNORED(FindingCode.PITCH_SUSPECT),
        PADDING_IMAGINED(FindingCode.PITCH_SUSPECT),
        ODD_PADDING_AND_TRAILER_IGNORED(FindingCode.PITCH_SUSPECT),
        ALIGNED_HEIGHT_IGNORED(FindingCode.CHROMA_OFFSET_SUSPECT),
        ALIGNED_HEIGHT_IMAGINED(FindingCode.CHROMA_OFFSET_SUSPECT),
        FOUR_BYTES_AS_THREE(FindingCode.FORMAT_SUSPECT),
        OTHER_PIXEL_SIZE(FindingCode.FORMAT_SUSPECT),
        SIBLING_FORMAT(FindingCode.FORMAT_SUSPECT);

        final FindingCode code;

        Fault(FindingCode code) {
            this.code = code;
        }
    }

    private record Trial(Storage truth, Storage declared, int trailer) {}

    private static final class Tally {
        int trials;
        int found;
        int wrongAdvice;
        int falseAlarms;
        int blanks;
    }

    private final Map<Fault, Map<Light, Tally>> tallies = new EnumMap<>(Fault.class);
    private final boolean verbose = Boolean.getBoolean("verbose");
    private SplittableRandom random = new SplittableRandom(0);

    private InspectionRates() {}

    public static void main(String[] files) throws IOException {
        InspectionRates rates = new InspectionRates();
        for (int index = 0; index < files.length; index++) {
            rates.random = new SplittableRandom(index + 1000 * Long.getLong("seed", 0));
            Picture picture = read(files[index]);
            rates.measure(files[index], picture, EnumSet.complementOf(EnumSet.of(Fault.SIBLING_FORMAT)));
            rates.measure(files[index], picture, EnumSet.of(Fault.SIBLING_FORMAT));
        }
        rates.print(files.length);
    }

    private static Picture read(String file) throws IOException {
        BufferedImage image = ImageIO.read(new File(file));
        if (image.getRaster().getNumBands() == 1 && image.getType() != BufferedImage.TYPE_BYTE_INDEXED) {
            // getRGB would put gray through a gamma curve.
            int most = (1 << image.getSampleModel().getSampleSize(0)) - 1;
            return new Picture(
                    image.getWidth(),
                    image.getHeight(),
                    (x, y) -> image.getRaster().getSample(x, y, 0) * 255 / most * 0x010101);
        }
        return new Picture(image.getWidth(), image.getHeight(), image::getRGB);
    }

    private void measure(String file, Picture original, Set<Fault> faults) {
        Picture large = original.shrunk(Math.max(1, original.width / 1920));
        large = large.crop(0, 0, Math.min(large.width, 1920), Math.min(large.height, 1080));
        Picture small = large.shrunk(Math.max(1, large.width / 400));
        for (Light light : Light.values()) {
            Picture litLarge = lit(large, light);
            Picture litSmall = lit(small, light);
            for (Fault fault : faults) {
                for (int round = 0; round <= SMALL_ROUNDS; round++) {
                    run(file, fault, light, round == 0 ? litLarge : litSmall);
                }
            }
        }
    }

    private Picture lit(Picture picture, Light light) {
        return switch (light) {
            case AS_TAKEN -> picture;
            case DARK -> picture.map(level -> level / 12 + random.nextInt(3) + random.nextInt(3) - 2);
            case FLAT -> picture.map(level -> 112 + level / 8);
        };
    }

    private void run(String file, Fault fault, Light light, Picture whole) {
        Trial trial;
        do {
            trial = draw(fault, whole.width - random.nextInt(40), whole.height - 2 * random.nextInt(8));
        } while (trial.truth.equals(trial.declared));
        Storage truth = trial.truth;
        Filler filler = oneOf(List.of(Filler.values()));
        byte[] data = truth.store(whole, filler, Math.max(truth.length(), trial.declared.length()) + trial.trailer);
        Tally tally = tallies.computeIfAbsent(fault, key -> new EnumMap<>(Light.class))
                .computeIfAbsent(light, key -> new Tally());
        tally.trials++;
        String name = file + " " + light + " " + filler + " " + truth;

        List<Finding> alarms = Storage.inspect(truth.declare(data));
        if (has(alarms, FindingCode.BLANK)) {
            tally.blanks++;
            note("blank: " + name);
        }
        if (alarms.stream().anyMatch(InspectionRates::isSuspicion)) {
            tally.falseAlarms++;
            System.out.println("false alarm: " + name + ": " + alarms.get(0).message());
        }
        List<Finding> findings = Storage.inspect(trial.declared.declare(data));
        if (findings.stream().anyMatch(finding -> isSuspicion(finding) && !isTrue(finding, truth))) {
            tally.wrongAdvice++;
            note("wrong advice: " + fault + " " + name + " " + findings.get(0).message());
        } else if (has(findings, fault.code)) {
            tally.found++;
        } else {
            note("miss: " + fault + " " + name);
        }
    }

    private Trial draw(Fault fault, int width, int height) {
        Storage any = Storage.tight(oneOf(ANY), width, height);
        any = random.nextInt(8) == 0 ? any.flipped() : any;
        Storage padded = any.withPitch(roundUp(any.pitch(), 32 << random.nextInt(5)));
        Storage planar = Storage.tight(oneOf(PLANAR), width, height);
        planar = planar.withPitch(roundUp(planar.pitch(), oneOf(List.of(2, 64, 256))));
        Storage taller = planar.withRows(roundUp(height, 16 << random.nextInt(3)));
        int spare = oneOf(List.of(0, 0, 4096, padded.length() / 4, 2 * padded.length()));
        return switch (fault) {
            case PADDING_IGNORED -> new Trial(padded, any, spare);
            case PADDING_OF_A_FEW_BYTES_IGNORED ->
                new Trial(any.withPitch(roundUp(any.pitch(), 4 << random.nextInt(2))), any, spare);
            case PADDING_IMAGINED -> new Trial(any, padded, spare);
            case ODD_PADDING_AND_TRAILER_IGNORED ->
                new Trial(any.withPitch(roundUp(any.pitch(), 4) + 4 * random.nextInt(1, 40)), any, spare);
            case ALIGNED_HEIGHT_IGNORED -> new Trial(taller, planar, spare);
            case ALIGNED_HEIGHT_IMAGINED -> new Trial(planar, taller, spare);
            case FOUR_BYTES_AS_THREE ->
                new Trial(
                        Storage.tight("bgra", width, height),
                        Storage.tight("bgr24", width, height).withPitch(random.nextBoolean() ? 4 * width : 0),
                        spare);
            case SIBLING_FORMAT -> {
                List<Storage> pair = Stream.of(oneOf(SIBLINGS).split(" ", -1))
                        .map(format -> Storage.tight(format, width & ~1, height & ~1))
                        .toList();
                int truth =
                        pair.get(0).sampling().bits() == pair.get(1).sampling().bits() ? random.nextInt(2) : 0;
                yield new Trial(pair.get(truth), pair.get(1 - truth), 0);
            }
            case OTHER_PIXEL_SIZE -> {
                List<String> pair = oneOf(List.of(
                        List.of("rgb24", "rgba"),
                        List.of("rgb24", "gray8"),
                        List.of("bgra", "gray8"),
                        List.of("yuyv", "gray8"),
                        List.of("uyvy", "rgb24")));
                yield new Trial(
                        Storage.tight(pair.get(0), width & ~1, height),
                        Storage.tight(pair.get(1), width & ~1, height),
                        spare);
            }
        };
    }

    private static boolean isTrue(Finding finding, Storage truth) {
        if (finding.expected() == null) {
            return finding.message().matches(".* " + truth.format() + " .*");
        }
        int plane = finding.plane() == null ? 0 : finding.plane();
        long right =
                switch (FindingCode.valueOf(finding.code())) {
                    case PITCH_SUSPECT -> truth.planes().get(plane).pitch();
                    case CHROMA_OFFSET_SUSPECT -> truth.planes().get(plane).offset();
                    default -> PixelSizeCheck.declaredSize(truth.sampling());
                };
        return Long.valueOf(right).equals(finding.expected());
    }

    private static boolean isSuspicion(Finding finding) {
        return !finding.code().equals(FindingCode.BLANK.name());
    }

    private static boolean has(List<Finding> findings, FindingCode code) {
        return findings.stream().anyMatch(finding -> finding.code().equals(code.name()));
    }

    private static int roundUp(int value, int multiple) {
        return (int) Rows.roundUp(value, multiple);
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void note(String line) {
        if (verbose) {
            System.out.println(line);
        }
    }

    private void print(int pictures) {
        System.out.printf(
                "%n%d pictures. Faults found, with the right number (and with a wrong one):%n%-34s", pictures, "");
        for (Light light : Light.values()) {
            System.out.printf("%20s", light);
        }
        tallies.forEach((fault, byLight) -> {
            System.out.printf("%n%-34s", fault);
            byLight.values()
                    .forEach(tally -> System.out.printf(
                            "%12.1f%% (%.1f%%)",
                            100.0 * tally.found / tally.trials, 100.0 * tally.wrongAdvice / tally.trials));
        });
        System.out.printf("%n%nFrames declared rightly:%n");
        for (Light light : Light.values()) {
            List<Tally> all =
                    tallies.values().stream().map(byLight -> byLight.get(light)).toList();
            System.out.printf(
                    "%-9s %d frames, %d false alarms, %d called blank%n",
                    light,
                    all.stream().mapToInt(tally -> tally.trials).sum(),
                    all.stream().mapToInt(tally -> tally.falseAlarms).sum(),
                    all.stream().mapToInt(tally -> tally.blanks).sum());
        }
    }
}
