package io.tensorfeed.job.control;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the control topic has said about one job. For one thread. */
public final class RecipeHistory {
    private final String job;
    private final NavigableMap<Long, RecipeVersion> versions = new TreeMap<>();
    private @Nullable RecipeVersion newest;
    private @Nullable String unreadable;

    RecipeHistory(String job) {
        this.job = job;
    }

    /** Takes the topic's next record, and returns whether it may be this job's. */
    boolean add(long offset, byte[] value) {
        try {
            RecipeVersion version = RecipeVersion.decode(value);
            if (!version.job().equals(job)) {
                return false;
            }
            versions.put(version.number(), version);
            newest = version;
            unreadable = null;
        } catch (ConfigException e) {
            unreadable = "the control topic's record at offset " + offset + " is ignored: " + e.getMessage();
        }
        return true;
    }

    /** The version that was published last. */
    public @Nullable RecipeVersion newest() {
        return newest;
    }

    /** What is wrong with a record that came after the {@link #newest} version. */
    @Nullable
    String unreadable() {
        return unreadable;
    }

    public @Nullable RecipeVersion find(long number) {
        return versions.get(number);
    }

    /** What a rollback from this version returns to: the starting recipes, if the topic has lost the one before. */
    public RecipeVersion before(RecipeVersion version) {
        RecipeVersion earlier = versions.get(version.previous());
        return earlier != null && (earlier.number() > 0 || Objects.equals(earlier.start(), version.start()))
                ? earlier.withStart(version.start())
                : version.sibling(0, 0, Objects.requireNonNullElse(version.start(), ""), Map.of());
    }

    /** The configuration's recipes as a new version, whose rollback returns to {@code running}. */
    public RecipeVersion next(JobConfig config, Map<String, String> hashes, @Nullable RecipeVersion running) {
        RecipeVersion own = RecipeVersion.starting(config, hashes);
        return own.withStart(newest == null ? null : newest.start())
                .sibling(
                        versions.isEmpty() ? 1 : versions.lastKey() + 1,
                        running == null ? 0 : running.number(),
                        own.recipes(),
                        hashes);
    }
}
