package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.convert.Ticket;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.text.TextFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tensorfeed convert}. */
@Command(
        name = "convert",
        description = "Convert frames in files to .npy tensors, without Kafka or Flink.",
        sortOptions = false,
        sortSynopsis = false,
        footerHeading = "%nExample:%n",
        footer = {
            "  tensorfeed convert frames.jsonl --config tensorfeed.yaml --out tensors",
            "",
            "with this in tensorfeed.yaml:",
            "  recipes:",
            "    detector: {preset: yolo}",
            "",
            "and, on one line of frames.jsonl for each frame:",
            "  {\"streamId\": \"dock-1\", \"sequence\": 0, \"format\": \"nv12\",",
            "   \"width\": 1920, \"height\": 1080, \"file\": \"0.nv12\"}"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ConvertCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FRAMES.jsonl", description = "A frame on each line, as JSON, with its bytes in a file.")
    Path list;

    @Option(names = "--config", required = true, paramLabel = "FILE", description = "The YAML file with the recipes.")
    Path configFile;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "Gets the tensors and events.jsonl.")
    Path out;

    @Option(
            names = "--backend",
            paramLabel = "auto|cpu|cuda",
            description = "Default: the file's backend, or else auto, which takes CUDA where it works.")
    @Nullable
    Backend backend;

    private OutputDirectory output;
    private ConvertReport report;

    @Override
    public Integer call() throws ConfigException, IOException {
        JobConfig config = ConfigLoader.loadWithoutKafka(configFile);
        Checks checks = config.checks();
        // Files are not live video: a job's maximum age would drop them all.
        ConverterSettings settings = (backend == null ? config : config.withBackend(backend))
                .converterSettings(Backend.AUTO)
                .withChecks(checks.withMaxAge(null, checks.maxAgeClock()));
        report = new ConvertReport(spec.commandLine().getErr());
        // The output comes last, so that a wrong call leaves an earlier run's results alone.
        try (FrameList frames = openList(config.limits());
                Converter converter = Converter.publishingTo(
                        Publisher.to(TensorBuffers.recycled(), this::deliver), settings, Slot.named("convert"));
                OutputDirectory directory = openOutput()) {
            output = directory;
            announce(converter);
            long count = 0;
            for (FrameInput input = frames.next(); input != null; input = frames.next()) {
                converter.accept(input, new Ticket(count++, frames.line()));
            }
            converter.drain();
        }
        report.finish(out);
        return report.anyRejected() ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private FrameList openList(Limits limits) {
        try {
            return FrameList.open(list, limits);
        } catch (IOException e) {
            throw wrongCall("cannot read the frame list " + list + ": " + TextFiles.reason(e));
        }
    }

    private OutputDirectory openOutput() {
        try {
            Path events = out.resolve(OutputDirectory.EVENTS);
            if (Files.exists(events) && Files.isSameFile(events, list)) {
                throw wrongCall("the events would overwrite the frame list " + list + "; choose another --out");
            }
            return new OutputDirectory(out);
        } catch (IOException e) {
            throw wrongCall("cannot write to " + out + ": " + TextFiles.reason(e));
        }
    }

    private ParameterException wrongCall(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    private void announce(Converter converter) {
        PrintWriter err = spec.commandLine().getErr();
        String detail = converter.device() != null ? converter.device() : converter.cudaProblem();
        err.println("backend: " + converter.backend() + (detail == null ? "" : " (" + detail + ")"));
    }

    private void deliver(Ticket ticket, FrameResult result) {
        long line = Objects.requireNonNull(ticket.stamp());
        try {
            output.write(ticket.number(), line, result);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to " + out + ": " + TextFiles.reason(e), e);
        }
        report.add(line, result.event());
    }
}
