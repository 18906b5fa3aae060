package io.tensorfeed.recipe;

import io.tensorfeed.settings.Spelling;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Computes {@link Recipe#hash}. Records carry it, so the text that is hashed may never change: a new setting adds to it
 * only where it is used. Fractions go in as bits, since JDKs differ in how they print them.
 */
final class RecipeHash {
    private final StringJoiner text = new StringJoiner(" ");

    private RecipeHash() {}

    static String of(Recipe recipe) {
        RecipeHash hash = new RecipeHash();
        hash.addCommon(recipe);
        hash.addRules(recipe.sizing().rules(), recipe.values());
        hash.addParts(recipe.parts());
        hash.addOutput(recipe.output());
        return hash.digest();
    }

    private void addCommon(Recipe recipe) {
        Sizing sizing = recipe.sizing();
        Values values = recipe.values();
        Border border = sizing.border();
        add(recipe.each(), sizing.fit(), sizing.align(), sizing.cropRounding());
        add(values.channels(), values.dtype(), values.layout());
        add(sizing.fit() == Fit.NONE ? "none" : recipe.interpolation());
        add(sizing.width(), sizing.height(), sizing.stride(), sizing.upscale(), sizing.shortSide());
        add(border.left(), border.top(), border.right(), border.bottom(), values.padValue());
        Stream.of(List.of(values.divisor()), values.mean(), values.std())
                .flatMap(List::stream)
                .forEach(value -> add(Integer.toHexString(Float.floatToIntBits(value))));
        recipe.regions().forEach(zone -> add(List.of(zone.x(), zone.y(), zone.width(), zone.height())));
    }

    private void addRules(SizeRules rules, Values values) {
        if (!rules.equals(SizeRules.NONE)) {
            add(
                    "rules",
                    rules.longSide(),
                    rules.multipleOf(),
                    rules.sizeRounding(),
                    rules.padTo(),
                    rules.padToMultipleOf());
        }
        if (!values.normalizePadding()) {
            add("plain-padding");
        }
    }

    private void addParts(PictureParts parts) {
        Tiles tiles = parts.tiles();
        if (tiles != null) {
            add("tiles", tiles.width(), tiles.height(), tiles.stepAcross(), tiles.stepDown());
        }
        if (parts.margin() != 0) {
            add("margin", Double.doubleToLongBits(parts.margin()));
        }
    }

    private void addOutput(OutputSettings output) {
        if (output.encoding() != Encoding.RAW) {
            add(output.encoding(), output.quality());
        }
        ModelSettings model = output.model();
        if (model != null) {
            addNames("outputs", model.outputs());
        }
        DetectionSettings boxes = output.detections();
        if (boxes != null) {
            add(boxes.format(), Double.doubleToLongBits(boxes.minScore()), Double.doubleToLongBits(boxes.iou()));
            add(boxes.maxDetections(), boxes.classes());
            addNames("labels", boxes.labels());
        }
    }

    /** A name may hold spaces, so its length goes before it. */
    private void addNames(String key, List<String> names) {
        add(key);
        names.forEach(name -> add(name.length(), name));
    }

    private void add(Object... settings) {
        for (Object setting : settings) {
            text.add(setting instanceof Enum<?> constant ? Spelling.of(constant) : setting.toString());
        }
    }

    private String digest() {
        try {
            byte[] digest =
                    MessageDigest.getInstance("SHA-256").digest(text.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(digest, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
