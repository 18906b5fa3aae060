package io.tensorfeed.job.config;

import io.tensorfeed.job.config.ImageProcessor.Steps;
import io.tensorfeed.job.config.ProcessorSize.Exact;
import io.tensorfeed.job.config.ProcessorSize.Longest;
import io.tensorfeed.job.config.ProcessorSize.Shortest;
import io.tensorfeed.job.config.ProcessorSize.Within;
import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.CropRounding;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.SizeRounding;
import io.tensorfeed.recipe.Sizing;
import org.jspecify.annotations.Nullable;

/** Gives a recipe the fit and the padding that match how a Hugging Face processor resizes, crops and pads. */
final class ProcessorGeometry {
    private static final int DEFAULT_CROP = 224;
    private static final int DETR_MAX_SIZE = 1333;
    private static final int SAM_PAD_SIZE = 1024;
    private static final double CONVNEXT_CROP_PCT = 0.875;

    /** From this size up, ConvNeXt stretches to a square and ignores {@code crop_pct}. */
    private static final int CONVNEXT_STRETCHES = 384;

    private final ProcessorFile file;
    private final ImageProcessor processor;
    private final Section overrides;
    private final Recipe.Builder recipe;

    ProcessorGeometry(ProcessorFile file, ImageProcessor processor, Section overrides, Recipe.Builder recipe) {
        this.file = file;
        this.processor = processor;
        this.overrides = overrides;
        this.recipe = recipe;
    }

    void apply() throws ConfigException {
        boolean crops = file.flag("do_center_crop", processor.steps == Steps.CROP);
        if (crops && processor.steps != Steps.CROP && processor.steps != Steps.RESIZE) {
            refuseFit("do_center_crop for " + processor.className());
            crops = false;
        }
        // A processor that can pad does so with zeros, after normalising. Padding that the recipe adds follows it.
        recipe.normalizePadding(!processor.steps.keys.contains("do_pad"));
        Exact padSize = padSize();
        if (processor.steps == Steps.DPT && file.flag("do_pad", false) && file.has("size_divisor")) {
            recipe.padToMultipleOf(side("size_divisor", 1));
        }
        if (!file.flag("do_resize", true)) {
            recipe.fit(Fit.NONE);
            if (crops || padSize != null) {
                refuseFit((crops ? "do_center_crop" : "a pad_size") + " without do_resize");
            }
        } else if (crops) {
            resizeAndCrop(size(), cropSize());
        } else if (processor.steps == Steps.CONVNEXT) {
            resizeAsConvNext(size());
        } else if (processor.steps == Steps.DPT) {
            resizeAsDpt(size());
        } else {
            resizeAndPad(size(), padSize);
        }
    }

    private ProcessorSize size() throws ConfigException {
        if (!file.has("size")) {
            return processor.size;
        }
        if (processor == ImageProcessor.DETR && file.get("size").isValueNode()) {
            return new Shortest(side("size", 0), side("max_size", DETR_MAX_SIZE));
        }
        return ProcessorSize.read(file, "size", file.flag("default_to_square", processor.numberIsSquare()));
    }

    private Exact cropSize() throws ConfigException {
        if (!file.has("crop_size") && processor.steps == Steps.CROP) {
            return new Exact(DEFAULT_CROP, DEFAULT_CROP);
        }
        return exact("crop_size", "do_center_crop");
    }

    /** Null where nothing is padded. With no {@code pad_size}, DETR pads only up to the largest image of a batch. */
    private @Nullable Exact padSize() throws ConfigException {
        boolean usually = processor == ImageProcessor.SAM
                || (processor == ImageProcessor.DETR && file.flag("pad_and_return_pixel_mask", true));
        if ((processor.steps != Steps.DETR && processor.steps != Steps.SAM) || !file.flag("do_pad", usually)) {
            return null;
        }
        if (file.has("pad_size")) {
            return exact("pad_size", "do_pad");
        }
        return processor == ImageProcessor.SAM ? new Exact(SAM_PAD_SIZE, SAM_PAD_SIZE) : null;
    }

    private Exact exact(String key, String step) throws ConfigException {
        if (file.has(key) && ProcessorSize.read(file, key, true) instanceof Exact exact) {
            return exact;
        }
        throw file.refuse(step + " needs a " + key + " that is a number, or a height and width");
    }

    private void resizeAndCrop(ProcessorSize size, Exact crop) throws ConfigException {
        recipe.size(crop.width(), crop.height());
        if (size instanceof Shortest shortest && shortest.longest() == 0) {
            recipe.fit(Fit.CENTER_CROP).shortSide(shortest.edge()).cropRounding(CropRounding.FLOOR);
            if (Math.max(crop.width(), crop.height()) > shortest.edge() && !overrides.has("shortSide")) {
                refuseFit("a crop_size larger than size, which pads");
            }
        } else if (!size.equals(crop)) {
            refuseFit("do_center_crop to a crop_size after a size that is "
                    + (size instanceof Exact ? "a height and width" : "a longest_edge or a max_height and max_width"));
        }
    }

