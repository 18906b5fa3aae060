package io.tensorfeed.model;

import io.tensorfeed.model.onnx.NativeTensor;
import io.tensorfeed.model.onnx.OnnxException;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.model.onnx.Port;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Spelling;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A recipe's model, loaded at a place and known to fit the recipe. Thread-safe. */
public final class Model implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Model.class);
    private static final int HASH_DIGITS = 16;

    private final Recipe recipe;
    private final ModelSettings settings;
    private final Place place;
    private final SharedSession session;
    private final Signature signature;
    private final @Nullable BoxReader boxes;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Model(Recipe recipe, ModelSettings settings, Place place, SharedSession session) {
        this.recipe = recipe;
        this.settings = settings;
        this.place = place;
        this.session = session;
        signature = Signature.of(recipe, settings, session.onnx.inputs(), session.onnx.outputs());
        DetectionSettings detections = settings.detections();
        boxes = detections == null
                ? null
                : new BoxReader(detections, Labels.of(detections.labels(), session.onnx.metadata("names")));
    }

    /**
     * Loads the model of a recipe that has one, or shares the session that the process has for it. On a GPU, this and
     * {@link #close} make the device's primary context current on the calling thread.
     *
     * @throws InvalidSettingException if the file is missing or corrupt, or does not fit the recipe
     * @throws io.tensorfeed.engine.BackendUnavailableException if no model can run at that place
     * @throws ModelMemoryException if there is no room for it
     */
    public static Model open(Recipe recipe, Place place) {
        ModelSettings settings = Objects.requireNonNull(recipe.output().model(), "the recipe has no model");
        try {
            SharedSession session = SharedSession.acquire(Path.of(settings.file()), place);
            try {
                Model model = new Model(recipe, settings, place, session);
                model.tryOut();
                return model;
            } catch (RuntimeException e) {
                session.release();
                throw e;
            }
        } catch (InvalidSettingException | InvalidPathException e) {
            throw new InvalidSettingException(
                    "model",
                    "the model " + settings.file() + " of the recipe " + Text.quote(recipe.name()) + " cannot be used: "
                            + e.getMessage());
        }
    }

    /**
     * Checks a recipe's model as {@link #open} does, with no GPU, and returns the hash that the recipe's records carry.
     * For a recipe with no model it loads nothing.
     */
    public static String check(Recipe recipe) {
        if (recipe.output().model() == null) {
            return recipe.hash();
        }
        try (Model model = open(recipe, Place.CPU)) {
            return model.recipeHash();
        }
    }

    /** The recipe's hash, made to cover the model's bytes too. Releases must agree on it. */
    public String recipeHash() {
        return SharedSession.sha256(StandardCharsets.UTF_8.encode(recipe.hash() + " " + session.digest()))
                .substring(0, HASH_DIGITS);
    }

    /** Close its runners first. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            session.release();
        }
    }

    String recipeName() {
        return recipe.name();
    }

    boolean hasFixedBatch() {
        return signature.fixedBatch() != 0;
    }

    /** The most inputs that one run may have. */
    int largestBatch() {
        int fixed = signature.fixedBatch();
        return fixed == 0 ? settings.batch() : Math.min(fixed, settings.batch());
    }

    /** The size to pad a batch of this many inputs to; at most {@code limit}, unless the model's is fixed. */
    int paddedSize(int inputs, int limit) {
        if (hasFixedBatch()) {
            return signature.fixedBatch();
        }
        return place.isGpu() ? Math.min(limit, session.steadyBatch.sizeFor(inputs, System.nanoTime())) : inputs;
    }

    long tensorBytes(List<Integer> shape) {
        return signature.batchOf(1, shape).bytes();
    }

    /** Runs a batch of {@code size} tensors, and returns what came of the first {@code used}. */
    List<Inference> run(long address, List<Integer> shape, int size, int used) {
        return session.onnx.run(
                signature.batchOf(size, shape),
                address,
                signature.fetchedNames(),
                outputs -> IntStream.range(0, used)
                        .mapToObj(index -> read(outputs.stream()
                                .map(output -> itemOf(output, index, size))
                                .toList()))
                        .toList());
    }

    Inference failure(String cause) {
        return new Inference.Failed(Finding.of(FindingCode.MODEL_FAILED, "the model failed on this picture: " + cause)
                .withRecipe(recipe.name(), null));
    }

    /** Files often leave their outputs' sizes open, so the boxes' shape is judged from a run where one succeeds. */
    private void tryOut() {
        Port first = signature.fetched().get(0);
        Port input = signature.batchOf(Math.max(1, signature.fixedBatch()), Signature.tensorShape(recipe, 640, 480));
        try {
            first = session.onnx.tryOut(input, signature.fetchedNames()).get(0);
        } catch (OnnxException e) {
            LOG.warn("The model of the recipe {} fails on zeros: {}", Text.quote(recipe.name()), e.getMessage());
        }
        if (boxes != null) {
            boxes.requireReadable(first, signature.fixedBatch() == 1);
        }
    }

    private static NativeTensor itemOf(NativeTensor output, int index, int size) {
        List<Integer> shape = output.port().shape();
        if (!shape.isEmpty() && shape.get(0) == size) {
            return output.item(index);
        }
        if (size == 1) {
            return output;
        }
        throw new OnnxException("the output " + Text.quote(output.port().name()) + " is "
                + output.port().describe() + " for a batch of " + size);
    }

    private Inference read(List<NativeTensor> outputs) {
        try {
            return new Inference.Done(
                    boxes == null ? List.of() : boxes.read(outputs.get(0)),
                    signature.published().stream()
                            .map(name ->
                                    copy(outputs.get(signature.fetchedNames().indexOf(name))))
                            .toList());
        } catch (BoxReader.UnreadableBoxesException e) {
            return failure(String.valueOf(e.getMessage()));
        }
    }

    private static ModelOutput copy(NativeTensor output) {
        byte[] data = new byte[output.data().capacity()];
        output.data().get(0, data);
        Port port = output.port();
        return new ModelOutput(port.name(), Spelling.of(port.type()), port.shape(), ByteSlice.of(data));
    }
}
