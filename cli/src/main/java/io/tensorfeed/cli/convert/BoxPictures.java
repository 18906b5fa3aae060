package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.images.BoxPainter;
import io.tensorfeed.cli.images.Images;
import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.convert.Ticket;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.awt.image.BufferedImage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Draws the detectors' boxes on the pictures that they looked at. The pictures come from a converter of its own, so
 * that drawing changes nothing in the user's results.
 */
final class BoxPictures implements AutoCloseable {
    private static final Recipe WHOLE_PICTURE = Recipe.builder("picture")
            .fit(Fit.NONE)
            .dtype(Dtype.UINT8)
            .layout(TensorLayout.HWC)
            .build();

    /** Takes a finished picture, and its frame's number. */
    interface Sink {
        void write(long number, String streamId, byte[] jpeg);
    }

    private record Found(long number, List<Prediction> predictions) {}

    private final Set<String> detectors;
    private final Sink sink;
    private final Converter converter;

    /** By the frame's place in the input, whichever of its two results came first. */
    private final Map<Long, Found> boxes = new HashMap<>();

    private final Map<Long, List<Tensor>> pictures = new HashMap<>();

    BoxPictures(ConverterSettings settings, Sink sink) {
        this.sink = sink;
        detectors = detectors(settings);
        converter = Converter.publishingTo(
                Publisher.to(TensorBuffers.fresh(), (ticket, result) -> {
                    pictures.put(ticket.number(), result.tensors());
                    draw(ticket.number());
                }),
                new ConverterSettings(
                        List.of(WHOLE_PICTURE),
                        Backend.CPU,
                        settings.limits(),
                        settings.gpu(),
                        settings.checks(),
                        settings.video()),
                Slot.named("draw"));
    }

    /** The names of the recipes that find boxes. */
    static Set<String> detectors(ConverterSettings settings) {
        return settings.recipes().stream()
                .filter(recipe -> recipe.output().model() != null
                        && recipe.output().model().detections() != null)
                .map(Recipe::name)
                .collect(Collectors.toSet());
    }

    /** Takes each input that the user's converter does, with the same ticket. */
    void accept(FrameInput input, Ticket ticket) {
        converter.accept(input, ticket);
    }

    /** Takes each result of the user's converter. */
    void add(Ticket ticket, long number, FrameResult result) {
        boxes.put(
                ticket.number(),
                new Found(
                        number,
                        result.predictions().stream()
                                .filter(prediction -> detectors.contains(prediction.recipe()))
                                .toList()));
        draw(ticket.number());
    }

    private void draw(long place) {
        if (!boxes.containsKey(place) || !pictures.containsKey(place)) {
            return;
        }
        Found found = boxes.remove(place);
        List<Tensor> picture = pictures.remove(place);
        if (!found.predictions().isEmpty() && !picture.isEmpty()) {
            BufferedImage image = new TensorPixels(picture.get(0)).image();
            BoxPainter painter = new BoxPainter(image, 1);
            found.predictions().forEach(prediction -> painter.draw(prediction.detections()));
            sink.write(found.number(), picture.get(0).streamId(), Images.encode(image, "jpeg"));
        }
    }

    void drain() {
        converter.drain();
    }

    @Override
    public void close() {
        converter.close();
    }
}
