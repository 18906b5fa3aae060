package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.cli.send.source.SourceClassifier;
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
        description = "Convert a video, or frames in files, to .npy tensors or predictions, without Kafka or Flink.",
        sortOptions = false,
        sortSynopsis = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed convert clip.mp4 --config tensorfeed.yaml --out tensors",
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

    @Parameters(
            paramLabel = "VIDEO|FRAMES.jsonl",
            description =
                    "A file of H.264, HEVC or MJPEG; or a list with a frame on each line, as JSON, with its bytes in a file.")
    Path file;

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

    @Option(
            names = "--draw",
            description = "Also save each picture that a detector saw as a JPEG, with its boxes drawn.")
    boolean draw;

    @Option(
            names = "--stream",
            paramLabel = "ID",
            description = "A video's stream id. Default: the file's name, without its extension.")
    @Nullable
    String stream;

    private @Nullable BoxPictures pictures;
    private long delivered;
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
        if (draw && BoxPictures.detectors(settings).isEmpty()) {
            throw wrongCall("--draw needs a recipe whose model has detections, and " + configFile + " has none");
        } else if (stream != null && !isVideo()) {
            throw wrongCall("--stream does not apply to a frame list, whose lines name their streams");
        }
        report = new ConvertReport(spec.commandLine().getErr(), isVideo() ? "picture" : "line");
        // The output comes last, so that a wrong call leaves an earlier run's results alone.
        try (InputFile frames = openInput(config.limits());
                Converter converter = Converter.publishingTo(
                        Publisher.to(TensorBuffers.recycled(), this::deliver), settings, Slot.named("convert"));
                BoxPictures drawing = draw ? new BoxPictures(settings, this::savePicture) : null;
                OutputDirectory directory = openOutput()) {
            output = directory;
            pictures = drawing;
            announce(converter);
            long count = 0;
            for (FrameInput input = frames.next(); input != null; input = frames.next()) {
                Ticket ticket = new Ticket(count++, frames.position());
                converter.accept(input, ticket);
                if (drawing != null) {
                    drawing.accept(input, ticket);
                }
            }
            converter.drain();
            if (drawing != null) {
                drawing.drain();
            }
        }
        report.finish(out);
        return report.anyRejected() ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private boolean isVideo() {
        return SourceClassifier.isVideo(file);
    }

    private InputFile openInput(Limits limits) {
        try {
            String stem = String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
            return isVideo()
                    ? new VideoInput(file, Objects.requireNonNullElse(stream, stem))
                    : new ListInput(FrameList.open(file, limits));
        } catch (IOException e) {
            throw wrongCall(
                    "cannot read the " + (isVideo() ? "video " : "frame list ") + file + ": " + TextFiles.reason(e));
        }
    }

    private OutputDirectory openOutput() {
        try {
            Path events = out.resolve(OutputDirectory.EVENTS);
            if (Files.exists(events) && Files.isSameFile(events, file)) {
                throw wrongCall("the events would overwrite the frame list " + file + "; choose another --out");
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
        // A video's results come in display order, which is how people count its pictures.
        long number = isVideo() ? ++delivered : Objects.requireNonNull(ticket.stamp());
        try {
            output.write(ticket.number(), number, result);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        report.add(number, result);
        if (pictures != null) {
            pictures.add(ticket, number, result);
        }
    }

    private void savePicture(long number, String streamId, byte[] jpeg) {
        try {
            output.writeBoxes(number, streamId, jpeg);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        report.addPicture();
    }

    private UncheckedIOException cannotWrite(IOException cause) {
        return new UncheckedIOException("cannot write to " + out + ": " + TextFiles.reason(cause), cause);
    }
}
