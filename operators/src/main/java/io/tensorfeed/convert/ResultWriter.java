package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.finish.Product;
import io.tensorfeed.layout.Utf8;
import io.tensorfeed.layout.View;
import io.tensorfeed.model.Predictions;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Span;
import io.tensorfeed.plan.Target;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Values;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorSummary;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes what became of a frame, as its event and its tensors. */
final class ResultWriter {
    static final ByteSlice NO_DATA = ByteSlice.of(new byte[0]);

    private record Records(List<Tensor> tensors, List<Prediction> predictions, List<TensorSummary> summaries) {}

    private final Limits limits;
    private final Policy policy;
    private final String backend;
    private final @Nullable String device;
    private final Map<String, String> hashes = new HashMap<>();
    private final Map<String, Integer> recipeOrder = new HashMap<>();

    ResultWriter(ConverterSettings settings, Policy policy, Engine engine, Finishers finishers) {
        for (Recipe recipe : settings.recipes()) {
            hashes.put(recipe.name(), finishers.hashOf(recipe));
            recipeOrder.put(recipe.name(), recipeOrder.size());
        }
        this.limits = settings.limits();
        this.policy = policy;
        this.backend = Spelling.of(engine.backend());
        this.device = engine.device();
    }

    FrameResult result(Passage passage) {
        List<Finding> findings = policy.apply(passage);
        if (passage.cause != null) {
            findings.add(0, passage.cause);
        }
        Records records = records(passage);
        boolean accepted = passage.isAccepted();
        passage.timings.put("total", Micros.since(passage.arrivedAt));
        Frame frame = passage.frame;
        // Whatever the frame was rejected for, what is past its limit stays out, so that the event is small.
        boolean hasAttributes = frame != null && Utf8.length(frame.attributes()) <= limits.maxAttributeBytes();
        FrameEvent event = new FrameEvent(
                FrameEvent.KIND_FRAME,
                frame == null ? null : Utf8.prefix(frame.streamId(), limits.maxStreamIdBytes()),
                frame == null ? null : frame.sequence(),
                frame == null ? null : frame.generation(),
                frame == null ? null : passage.captureTime(),
                hasAttributes ? passage.frame().attributes() : Map.of(),
                passage.envelope.source(),
                passage.status,
                findings,
                records.summaries(),
                backend,
                device,
                accepted && passage.decoder != null ? Spelling.of(passage.decoder) : null,
                accepted ? passage.timings : Map.of());
        return new FrameResult(event, records.tensors(), passage.envelope, records.predictions());
    }

    /** Those that the frame has so far. */
    List<Prediction> predictions(Passage passage) {
        return records(passage).predictions();
    }

    /** In the order of their recipes, and then of their regions. */
    private Records records(Passage passage) {
        Records records = new Records(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<PlannedTensor> published = passage.tensors.stream()
                .filter(tensor -> !PlannedTensor.isMergedAway(tensor.target))
                .sorted(Comparator.comparing(tensor ->
                        Objects.requireNonNull(recipeOrder.get(tensor.recipe().name()))))
                .toList();
        for (PlannedTensor planned : published) {
            int index = records.summaries().size();
            if (planned.inference() == null) {
                ByteSlice data = planned.product instanceof Product.Jpeg jpeg ? jpeg.file() : planned.claim.buffer();
                Tensor tensor = tensor(passage, planned.target, planned.task.plan(), index, published.size(), data);
                records.tensors().add(tensor);
                records.summaries().add(tensor.summary());
            } else {
                Prediction prediction = prediction(passage, planned, index, published.size());
                records.predictions().add(prediction);
                records.summaries()
                        .add(prediction.summary(
                                Spelling.of(planned.recipe().values().dtype()),
                                planned.task.plan().shape()));
            }
        }
        return records;
    }

    private Prediction prediction(Passage passage, PlannedTensor planned, int index, int count) {
        Function<PlannedTensor, Prediction> own = each -> Predictions.of(
                tensor(passage, each.target, each.task.plan(), index, count, NO_DATA),
                Objects.requireNonNull(each.inference()));
        DetectionSettings boxes = planned.recipe().output().detections();
        return boxes == null || planned.recipe().each() != Each.TILE
                ? own.apply(planned)
                : Predictions.ofTiles(
                        passage.tensors.stream()
                                .filter(each -> each.recipe().equals(planned.recipe()))
                                .map(own)
                                .toList(),
                        boxes);
    }

    /** A target's record, as number {@code index} of the frame's {@code count}. */
    Tensor tensor(Passage passage, Target target, Plan plan, int index, int count, ByteSlice data) {
        Frame frame = passage.frame();
        View picture = passage.view();
        Recipe recipe = target.recipe();
        Values values = recipe.values();
        Span x = target.geometry().across();
        Span y = target.geometry().down();
        List<String> warnings =
                policy.apply(passage).stream().map(Finding::code).distinct().toList();
        return new Tensor(
                frame.streamId(),
                frame.sequence(),
                frame.generation(),
                passage.captureTime(),
                frame.attributes(),
                passage.envelope.source(),
                index,
                count,
                recipe.name(),
                Objects.requireNonNull(hashes.get(recipe.name())),
                target.region(),
                target.regionId(),
                Spelling.of(values.dtype()),
                Spelling.of(values.layout()),
                plan.shape(),
                Spelling.of(values.channels()),
                values.divisor(),
                values.mean(),
                values.std(),
                picture.width(),
                picture.height(),
                frame.crop(),
                frame.rotation(),
                frame.mirror(),
                x.scale(),
                y.scale(),
                x.offset(target.window().x()),
                y.offset(target.window().y()),
                warnings,
                Spelling.of(recipe.output().encoding()),
                data);
    }
}
