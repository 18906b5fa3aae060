package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Region;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Compares what the model found with where the ball was drawn. */
final class BoxCheck {
    /** How far an edge may be off, in pixels of the model's input. */
    private static final double SLACK = 3;

    private BoxCheck() {}

    /** What is wrong with the prediction, if anything. */
    static Optional<String> problem(Scene scene, Prediction prediction) {
        List<Detection> found = prediction.detections();
        if (found.size() != 1 || !"ball".equals(found.get(0).label())) {
            return Optional.of("the model found " + found + ", not one ball");
        }
        Detection box = found.get(0);
        Region ball = scene.ball();
        boolean close = DoubleStream.of(
                        box.x() - ball.x(),
                        box.y() - ball.y(),
                        box.x() + box.width() - ball.x() - ball.width(),
                        box.y() + box.height() - ball.y() - ball.height())
                .allMatch(error -> Math.abs(error) * prediction.scaleX() <= SLACK);
        return close ? Optional.empty() : Optional.of("the model found " + box + ", but the ball is at " + ball);
    }
}
