package io.tensorfeed.recipe;

/** How half of an odd margin is rounded in a center crop. */
public enum CropRounding {
    /** As torchvision does. */
    HALF_EVEN,
    /** As Hugging Face does. */
    FLOOR
}
