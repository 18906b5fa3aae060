package io.tensorfeed.finish;

import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.image.HostJpegEncoder;
import io.tensorfeed.model.HostBatchBuffer;
import io.tensorfeed.model.Model;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.model.ModelRunner;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The models and JPEG encoding of one converter's recipes. For one thread at a time. */
public final class Finishers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Finishers.class);

    private record Loaded(Model model, ModelRunner runner, boolean onDevice) {}

    private final List<Recipe> recipes;
    private final Map<String, Loaded> models = new HashMap<>();
    private final @Nullable FinishingDevice device;

    /**
     * Loads the recipes' models.
     *
     * @param device null where tensors are made on the host
     * @param mayUseCpu whether a model runs on the CPU, with a warning, if it cannot on the device
     * @throws InvalidSettingException if a model is missing or corrupt, or does not fit its recipe
     */
    public Finishers(List<Recipe> recipes, @Nullable FinishingDevice device, boolean mayUseCpu) {
        this.recipes = List.copyOf(recipes);
        this.device = device;
        try {
            for (Recipe recipe : recipes) {
                if (recipe.output().model() != null) {
                    models.put(recipe.name(), load(recipe, mayUseCpu));
                }
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Whether the recipe publishes something other than its tensors as they are. */
    public static boolean isNeededBy(Recipe recipe) {
        return recipe.output().model() != null || recipe.output().encoding() == Encoding.JPEG;
    }

    /** Whether the recipe's tensors are to stay on the device. */
    public boolean isOnDevice(Recipe recipe) {
        Loaded loaded = models.get(recipe.name());
        return loaded != null ? loaded.onDevice() : device != null && isNeededBy(recipe);
    }

    public List<Recipe> recipes() {
        return recipes;
    }

    /** Each recipe's {@link #hashOf hash} by its name, in the recipes' order. */
    public Map<String, String> hashes() {
        Map<String, String> hashes = new LinkedHashMap<>();
        recipes.forEach(recipe -> hashes.put(recipe.name(), hashOf(recipe)));
        return hashes;
    }

    /** The hash that the recipe's records carry, which covers its model's bytes. */
    public String hashOf(Recipe recipe) {
        Loaded loaded = models.get(recipe.name());
        return loaded == null ? recipe.hash() : loaded.model().recipeHash();
    }

    /** The tensor must stay as it is until the future is complete. That fails only where the tensor is not to blame. */
    public CompletableFuture<Product> start(Recipe recipe, ModelInput tensor) {
        Loaded loaded = models.get(recipe.name());
        if (loaded != null) {
            return loaded.runner().submit(tensor).thenApply(Product.Inferred::new);
        }
        int quality = recipe.output().quality();
        return tensor instanceof ModelInput.OnHost host
                ? CompletableFuture.completedFuture(
                        new Product.Jpeg(HostJpegEncoder.encode(host.data(), host.shape(), quality)))
                : Objects.requireNonNull(device)
                        .encodeJpeg((ModelInput.OnDevice) tensor, quality)
                        .thenApply(Product.Jpeg::new);
    }

    /** Whether a model on the CPU has all the work that it can use. */
    public boolean isBehind() {
        for (Loaded loaded : models.values()) {
            if (!loaded.onDevice() && loaded.runner().isBehind()) {
                return true;
            }
        }
        return false;
    }

    /** Waits for the runs in hand. */
    @Override
    public void close() {
        models.values().forEach(loaded -> loaded.runner().close());
        models.values().forEach(loaded -> loaded.model().close());
        models.clear();
    }

    private Loaded load(Recipe recipe, boolean mayUseCpu) {
        if (device != null) {
            try {
                Model model = Model.open(recipe, device.place());
                return new Loaded(model, ModelRunner.start(model, device.batchBuffer()), true);
            } catch (BackendUnavailableException e) {
                if (!mayUseCpu) {
                    throw e;
                }
                LOG.warn("The model of the recipe {} runs on the CPU: {}", Text.quote(recipe.name()), e.getMessage());
            }
        }
        Model model = Model.open(recipe, Place.CPU);
        return new Loaded(model, ModelRunner.start(model, new HostBatchBuffer()), false);
    }
}
