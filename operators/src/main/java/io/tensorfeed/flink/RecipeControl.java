package io.tensorfeed.flink;

import io.tensorfeed.convert.Publisher;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Internal;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.metrics.MetricGroup;

/** Decides which recipes one task runs, from its start to its end. It is called on the task's thread. */
@Internal
public interface RecipeControl extends AutoCloseable {
    /** Travels with the job. */
    interface Opener extends Serializable {
        /**
         * Gives the task its first recipes before it returns.
         *
         * @param saved what every task saved in the checkpoint that is being restored
         */
        RecipeControl open(Task task, List<byte[]> saved) throws Exception;
    }

    /** The task that is controlled. */
    interface Task {
        /** Counts from 0. */
        int index();

        MetricGroup metrics();

        /** See {@link Converter#load}. */
        Finishers load(List<Recipe> recipes);

        /** See {@link Converter#change}; {@code publisher} makes the next from the present one. For the task's thread. */
        Finishers change(Finishers next, UnaryOperator<Publisher> publisher);

        /** See {@link Converter#announce}. For the task's thread. */
        void announce(Finding news, Map<String, String> attributes);

        /** For any thread: runs a step on the task's, between two frames, unless the task is ending. What it throws fails the task. */
        void execute(Runnable step);
    }

    /** What a checkpoint keeps. It may be asked after {@link #close} too. */
    byte[] save();

    /** Waits until every model that the converter does not run is released. */
    @Override
    void close();
}
