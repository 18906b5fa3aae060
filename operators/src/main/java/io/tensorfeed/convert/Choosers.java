package io.tensorfeed.convert;

import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.stream.LastChosen;
import io.tensorfeed.stream.Partition;
import io.tensorfeed.stream.StreamTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which recipes want a picture. It must see each stream's pictures in display order. */
final class Choosers {
    /** What {@code motion} compares: the whole picture's luma, averaged to 64x64. No user's recipe has its name. */
    static final Recipe THUMBNAIL = Recipe.builder("\0thumbnail")
            .size(64, 64)
            .interpolation(Interpolation.OPENCV_AREA)
            .channels(Channels.GRAY)
            .dtype(Dtype.UINT8)
            .build();

    // Saved state has these before a recipe's name.
    private static final String FPS = "fps ";
    private static final String MOTION = "motion ";

    private final List<Recipe> recipes;
    private final StreamTable table;

    Choosers(List<Recipe> recipes, StreamTable table) {
        this.recipes = recipes;
        this.table = table;
    }

    /** The recipes that {@code streams}, {@code keyframes}, {@code every} and {@code fps} let the picture through to. */
    List<Recipe> candidates(Passage passage) {
        Frame frame = passage.frame();
        List<Recipe> chosen = new ArrayList<>();
        for (Recipe recipe : recipes) {
            if (recipe.matches(frame.streamId())
                    && hasItsDetector(recipe, chosen)
                    && (passage.entryPoint || !recipe.choice().keyframes())
                    && frame.sequence() % recipe.every() == 0
                    && startsInterval(recipe, passage)) {
                chosen.add(recipe);
            }
        }
        return chosen;
    }

    /** How many recipes take the picture's stream at all. */
    long matching(Passage passage) {
        return recipes.stream()
                .filter(recipe -> recipe.matches(passage.frame().streamId()))
                .count();
    }

    /** Forgets the last pictures of the recipes that are gone from {@code next}, or that choose differently there. */
    void forgetChangedIn(List<Recipe> next) {
        for (Recipe old : recipes) {
            if (next.stream()
                    .noneMatch(recipe ->
                            recipe.name().equals(old.name()) && recipe.choice().equals(old.choice()))) {
                table.forgetChosen(Set.of(FPS + old.name(), MOTION + old.name()));
            }
        }
    }

    static boolean watchMotion(List<Recipe> recipes) {
        return recipes.stream().anyMatch(recipe -> recipe.choice().motion() != null);
    }

    /** Those of the candidates that {@code motion} lets the picture through to. */
    List<Recipe> moved(List<Recipe> candidates, Passage passage, ByteSlice thumbnail) {
        List<Recipe> chosen = new ArrayList<>();
        for (Recipe recipe : candidates) {
            if (hasItsDetector(recipe, chosen) && hasMoved(recipe, passage, thumbnail)) {
                chosen.add(recipe);
            }
        }
        return chosen;
    }

    private static boolean hasItsDetector(Recipe recipe, List<Recipe> chosen) {
        String detector = recipe.parts().regionsFrom();
        return detector == null
                || chosen.stream().anyMatch(earlier -> earlier.name().equals(detector));
    }

    /** A picture that bears no time is let through. */
    private boolean startsInterval(Recipe recipe, Passage passage) {
        Long micros = passage.captureTime();
        if (recipe.choice().fps() == 0 || micros == null) {
            return true;
        }
        // In decimals, since a double cannot hold today's microseconds times a rate.
        Long interval = BigDecimal.valueOf(micros, 6)
                .multiply(BigDecimal.valueOf(recipe.choice().fps()))
                .setScale(0, RoundingMode.FLOOR)
                .longValue();
        String chooser = FPS + recipe.name();
        if (interval.equals(last(chooser, passage).time())) {
            return false;
        }
        remember(chooser, passage, interval, null);
        return true;
    }

    private boolean hasMoved(Recipe recipe, Passage passage, ByteSlice thumbnail) {
        MotionSettings motion = recipe.choice().motion();
        if (motion == null) {
            return true;
        }
        String chooser = MOTION + recipe.name();
        LastChosen last = last(chooser, passage);
        Long micros = passage.captureTime();
        boolean due = micros != null
                && last.time() != null
                && Math.abs((double) micros - last.time())
                        >= motion.atLeastEvery().toNanos() / 1e3;
        if (last.thumbnail() != null
                && !due
                && changedPart(last.thumbnail(), thumbnail, motion.threshold()) < motion.area()) {
            return false;
        }
        remember(chooser, passage, micros, ByteSlice.of(thumbnail.toArray()));
        return true;
    }

    private static double changedPart(ByteSlice before, ByteSlice now, int threshold) {
        int changed = 0;
        for (int at = 0; at < now.length(); at++) {
            int difference = (before.array()[before.offset() + at] & 0xff) - (now.array()[now.offset() + at] & 0xff);
            changed += Math.abs(difference) > threshold ? 1 : 0;
        }
        return (double) changed / now.length();
    }

    private LastChosen last(String chooser, Passage passage) {
        Frame frame = passage.frame();
        LastChosen last = table.lastChosen(Partition.of(passage.envelope.source()), frame.streamId(), chooser);
        return last != null && last.generation() == frame.generation()
                ? last
                : new LastChosen(frame.generation(), null, null);
    }

    private void remember(String chooser, Passage passage, @Nullable Long time, @Nullable ByteSlice thumbnail) {
        Frame frame = passage.frame();
        table.keepChosen(
                Partition.of(passage.envelope.source()),
                frame.streamId(),
                chooser,
                new LastChosen(frame.generation(), time, thumbnail));
    }
}
