package io.tensorfeed.job.control;

import io.tensorfeed.finish.Finishers;
import io.tensorfeed.flink.ControlledTask;
import io.tensorfeed.flink.RecipeControl;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one slot on the newest version that it can load. Each slot reads the control topic for itself, on a thread of
 * its own, which also loads and releases the models. The task only finishes the frames in hand, and changes over.
 */
public final class RecipeFollower implements RecipeControl {
    private static final Logger LOG = LoggerFactory.getLogger(RecipeFollower.class);
    private static final Duration POLL = Duration.ofMinutes(1);
    private static final int LONGEST_MESSAGE = 1000;
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final ControlledTask task;
    private final VersionLoader loader;
    private final ControlTopic topic;
    private final Thread thread = new Thread(this::follow, "tensorfeed-recipes");

    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    private volatile RecipeVersion running;
    private volatile @Nullable String problem;
    private volatile boolean closed;

    /** Whether the topic has been read to its end, and acted on, since the last failure. */
    private boolean upToDate;

    private RecipeFollower(JobConfig config, ControlledTask task, OutputCheck outputs) throws ConfigException {

        this.task = task;
        loader = new VersionLoader(config, task, outputs);
        running = RecipeVersion.starting(config, Map.of());
        topic = new ControlTopic(config, null);
    }

    public static Opener opener(JobConfig config, OutputCheck outputs) {
        return (task, saved) -> {
            RecipeFollower follower = new RecipeFollower(config, task, outputs);
            try {
                follower.start(saved);
            } catch (IOException | RuntimeException | Error e) {
                follower.topic.close();
                throw e;
            }
            return follower;
        };
    }

    @Override
    public long version() {
        return running.number();
    }

    @Override
    public @Nullable String problem() {
        return problem;
    }

    @Override
    public byte[] save() {
        return loader.asOurs(running).encode();
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        // Unlike the thread's own, this join outlasts an interrupt: the engine must not close under a model.
        ended.join();
    }

    /** On the task's thread, so that no frame comes before the right recipes run. */
    private void start(List<byte[]> saved) throws IOException {
        List<RecipeVersion> restored = new ArrayList<>();
        for (byte[] bytes : saved) {
            try {
                Optional.of(RecipeVersion.decode(bytes))
                        .filter(loader::isMeantForUs)
                        .ifPresent(restored::add);
            } catch (ConfigException e) {
                report("the saved recipes are ignored: " + e.getMessage());
            }
        }
        try {
            topic.catchUp();
            upToDate = true;
        } catch (ConfigException | IOException e) {
            report(String.valueOf(e.getMessage()));
        }
        VersionLoader.Ready first = loadFirstOf(candidates(restored));
        task.change(first.finishers(), first.publisher()).close();
        running = first.version();
        if (restored.isEmpty()
                ? running.number() > 0
                : restored.stream().anyMatch(old -> old.number() != running.number())) {
            task.execute(() -> announceApplied(first.version()));
        } else {
            LOG.info("Slot {} runs {}", task.index(), running.title());
        }
        if (upToDate) {
            introduce();
            Optional.ofNullable(topic.history().unreadable()).ifPresent(this::report);
        }
        MetricGroup metrics = task.metrics().addGroup("tensorfeed");
        metrics.gauge("recipeVersion", this::version);
        metrics.gauge("recipesRefused", () -> problem == null ? 0 : 1);
        thread.setDaemon(true);
        thread.start();
    }

    /** The newest version, and then those that may have run before it, the latest first. */
    private List<RecipeVersion> candidates(List<RecipeVersion> restored) {
        List<RecipeVersion> candidates = new ArrayList<>(restored);
        RecipeVersion newest = wanted();
        for (RecipeVersion earlier = newest; earlier != null && earlier.number() > 0; ) {
            earlier = topic.history().before(earlier);
            candidates.add(earlier);
        }
        candidates.sort(Comparator.comparingLong(RecipeVersion::number).reversed());
        return Stream.concat(Stream.ofNullable(newest), candidates.stream())
                .distinct()
                .takeWhile(version -> version.number() > 0)
                .toList();
    }

    private VersionLoader.Ready loadFirstOf(List<RecipeVersion> candidates) throws IOException {
        for (RecipeVersion version : candidates) {
            try {
                return loader.load(version);
            } catch (ConfigException e) {
                if (version.equals(candidates.get(0))) {
                    refuse(version, e);
                }
            }
        }
        return loader.starting();
    }