    private void resizeAndPad(ProcessorSize size, @Nullable Exact padSize) throws ConfigException {
        if ((size instanceof Longest) != (processor == ImageProcessor.SAM)) {
            throw file.refuse(processor.className() + (size instanceof Longest ? " takes no" : " needs a")
                    + " size that is a longest_edge alone");
        }
        if (size instanceof Exact exact) {
            recipe.fit(Fit.STRETCH).size(exact.width(), exact.height());
            padFrom(exact.width(), exact.height(), padSize);
        } else if (size instanceof Within within) {
            letterbox(within.width(), within.height(), SizeRounding.FLOOR, padSize);
        } else if (size instanceof Longest longest) {
            letterbox(longest.edge(), longest.edge(), SizeRounding.HALF_UP, padSize);
        } else if (size instanceof Shortest shortest) {
            recipe.fit(Fit.SHORT_SIDE).shortSide(shortest.edge()).longSide(shortest.longest());
            // These count only where the recipe chooses another fit.
            recipe.size(shortest.edge(), shortest.edge()).cropRounding(CropRounding.FLOOR);
            if (padSize != null) {
                int square = Math.min(padSize.width(), padSize.height());
                if (shortest.longest() == 0 || shortest.longest() > square) {
                    refuseFit("a pad_size with a side below longest_edge, which not every picture fits in");
                } else {
                    recipe.padTo(square);
                    padFrom(square, square, padSize);
                }
            }
        }
    }

    private void letterbox(int width, int height, SizeRounding rounding, @Nullable Exact padSize)
            throws ConfigException {
        // A stride of 1 leaves no padding.
        recipe.fit(Fit.LETTERBOX).size(width, height).sizeRounding(rounding).stride(padSize == null ? 1 : 0);
        recipe.align(Align.TOP_LEFT);
        padFrom(width, height, padSize);
    }

    /** Pads the right and the bottom of a fit of this size. */
    private void padFrom(int width, int height, @Nullable Exact padSize) throws ConfigException {
        if (padSize == null) {
            return;
        }
        if (padSize.width() < width || padSize.height() < height) {
            refuseFit("a pad_size smaller than size");
        } else {
            recipe.border(new Border(0, 0, padSize.width() - width, padSize.height() - height));
        }
    }

    private void resizeAsConvNext(ProcessorSize size) throws ConfigException {
        if (!(size instanceof Shortest shortest)) {
            throw file.refuse(processor.className() + " needs a size that is a shortest_edge");
        }
        int side = shortest.edge();
        if (side >= CONVNEXT_STRETCHES) {
            recipe.fit(Fit.STRETCH).size(side, side);
            return;
        }
        double kept = file.has("crop_pct") ? file.number("crop_pct", file.get("crop_pct")) : CONVNEXT_CROP_PCT;
        if (!(kept > 0 && kept <= 1 && side / kept <= Sizing.MAX_SIDE)) {
            throw file.refuse("cannot reproduce a crop_pct of " + kept + "; it is the fraction of the shorter side"
                    + " that is kept, such as " + CONVNEXT_CROP_PCT);
        }
        resizeAndCrop(new Shortest((int) (side / kept), 0), new Exact(side, side));
    }

    private void resizeAsDpt(ProcessorSize size) throws ConfigException {
        if (!(size instanceof Exact exact)) {
            throw file.refuse(processor.className() + " needs a size that is a height and width");
        }
        int multiple = side("ensure_multiple_of", 1);
        if (file.flag("keep_aspect_ratio", false)) {
            recipe.fit(Fit.LEAST_CHANGE).size(exact.width(), exact.height()).multipleOf(multiple);
        } else {
            recipe.fit(Fit.STRETCH).size(nearest(exact.width(), multiple), nearest(exact.height(), multiple));
        }
    }

    /** Halfway between two multiples, DPT goes by its rounding errors, which differ from picture to picture. */
    private int nearest(int side, int multiple) throws ConfigException {
        if (side % multiple * 2 == multiple) {
            refuseFit("a size of " + side + ", which lies halfway between two multiples of ensure_multiple_of");
        }
        return Math.max(1, Math.round((float) side / multiple)) * multiple;
    }

    private int side(String key, int absent) throws ConfigException {
        return file.has(key) ? ProcessorSize.side(file, key, file.get(key)) : absent;
    }

    /** Returns only if the recipe has a fit of its own. */
    private void refuseFit(String what) throws ConfigException {
        if (!overrides.has("fit")) {
            throw file.refuse("cannot reproduce " + what + "; set fit in the recipe to choose another geometry");
        }
    }
}
