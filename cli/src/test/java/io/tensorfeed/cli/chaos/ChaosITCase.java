package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.ClusterJob;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.cli.cluster.ZooKeeper;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.settings.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The seed decides the frames, the faults, their order and their delays; the machine decides what they hit. */
@Tag("chaos")
class ChaosITCase {
    private static final int PARTITIONS = 4;
    private static final int FAULTS = Integer.parseInt(property("chaos.faults", "5"));
    private static final long SEED = Long.parseLong(property("chaos.seed", "1"));

    /** For a machine that is lent for a fixed time: after this, no further fault is made. */
    private static final double MAX_SECONDS = Double.parseDouble(property("chaos.maxSeconds", "86400"));

    private enum Fault {
        KILL_TASKMANAGER,
        CRASH_BROKER,
        RESCALE,
        KILL_JOBMANAGER,
        /** The job restores while its transactions cannot be reached. */
        KILL_TASKMANAGER_AND_BROKER
    }

    @RegisterExtension
    final Site site = new Site();

    private final Random random = new Random(SEED);
    private final List<ProbedTaskManager> taskManagers = new ArrayList<>();
    private int parallelism = 3;
    private ClusterJob job;

    private static String property(String name, String fallback) {
        return System.getProperty(name, fallback).strip().toLowerCase(Locale.ROOT);
    }

    static List<Delivery> deliveries() {
        String chosen = property("chaos.delivery", "both");
        List<Delivery> deliveries = List.of(Delivery.EXACTLY_ONCE, Delivery.AT_LEAST_ONCE).stream()
                .filter(delivery -> chosen.equals("both") || chosen.equals(Spelling.of(delivery)))
                .toList();
        assertThat(deliveries)
                .withFailMessage("chaos.delivery is exactly-once, at-least-once or both")
                .isNotEmpty();
        return deliveries;
    }

    @ParameterizedTest
    @MethodSource("deliveries")
    void whateverFailsEveryFrameComesOutAsPromised(Delivery delivery) throws Exception {
        assertThat(FAULTS).as("chaos.faults").isPositive();
        long start = System.nanoTime();
        try (Rig rig = new Rig(site, delivery, ZooKeeper.start(site))) {
            taskManagers.add(rig.startTaskManager());
            taskManagers.add(rig.startTaskManager());
            rig.startCameras(SEED, PARTITIONS, Camera.Kind.values());
            rig.startVideoCameras(PARTITIONS);
            job = rig.submit(parallelism);
            // The first checkpoint can come before the first record, and would have nothing to restore.
            rig.run(job, 1);

            int number = 0;
            List<Fault> schedule = schedule();
            for (Fault fault : schedule) {
                Thread.sleep(random.nextInt(1500));
                double seconds = (System.nanoTime() - start) / 1e9;
                if (seconds > MAX_SECONDS && number > 0) {
                    System.out.println("chaos.maxSeconds has passed, so only " + number + " faults were made");
                    break;
                }
                System.out.printf(
                        "%s, seed %d, %3.0f s: fault %d of %d, %s%n",
                        Spelling.of(delivery), SEED, seconds, ++number, FAULTS, Spelling.of(fault));
                inflict(fault, rig);
                job.awaitCheckpoint();
            }
            Audit audit = rig.finish(job);
            System.out.println("Video was resumed inside a GOP " + rig.replays() + " times");
            assertThat(audit.decoders()).containsKey(TestBackend.VIDEO_DECODER);
            assertThat(audit.predictions()).containsKeys("boxes", "looks");
            if (schedule.subList(0, number).stream().anyMatch(fault -> fault != Fault.CRASH_BROKER)) {
                assertThat(rig.replays()).as("replays").isPositive();
            }
        }
    }

    /** Shuffled rounds, so that even a short run has every kind. */
    private List<Fault> schedule() {
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < FAULTS) {
            List<Fault> round = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(round, random);
            faults.addAll(round);
        }
        return faults.subList(0, FAULTS);
    }

    private void inflict(Fault fault, Rig rig) throws Exception {
        switch (fault) {
            case KILL_TASKMANAGER -> replaceABusyTaskManager(rig);
            case KILL_JOBMANAGER -> {
                rig.flink.replaceJobManager();
                job.awaitRecovered();
            }
            case CRASH_BROKER -> rig.broker.crashAndRestart();
            case KILL_TASKMANAGER_AND_BROKER -> {
                replaceABusyTaskManager(rig);
                rig.broker.crashAndRestart();
            }
            case RESCALE -> {
                String savepoint = job.stopWithSavepoint();
                parallelism = (parallelism + random.nextInt(PARTITIONS - 1)) % PARTITIONS + 1;
                job = rig.submit(parallelism, "--fromSavepoint", savepoint);
            }
        }
    }

    private void replaceABusyTaskManager(Rig rig) throws Exception {
        Collections.shuffle(taskManagers, random);
        Await.until("a TaskManager with frames", () -> {
            Collections.rotate(taskManagers, 1);
            return taskManagers.get(0).awaitRegistered().status().number("open") > 0;
        });
        taskManagers.remove(0).jvm().kill();
        taskManagers.add(rig.startTaskManager());
    }
}
