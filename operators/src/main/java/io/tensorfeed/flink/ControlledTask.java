package io.tensorfeed.flink;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Internal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.metrics.MetricGroup;

/** A task of the operator, as its {@link RecipeControl} sees it. */
@Internal
public final class ControlledTask {
    private final int index;
    private final MetricGroup metrics;
    private final Converter converter;
    private final Consumer<UnaryOperator<Publisher>> publishers;
    private final Executor mailbox;

    ControlledTask(
            int index,
            MetricGroup metrics,
            Converter converter,
            Consumer<UnaryOperator<Publisher>> publishers,
            Executor mailbox) {
        this.index = index;
        this.metrics = metrics;
        this.converter = converter;
        this.publishers = publishers;
        this.mailbox = mailbox;
    }

    /** Counts from 0. */
    public int index() {
        return index;
    }

    public MetricGroup metrics() {
        return metrics;
    }

    /** See {@link Converter#load}. */
    public Finishers load(List<Recipe> recipes) {
        return converter.load(recipes);
    }

    /** See {@link Converter#change}; {@code publisher} makes the next from the present one. For the task's thread. */
    public Finishers change(Finishers next, UnaryOperator<Publisher> publisher) {
        Finishers old = converter.change(next);
        publishers.accept(publisher);
        return old;
    }

    /** See {@link Converter#announce}. For the task's thread. */
    public void announce(Finding news, Map<String, String> attributes) {
        converter.announce(news, attributes);
    }

    /** For any thread. Runs a step between two frames, unless the task is ending. What it throws fails the task. */
    public void execute(Runnable step) {
        mailbox.execute(step);
    }
}
