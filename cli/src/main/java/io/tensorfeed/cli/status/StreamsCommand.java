package io.tensorfeed.cli.status;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.json.RecordJson;
import io.tensorfeed.cli.options.KafkaOptions;
import io.tensorfeed.cli.options.StreamFilter;
import io.tensorfeed.cli.status.CameraRow.Health;
import io.tensorfeed.cli.status.FleetWatch.Overview;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.schemas.status.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "streams",
        description = {
            "List each camera's state, since when it has held, its rate and its last reason. The worst come first.",
            "It reads the last seconds of the status topic, and exits with 1 if the job is not running, or lags."
        },
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed streams",
            "  tensorfeed streams --config tensorfeed.yaml --state down,failing",
            "  tensorfeed streams --stream 'dock-*' --json"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class StreamsCommand implements Callable<Integer> {
    private static final int PAUSE_MILLIS = 250;

    @Spec
    CommandSpec spec;

    @Mixin
    StreamFilter streams;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "down, failing, unknown, warning or ok.")
    List<Health> states = new ArrayList<>();

    @Option(names = "--json", description = "Each line is a camera as JSON.")
    boolean json;

    @Mixin
    KafkaOptions kafka;

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        Predicate<String> wanted = streams.matcher();
        JobConfig config = kafka.config();
        Overview fleet;
        try (StatusTopicReader reader = StatusTopicReader.open(kafka.clients(config))) {
            fleet = read(reader, kafka.file() == null ? null : config.name());
        } catch (MissingTopicException e) {
            throw new ConfigException(Notice.of(e).advice());
        } catch (KafkaException e) {
            throw new IOException(Notice.of(e).advice(), e);
        }
        List<CameraRow> rows = fleet.cameras().stream()
                .filter(row -> wanted.test(row.id()) && (states.isEmpty() || states.contains(row.state())))
                .toList();
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            for (CameraRow row : rows) {
                out.println(RecordJson.withFile(row, null));
            }
        } else if (!fleet.cameras().isEmpty()) {
            new StreamsTable(fleet, Cures.byCode()).print(rows, out);
        }
        Notice notice = fleet.notice();
        if (notice != null) {
            spec.commandLine().getErr().println("tensorfeed: " + notice.title() + ". " + notice.advice());
        }
        return isWhole(fleet) ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** A job that seems to have stopped may only have started, or have a slow clock. Its next status would tell. */
    private static Overview read(StatusTopicReader reader, @Nullable String job) throws InterruptedException {
        FleetWatch fleet = reader.readLatest();
        Supplier<Overview> overview =
                () -> job == null ? fleet.overview() : fleet.overview().expecting(job);
        long deadline = System.nanoTime() + Status.PERIOD.plusSeconds(1).toNanos();
        boolean waiting = !isWhole(overview.get());
        while (waiting && System.nanoTime() - deadline < 0) {
            // One more round follows the slots' statuses, for those of their streams.
            waiting = !isWhole(overview.get());
            Thread.sleep(PAUSE_MILLIS);
            waiting &= reader.readNew();
        }
        return overview.get();
    }

    private static boolean isWhole(Overview fleet) {
        return fleet.notice() == null || fleet.notice().kind() == Notice.Kind.NO_CAMERAS;
    }
}
