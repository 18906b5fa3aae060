package io.tensorfeed.schemas;

/** The codes that this release reports. Errors are listed in the order in which they are tested. */
public enum FindingCode {
    UNREADABLE_RECORD(Finding.ERROR),
    UNKNOWN_FORMAT(Finding.ERROR),
    BAD_METADATA(Finding.ERROR),
    BAD_DIMENSIONS(Finding.ERROR),
    TOO_LARGE(Finding.ERROR),
    PLANE_COUNT(Finding.ERROR),
    BATCH_INDEX(Finding.ERROR),
    PITCH_TOO_SMALL(Finding.ERROR),
    PLANE_OUT_OF_BOUNDS(Finding.ERROR),
    PLANES_OVERLAP(Finding.ERROR),
    AMBIGUOUS_LAYOUT(Finding.ERROR),
    CROP_OUT_OF_BOUNDS(Finding.ERROR),
    CHECKSUM_MISMATCH(Finding.ERROR),
    CORRUPT_IMAGE(Finding.ERROR),
    CORRUPT_VIDEO(Finding.ERROR),
    DECODER_UNAVAILABLE(Finding.ERROR),
    AWAITING_KEYFRAME(Finding.ERROR),
    INCOMPLETE_FRAME(Finding.ERROR),
    AUDIT_MISMATCH(Finding.ERROR),
    MODEL_FAILED(Finding.ERROR),
    QUARANTINED(Finding.ERROR),
    TOO_OLD(Finding.ERROR),
    PITCH_SUSPECT(Finding.WARNING),
    CHROMA_OFFSET_SUSPECT(Finding.WARNING),
    FORMAT_SUSPECT(Finding.WARNING),
    SEQUENCE_GAP(Finding.WARNING),
    SEQUENCE_REPEAT(Finding.WARNING),
    LAYOUT_CHANGED(Finding.WARNING),
    STALE_GENERATION(Finding.WARNING),
    BLANK(Finding.WARNING),
    FROZEN(Finding.WARNING),
    COLOR_ASSUMED(Finding.WARNING),
    REGION_CLIPPED(Finding.WARNING),
    NO_RECIPE(Finding.WARNING),
    KEY_MISMATCH(Finding.WARNING),
    STREAM_SILENT(Finding.WARNING),
    PICTURE_DAMAGED(Finding.WARNING),
    CAMERA_DOWN(Finding.WARNING),
    CAMERA_UP(Finding.WARNING),
    DARK(Finding.WARNING),
    OUT_OF_FOCUS(Finding.WARNING),
    FROZEN_SCENE(Finding.WARNING),
    RATE_LOW(Finding.WARNING),
    STREAM_RECOVERED(Finding.WARNING),
    RECIPES_APPLIED(Finding.WARNING),
    RECIPES_REFUSED(Finding.WARNING),
    IMAGE_IRREGULAR(Finding.WARNING),
    ORIENTATION_IGNORED(Finding.WARNING);

    private final String severity;

    FindingCode(String severity) {
        this.severity = severity;
    }

    public String severity() {
        return severity;
    }
}
