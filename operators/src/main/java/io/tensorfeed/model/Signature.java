package io.tensorfeed.model;

import io.tensorfeed.model.onnx.ElementType;
import io.tensorfeed.model.onnx.Port;
import io.tensorfeed.plan.Geometry;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a recipe calls a model, once the two are known to fit.
 *
 * @param fetched the outputs that a run asks for; a detector's boxes are the first
 * @param published the names of those that go into a prediction
 * @param fixedBatch the only batch size that works, or 0 if any does
 */
record Signature(Port input, List<Port> fetched, List<String> published, int fixedBatch) {
    /** Throws {@link InvalidSettingException} if the model does not fit. */
    static Signature of(Recipe recipe, ModelSettings settings, List<Port> inputs, List<Port> outputs) {
        if (inputs.size() != 1) {
            throw misfit("it must have one input, and has " + inputs.size() + ": " + names(inputs));
        }
        if (outputs.isEmpty()) {
            throw misfit("it has no output");
        }
        Port input = inputs.get(0);
        requireTakes(input, recipe);
        DetectionSettings boxes = settings.detections();
        List<String> published = settings.outputs().isEmpty() && boxes == null
                ? outputs.stream().map(Port::name).toList()
                : settings.outputs();
        List<Port> fetched = Stream.concat(
                        outputs.stream().limit(boxes == null ? 0 : 1),
                        published.stream().map(name -> find(outputs, name)))
                .distinct()
                .toList();
        return new Signature(input, fetched, published, fixedBatch(input, fetched));
    }

    List<String> fetchedNames() {
        return fetched.stream().map(Port::name).toList();
    }

    /** The input for a batch of tensors of this shape. */
    Port batchOf(int count, List<Integer> shape) {
        return new Port(
                input.name(),
                input.type(),
                Stream.concat(Stream.of(count), shape.stream()).toList());
    }

    /** The shape of the tensor that the recipe makes of a picture. */
    static List<Integer> tensorShape(Recipe recipe, int width, int height) {
        Geometry geometry = Geometry.of(recipe.sizing(), width, height);
        int across = geometry.across().total();
        int down = geometry.down().total();
        int channels = recipe.values().channels().count();
        return recipe.values().layout() == TensorLayout.CHW
                ? List.of(channels, down, across)
                : List.of(down, across, channels);
    }

    private static void requireTakes(Port input, Recipe recipe) {
        // A size that is the same for a wide picture and for a tall one does not depend on the picture.
        List<Integer> wide = tensorShape(recipe, 2000, 100);
        List<Integer> tall = tensorShape(recipe, 100, 2000);
        Port made = new Port(
                input.name(),
                ElementType.valueOf(recipe.values().dtype().name()),
                IntStream.range(0, 3)
                        .mapToObj(axis -> wide.get(axis).equals(tall.get(axis)) ? wide.get(axis) : Port.ANY)
                        .toList());
        List<Integer> taken = input.shape();
        boolean fits = taken.isEmpty()
                || (taken.size() == 4
                        && IntStream.range(0, 3)
                                .allMatch(axis -> taken.get(axis + 1) == Port.ANY
                                        || taken.get(axis + 1)
                                                .equals(made.shape().get(axis))));
        if (!fits || input.type() != made.type()) {
            throw misfit("its input " + Text.quote(input.name()) + " takes " + input.describe()
                    + ", with the batch first, but the recipe makes " + made.describe()
                    + (made.shape().contains(Port.ANY)
                            ? ", whose size depends on the picture; give the recipe a fixed size, without a stride"
                            : "; change the recipe's width, height, channels, layout or dtype"));
        }
    }

    private static Port find(List<Port> outputs, String name) {
        Port found = outputs.stream()
                .filter(output -> output.name().equals(name))
                .findFirst()
                .orElseThrow(() -> misfit("it has no output " + Text.quote(name) + ", only " + names(outputs)));
        if (found.type() == ElementType.OTHER) {
            throw misfit("its output " + Text.quote(name) + " is not a tensor of numbers; list the others in outputs");
        }
        return found;
    }

    /** An output that does not grow with the batch cannot be shared out, so such a model takes one input at a time. */
    private static int fixedBatch(Port input, List<Port> outputs) {
        int batch = firstSize(input);
        if (batch < 1) {
            return outputs.stream()
                            .allMatch(output -> firstSize(output) == Port.ANY
                                    && !output.shape().isEmpty())
                    ? 0
                    : 1;
        }
        for (Port output : outputs) {
            if (batch > 1 && firstSize(output) != Port.ANY && firstSize(output) != batch) {
                throw misfit("it takes batches of " + batch + ", but its output " + Text.quote(output.name()) + " is "
                        + output.describe() + ", which does not start with the batch");
            }
        }
        return batch;
    }

    private static int firstSize(Port port) {
        return port.shape().isEmpty() ? Port.ANY : port.shape().get(0);
    }

    private static String names(List<Port> ports) {
        return ports.stream().map(port -> Text.quote(port.name())).collect(Collectors.joining(", "));
    }

    static InvalidSettingException misfit(String cause) {
        return new InvalidSettingException("model", cause);
    }
}
