package io.tensorfeed.model;

import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The geometry of boxes. */
public final class Detections {
    static final Comparator<Detection> BEST_FIRST =
            Comparator.comparingDouble(Detection::score).reversed();

    private Detections() {}

    /** Takes boxes from a tensor's pixels to its picture's, and cuts them to it. One with nothing left is dropped. */
    public static List<Detection> inPicture(List<Detection> boxes, Tensor tensor) {
        List<Detection> mapped = new ArrayList<>();
        for (Detection box : boxes) {
            float left = across(box.x(), tensor);
            float top = down(box.y(), tensor);
            float right = across((double) box.x() + box.width(), tensor);
            float bottom = down((double) box.y() + box.height(), tensor);
            if (right > left && bottom > top) {
                mapped.add(new Detection(
                        left, top, length(left, right), length(top, bottom), box.score(), box.classId(), box.label()));
            }
        }
        return mapped;
    }

    /** The smallest rectangle of whole pixels that holds a box. */
    public static Region region(Detection box) {
        int left = (int) Math.floor(box.x());
        int top = (int) Math.floor(box.y());
        int right = (int) Math.ceil(box.x() + box.width());
        int bottom = (int) Math.ceil(box.y() + box.height());
        return new Region(left, top, Math.max(1, right - left), Math.max(1, bottom - top), null);
    }

    /** The best boxes, best first, but for those that overlap a better one of their class too much. */
    static List<Detection> suppress(List<Detection> boxes, DetectionSettings settings) {
        List<Detection> kept = new ArrayList<>();
        for (Detection box : boxes.stream().sorted(BEST_FIRST).toList()) {
            if (kept.size() == settings.maxDetections()) {
                break;
            }
            if (kept.stream()
                    .noneMatch(better -> better.classId() == box.classId() && iou(better, box) > settings.iou())) {
                kept.add(box);
            }
        }
        return kept;
    }

    private static double iou(Detection a, Detection b) {
        double shared = overlap(a.x(), a.width(), b.x(), b.width()) * overlap(a.y(), a.height(), b.y(), b.height());
        return shared == 0 ? 0 : shared / ((double) a.width() * a.height() + (double) b.width() * b.height() - shared);
    }

    private static double overlap(double start, double length, double otherStart, double otherLength) {
        return Math.max(0, Math.min(start + length, otherStart + otherLength) - Math.max(start, otherStart));
    }

    private static float across(double x, Tensor tensor) {
        return (float) Math.max(0, Math.min(tensor.pictureWidth(), (x - tensor.offsetX()) / tensor.scaleX()));
    }

    private static float down(double y, Tensor tensor) {
        return (float) Math.max(0, Math.min(tensor.pictureHeight(), (y - tensor.offsetY()) / tensor.scaleY()));
    }

    /** Rounded down, so that adding it to the start never passes the end, which may be the picture's edge. */
    private static float length(float start, float end) {
        float length = end - start;
        return (double) start + length > end ? Math.nextDown(length) : length;
    }
}