    /** The topic's newest version, unless the job has since been started with other recipes. */
    private @Nullable RecipeVersion wanted() {
        RecipeVersion newest = topic.history().newest();
        return newest != null && loader.isMeantForUs(newest) ? newest : null;
    }

    /** Tells the topic what the job was started with, so that later versions are made for that. One slot does it. */
    private void introduce() {
        RecipeVersion wanted = wanted();
        RecipeVersion ours = loader.asOurs(wanted == null || wanted.number() == 0 ? running : wanted);

        if (task.index() == 0 && !ours.equals(wanted)) {
            try {
                topic.publish(ours);
            } catch (IOException e) {
                report(String.valueOf(e.getMessage()));
            }
        }
    }

    private void follow() {
        try (topic) {
            try {
                while (!closed) {
                    step();
                }
            } finally {
                // Kafka's client does not close on a thread that is interrupted.
                Thread.interrupted();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            if (!closed) {
                task.execute(() -> ExceptionUtils.rethrow(e));
            }
        } finally {
            ended.complete(null);
        }
    }

    private void step() throws InterruptedException {
        try {
            if (!upToDate) {
                topic.catchUp();
                takeNewest();
                introduce();
                upToDate = true;
            } else if (topic.poll(POLL)) {
                takeNewest();
                RecipeVersion newest = topic.history().newest();
                if (newest != null && newest.start() == null) {
                    introduce();
                }
            }
        } catch (ConfigException | IOException e) {
            upToDate = false;
            if (!String.valueOf(e.getMessage()).equals(problem)) {
                report(String.valueOf(e.getMessage()));
            }
            Thread.sleep(closed ? 0 : RETRY.toMillis());
        }
    }

    private void takeNewest() throws IOException, InterruptedException {
        RecipeVersion wanted = wanted();
        if (wanted == null && upToDate && topic.history().unreadable() == null) {
            report("the newest version is ignored: it is for a job of this name that was started with other recipes");
        } else if (wanted == null || (wanted.number() == running.number() && wanted.hasRecipesOf(running))) {
            problem = null;
        } else {
            try {
                change(loader.load(wanted));
            } catch (ConfigException e) {
                refuse(wanted, e);
            }
        }
        Optional.ofNullable(topic.history().unreadable()).ifPresent(this::report);
    }

    /** Whichever models the task does not run afterwards are closed here, since that can take long too. */
    private void change(VersionLoader.Ready next) throws InterruptedException {
        AtomicReference<Finishers> unused = new AtomicReference<>(next.finishers());
        CountDownLatch changed = new CountDownLatch(1);
        task.execute(() -> {
            unused.set(task.change(next.finishers(), next.publisher()));
            running = next.version();
            problem = null;
            announceApplied(next.version());
            changed.countDown();
        });
        try {
            changed.await();
        } finally {
            Objects.requireNonNull(unused.get()).close();
        }
    }

    private void announceApplied(RecipeVersion version) {
        String message = "slot " + task.index() + " now runs " + version.title() + ": "
                + new TreeMap<>(version.hashes())
                        .entrySet().stream()
                                .map(recipe -> Text.quote(recipe.getKey()) + " (" + recipe.getValue() + ")")
                                .collect(Collectors.joining(", "));
        LOG.info("{}", message);
        announce(FindingCode.RECIPES_APPLIED, message);
    }

    private void refuse(RecipeVersion version, ConfigException cause) {
        report(version.refusal() + cause.getMessage());
    }

    private void report(String whole) {
        if (closed) {
            return;
        }
        String cause = StringUtils.abbreviate(whole, LONGEST_MESSAGE);
        problem = cause;
        LOG.error("Slot {} keeps its recipes, because {}", task.index(), cause);
        task.execute(() -> announce(
                FindingCode.RECIPES_REFUSED,
                "slot " + task.index() + " keeps " + running.title() + ", because " + cause));
    }

    /** The message is cut, so that the event fits its topic. */
    private void announce(FindingCode code, String message) {
        task.announce(
                Finding.of(code, StringUtils.abbreviate(message, LONGEST_MESSAGE)),
                Map.of(
                        "tensorfeed.slot",
                        String.valueOf(task.index()),
                        "tensorfeed.recipeVersion",
                        String.valueOf(running.number())));
    }
}
