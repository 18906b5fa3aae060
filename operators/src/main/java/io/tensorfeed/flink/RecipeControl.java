package io.tensorfeed.flink;

import io.tensorfeed.schemas.Internal;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
        RecipeControl open(ControlledTask task, List<byte[]> saved) throws Exception;
    }

    /** The number of the version that runs; 0 for the starting recipes. */
    long version();

    /** Why the newest version does not run; null if it does. */
    @Nullable
    String problem();

    /** What a checkpoint keeps. It may be asked after {@link #close} too. */
    byte[] save();

    /** Waits until every model that the converter does not run is released. */
    @Override
    void close();
}
