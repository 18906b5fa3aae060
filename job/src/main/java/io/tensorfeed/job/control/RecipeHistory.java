package io.tensorfeed.job.control;

import io.tensorfeed.job.config.ConfigException;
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

    /** The version with this number for the same job as another: the starting recipes, if the topic has lost it. */
    public RecipeVersion find(long number, RecipeVersion other) {
        RecipeVersion found = versions.get(number);
        return found != null && (number > 0 || Objects.equals(found.start(), other.start()))
                ? found.withStart(other.start())
                : new RecipeVersion(
                        RecipeVersion.FORMAT,
                        job,
                        0,
                        0,
                        Objects.requireNonNullElse(other.start(), ""),
                        Map.of(),
                        other.start());
    }

    /** What a rollback from this version returns to. */
    public RecipeVersion before(RecipeVersion version) {
        return find(version.previous(), version);
    }

    /** These recipes as a new version, whose rollback returns to {@code running}. */
    public RecipeVersion next(String recipes, Map<String, String> hashes, @Nullable RecipeVersion running) {
        return new RecipeVersion(
                RecipeVersion.FORMAT,
                job,
                versions.isEmpty() ? 1 : versions.lastKey() + 1,
                running == null ? 0 : running.number(),
                recipes,
                hashes,
                newest == null ? null : newest.start());
    }
}
