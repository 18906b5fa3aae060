package io.tensorfeed.testing;

import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.SizeRounding;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.GpuSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Valid frames of random pixels in random layouts, and random recipes, all from one seed. */
public final class RandomFrames {
    public static final List<PixelFormat.Raw> RAW_FORMATS = Formats.all().stream()
            .filter(PixelFormat.Raw.class::isInstance)
            .map(PixelFormat.Raw.class::cast)
            .toList();

    private final Random random;

    public RandomFrames(long seed) {
        random = new Random(seed);
    }

    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    public Frame frame(int largest) {
        return frame(oneOf(RAW_FORMATS), largest, between(0, 7));
    }

    /** The orientation is from 0 to 7: four rotations, plain and mirrored. */
    public Frame frame(PixelFormat.Raw format, int largest, int orientation) {
        int least = format.sampling().family() == Family.BAYER ? 3 : 1;
        int width = between(least, random.nextInt(8) == 0 ? 4 : largest);
        int height = between(least, random.nextInt(8) == 0 ? 4 : largest);
        List<Plane> planes = new ArrayList<>();
        int end = 0;
        for (PlaneShape shape : format.sampling().planes()) {
            boolean android = format.name().equals("i420") && !planes.isEmpty() && random.nextBoolean();
            int rowBytes = android ? 2 * shape.rowBytes(width) - 1 : shape.rowBytes(width);
            int pitch = rowBytes + (random.nextBoolean() ? 0 : between(1, 40));
            int start = end + between(0, 9);
            int toLastRow = (shape.rows(height) - 1) * pitch;
            boolean bottomUp = random.nextInt(4) == 0;
            planes.add(
                    new Plane(bottomUp ? start + toLastRow : start, bottomUp ? -pitch : pitch, android ? 2 : 0, null));
            end = start + toLastRow + rowBytes;
        }
        int lead = between(0, 5);
        return view(Frame.builder("camera", 0, format.name(), width, height), width, height, orientation)
                .planes(planes)
                .colorMatrix(oneOf(Arrays.asList(null, "bt601", "bt709", "bt2020")))
                .colorRange(oneOf(Arrays.asList(null, "limited", "full")))
                .data(ByteSlice.of(bytes(lead + end), lead, end))
                .build();
    }

    /** Adds an orientation, perhaps a crop, and regions, of which the first is sure to touch the picture. */
    public Frame.Builder view(Frame.Builder frame, int width, int height, int orientation) {
        if (random.nextBoolean()) {
            int x = between(0, width / 2);
            int y = between(0, height / 2);
            frame.crop(new Rect(
                    Math.min(x, width - 1),
                    Math.min(y, height - 1),
                    between(1, Math.max(1, width - x)),
                    between(1, Math.max(1, height - y))));
        }
        List<Region> regions = new ArrayList<>(List.of(new Region(0, 0, between(1, width), between(1, height), null)));
        for (int more = between(0, 3); more > 0; more--) {
            regions.add(new Region(
                    between(-2, width / 2), between(-2, height / 2), between(1, width), between(1, height), null));
        }
        return frame.rotation(orientation % 4 * 90).mirror(orientation >= 4).regions(regions);
    }

    public Recipe recipe(String name, int largest) {
        return recipe(name, largest, oneOf(List.of(Interpolation.values())));
    }

    public Recipe recipe(String name, int largest, Interpolation interpolation) {
        int width = between(1, largest);
        int height = between(1, largest);
        Channels channels = oneOf(List.of(Channels.values()));
        Fit fit = oneOf(List.of(Fit.values()));
        int longSide = between(1, 2 * largest);
        return Recipe.builder(name)
                .each(random.nextInt(4) == 0 ? Each.REGION : Each.FRAME)
                .fit(fit)
                .size(width, height)
                .shortSide(Math.max(width, height) + between(0, 9))
                .longSide(longSide)
                .multipleOf(oneOf(List.of(0, 0, 14)))
                .sizeRounding(oneOf(List.of(SizeRounding.values())))
                .padTo(random.nextBoolean() ? 0 : longSide + between(0, 3))
                .padToMultipleOf(oneOf(List.of(0, 0, 0, 7)))
                .normalizePadding(random.nextBoolean())
                .align(oneOf(List.of(Align.values())))
                .stride(oneOf(List.of(0, 0, 8)))
                .border(
                        random.nextBoolean()
                                ? Border.NONE
                                : new Border(between(0, 3), between(0, 3), between(0, 3), between(0, 3)))
                .padValue(random.ints(channels.count(), 0, 256).toArray())
                .interpolation(interpolation)
                .channels(channels)
                .divisor(oneOf(List.of(255.0, 1.0, 127.5, 1e-3, 1e7)))
                .mean(random.doubles(channels.count()).toArray())
                .std(random.doubles(channels.count(), 0.1, 2).toArray())
                .dtype(oneOf(List.of(Dtype.values())))
                .layout(oneOf(List.of(TensorLayout.values())))
                .build();
    }

    public GpuSettings gpuSettings() {
        return new GpuSettings(
                1 << between(0, 17),
                between(1, 5),
                between(1, 4),
                GpuSettings.DEFAULT.maxMemoryBytes(),
                between(0, 7) == 0);
    }
}
