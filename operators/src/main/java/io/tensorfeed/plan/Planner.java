package io.tensorfeed.plan;

import io.tensorfeed.layout.View;
import io.tensorfeed.recipe.Recipe;
import java.util.HashMap;
import java.util.Map;

/** Makes the plans of recipes with distinct names, and keeps the recent ones. For one thread. */
public final class Planner {
    private static final long CACHE_BYTES = 16 << 20;

    private record Key(String recipe, int width, int height) {}

    private final Map<String, ValueTable> tables = new HashMap<>();
    private final BoundedCache<Key, Plan> plans = new BoundedCache<>(CACHE_BYTES, Plan::heapBytes);

    public TensorTask task(View picture, Target target) {
        Recipe recipe = target.recipe();
        Plan plan = plans.get(
                new Key(recipe.name(), target.window().width(), target.window().height()),
                () -> new Plan(
                        recipe,
                        tables.computeIfAbsent(recipe.name(), name -> new ValueTable(recipe.values())),
                        target.geometry()));
        return new TensorTask(picture.window(target.window()), plan, false);
    }
}
