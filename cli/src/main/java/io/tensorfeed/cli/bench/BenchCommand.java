package io.tensorfeed.cli.bench;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.InvalidSettingException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Times one slot beside its peers, heap to heap, with no Kafka or Flink. */
@Command(
        name = "bench",
        description = "Time one slot on the GPU beside a naive GPU version and the CPU backend, heap to heap.",
        footerHeading = "%nExamples:%n",
        footer = {"  tensorfeed bench", "  tensorfeed bench --only nv12 --chunk-bytes 2097152 --depth 4"})
public final class BenchCommand implements Callable<Integer> {
    private static final Recipe YOLO =
            Recipe.builder("yolo").preset(Preset.YOLO).dtype(Dtype.FLOAT16).build();

    /** The workloads. */
    enum Input {
        NV12,
        JPEG
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(names = "--only", paramLabel = "nv12|jpeg", description = "Run one workload, not both.")
    @Nullable
    Input only;

    @Option(names = "--seconds", description = "The length of a round (default: ${DEFAULT-VALUE}).")
    double seconds = 1;

    @Option(names = "--rounds", description = "Rounds for each contender (default: ${DEFAULT-VALUE}).")
    int rounds = 5;

    @Option(names = "--chunk-bytes", description = "As gpu.chunkBytes (default: ${DEFAULT-VALUE}).")
    int chunkBytes = GpuSettings.DEFAULT.chunkBytes();

    @Option(names = "--depth", description = "As gpu.depth (default: ${DEFAULT-VALUE}).")
    int depth = GpuSettings.DEFAULT.depth();

    @Option(names = "--jpeg-batch", description = "As gpu.jpegBatch (default: ${DEFAULT-VALUE}).")
    int jpegBatch = GpuSettings.DEFAULT.jpegBatch();

    @Override
    public Integer call() throws IOException, RejectedFrameException {
        if (!(seconds > 0 && seconds <= 600) || rounds < 1 || rounds > 1000) {
            throw new ParameterException(
                    spec.commandLine(), "--seconds must be above 0 and at most 600, and --rounds from 1 to 1000");
        }
        ConverterSettings settings =
                ConverterSettings.of(YOLO).withBackend(Backend.CUDA).withGpu(gpuSettings());
        for (Input input : only == null ? List.of(Input.values()) : List.of(only)) {
            try (Resources open = new Resources()) {
                Map<String, Contender> field = new LinkedHashMap<>();
                BiConsumer<String, Contender> enter = (name, contender) -> {
                    open.add(contender::close);
                    field.put(name, contender);
                };
                enter.accept("tensorfeed, reused arrays", Contender.tensorfeed(settings, true));
                enter.accept("tensorfeed, fresh arrays", Contender.tensorfeed(settings, false));
                Workload workload = input == Input.NV12 ? Workload.nv12() : Workload.jpeg();
                if (input == Input.NV12) {
                    enter.accept(
                            "naive GPU, reused array",
                            Contender.naive(workload.frames().get(0), YOLO, true));
                    enter.accept(
                            "naive GPU, fresh arrays",
                            Contender.naive(workload.frames().get(0), YOLO, false));
                }
                Contender cpu = Contender.tensorfeed(settings.withBackend(Backend.CPU), true);
                field.forEach((name, contender) -> Race.check(name, contender, cpu, workload));
                enter.accept("CPU backend, reused arrays", cpu);
                report(workload, field);
            }
        }
        return ExitStatus.DONE;
    }

    private GpuSettings gpuSettings() {
        try {
            return new GpuSettings(chunkBytes, depth, jpegBatch, GpuSettings.DEFAULT.maxMemoryBytes());
        } catch (InvalidSettingException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    private void report(Workload workload, Map<String, Contender> field) {
        Iterator<Race.Rate> rates = Race.time(List.copyOf(field.values()), workload, seconds, rounds)
                .iterator();
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "%s to yolo float16, one slot: frames a second, median (least to most) of %d rounds%n",
                workload.title(), rounds);
        field.forEach((name, contender) -> {
            Race.Rate rate = rates.next();
            out.println(String.format(
                            Locale.ROOT,
                            "  %-28s%6.0f (%.0f to %.0f)  %s",
                            name,
                            rate.median(),
                            rate.least(),
                            rate.most(),
                            contender.details())
                    .stripTrailing());
        });
    }
}
