package io.tensorfeed.recipe;

/** The preprocessing of well-known models. */
public enum Preset {
    /** Ultralytics {@code LetterBox}, RGB, divided by 255. */
    YOLO,
    /** torchvision {@code Resize}, {@code CenterCrop}, {@code ToTensor} and {@code Normalize} on a PIL image. */
    IMAGENET,
    /** Hugging Face's CLIP processor, PIL backend. */
    CLIP,
    /** Hugging Face's SigLIP processor, PIL backend. */
    SIGLIP,
    /** Hugging Face's ViT processor, PIL backend. */
    VIT;

    Recipe.Builder applyTo(Recipe.Builder recipe) {
        return switch (this) {
            case YOLO ->
                recipe.fit(Fit.LETTERBOX)
                        .size(640, 640)
                        .interpolation(Interpolation.OPENCV_LINEAR)
                        .padValue(114);
            case IMAGENET ->
                recipe.fit(Fit.CENTER_CROP)
                        .size(224, 224)
                        .shortSide(256)
                        .cropRounding(CropRounding.HALF_EVEN)
                        .interpolation(Interpolation.PILLOW_BILINEAR)
                        .mean(0.485, 0.456, 0.406)
                        .std(0.229, 0.224, 0.225);
            case CLIP ->
                recipe.fit(Fit.CENTER_CROP)
                        .size(224, 224)
                        .shortSide(224)
                        .cropRounding(CropRounding.FLOOR)
                        .interpolation(Interpolation.PILLOW_BICUBIC)
                        .mean(0.48145466, 0.4578275, 0.40821073)
                        .std(0.26862954, 0.26130258, 0.27577711);
            case SIGLIP ->
                recipe.fit(Fit.STRETCH)
                        .size(224, 224)
                        .interpolation(Interpolation.PILLOW_BICUBIC)
                        .mean(0.5)
                        .std(0.5);
            case VIT ->
                recipe.fit(Fit.STRETCH)
                        .size(224, 224)
                        .interpolation(Interpolation.PILLOW_BILINEAR)
                        .mean(0.5)
                        .std(0.5);
        };
    }
}
