package io.tensorfeed.bench;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.Subcommand;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.model.Model;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Spelling;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Times Tensorfeed beside its peers and the machine's limits. */
@Command(
        name = "bench",
        description = {
            "Time Tensorfeed beside its peers and this machine's limits, and check what each makes.",
            "Without a GPU it runs the rows that need none. On a GPU the Kafka rows write up to 30 GB to the temporary folder."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed bench --json results.json",
            "  tensorfeed bench --workloads B --only cpu,opencv",
            "  tensorfeed bench --workloads A,B --only tensorfeed --chunk-bytes 2097152 --depth 4"
        })
public final class BenchCommand implements Subcommand {
    /** Inputs rotate through this much memory, so that the rows that a converter reads never fit the CPU's cache. */
    private static final int RING_MIB = 1536;

    private static final Set<Workload> THROUGH_KAFKA = Set.of(Workload.A, Workload.E, Workload.H);

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = "--workloads",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            paramLabel = "LETTER",
            description = "A, B, C: 1080p, 2688x1520 and 4K NV12 to yolo. D, E: 1080p BGR and JPEG to clip."
                    + " F, G: 1080p H.264 and HEVC to yolo. H: F's streams through --model. Default: all.")
    Set<Workload> workloads = EnumSet.allOf(Workload.class);

    @Option(
            names = "--only",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            paramLabel = "ROWS",
            description = "Any of tensorfeed, naive, pytorch, npp, opencv, cpu, limits and kafka. Default: all.")
    Set<RowKind> groups = EnumSet.allOf(RowKind.class);

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the results here.")
    @Nullable
    Path json;

    @Option(names = "--seconds", description = "The length of a round (${DEFAULT-VALUE}).")
    double seconds = 1;

    @Option(names = "--rounds", description = "Rounds for each contender (${DEFAULT-VALUE}).")
    int rounds = 3;

    @Option(names = "--slots", description = "Slots and threads for the parallel rows: 8, or the cores if fewer.")
    int slots = Math.min(8, Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--ring-mib",
            description = "The memory that inputs rotate through (${DEFAULT-VALUE}, or a third of the heap).")
    int ringMib = (int) Math.min(RING_MIB, (Runtime.getRuntime().maxMemory() / 3) >> 20);

    @Option(names = "--python", paramLabel = "PROGRAM", description = "Runs the peers (${DEFAULT-VALUE}).")
    String python = "python3";

    @Option(
            names = "--clips",
            paramLabel = "DIR",
            description = "Keep the video clips here, so that later runs need no ffmpeg.")
    @Nullable
    Path clips;

    @Option(
            names = "--model",
            paramLabel = "FILE",
            description = "H's ONNX model. It takes batches of 3x224x224 float16, as the preset imagenet makes them.")
    @Nullable
    Path model;

    @Option(names = "--chunk-bytes", description = "As gpu.chunkBytes (${DEFAULT-VALUE}).")
    int chunkBytes = GpuSettings.DEFAULT.chunkBytes();

    @Option(names = "--depth", description = "As gpu.depth (${DEFAULT-VALUE}).")
    int depth = GpuSettings.DEFAULT.depth();

    @Option(names = "--jpeg-batch", description = "As gpu.jpegBatch (${DEFAULT-VALUE}).")
    int jpegBatch = GpuSettings.DEFAULT.jpegBatch();

    @Option(names = "--context", description = "As gpu.context: green or plain (green).")
    ContextKind context = GpuSettings.DEFAULT.context();

    @Override
    public Integer call() throws Exception {
        GpuSettings gpu = checkedSettings();
        try (Resources contexts = new Resources()) {
            String card = holdContexts(gpu, contexts);
            Set<RowKind> chosen = groups.stream()
                    .filter(group -> card != null || !group.needsGpu())
                    .collect(Collectors.toSet());
            ResultTable results = new ResultTable(spec.commandLine().getOut(), machine(card, gpu));
            List<WorkloadData> all = new ArrayList<>();
            for (Workload workload : EnumSet.copyOf(workloads)) {
                try {
                    all.add(WorkloadData.of(workload, clips, model));
                } catch (Contender.MissingException e) {
                    results.add(workload.title(), List.of(Row.without(workload, "every contender", slots, e)));
                }
            }
            try (PythonPeers peers = new PythonPeers(python)) {
                ContenderList contenders = new ContenderList(chosen, card != null, slots, gpu, peers);
                if (chosen.stream().anyMatch(group -> group != RowKind.KAFKA)) {
                    compare(contenders, all, results);
                }
            }
            List<WorkloadData> throughKafka = all.stream()
                    .filter(inputs -> THROUGH_KAFKA.contains(inputs.workload()))
                    .toList();
            if (chosen.contains(RowKind.KAFKA) && !throughKafka.isEmpty()) {
                runThroughKafka(throughKafka, card != null, gpu, results);
            }
            results.finish(slots, json);
            return results.anyFailed() ? ExitStatus.FAILED : ExitStatus.DONE;
        }
    }

    private void compare(ContenderList contenders, List<WorkloadData> all, ResultTable results) {
        long ringBytes = (long) ringMib << 20;
        Map<Workload, List<Row>> early = new EnumMap<>(Workload.class);
        for (WorkloadData inputs : all) {
            early.put(
                    inputs.workload(),
                    time(inputs, comparison -> contenders.enterBeforePython(comparison, inputs, ringBytes)));
        }
        for (WorkloadData inputs : all) {
            List<Row> rows =
                    new ArrayList<>(time(inputs, comparison -> contenders.enter(comparison, inputs, ringBytes)));
            rows.addAll(early.getOrDefault(inputs.workload(), List.of()));
            results.add(inputs.workload().title() + ", " + inputs.meanBytes() / 1000 + " kB a frame", rows);
        }
    }

    private List<Row> time(WorkloadData inputs, Consumer<Comparison> enter) {
        try (Comparison comparison = new Comparison(inputs.workload())) {
            enter.accept(comparison);
            return comparison.run(seconds, rounds);
        }
    }

    private void runThroughKafka(List<WorkloadData> all, boolean hasGpu, GpuSettings gpu, ResultTable results)
            throws Exception {
        Backend backend = hasGpu ? Backend.CUDA : Backend.CPU;
        try (LocalStack stack = LocalStack.create(Map.of(), false)) {
            Testbed bed = new Testbed(stack, backend, slots, gpu);
            for (WorkloadData inputs : all) {
                results.add(
                        inputs.workload() + ": Kafka to Kafka, backend " + Spelling.of(backend),
                        new KafkaRows(bed, inputs, hasGpu, seconds, rounds).run());
            }
        }
    }

    /** Opens each slot's CUDA context for the whole run. Returns the GPU's name, or null if there is no GPU. */
    private @Nullable String holdContexts(GpuSettings gpu, Resources owner) {
        String card = null;
        try {
            for (int slot = 0; slot < slots; slot++) {
                Converter converter = Converter.open(
                        ConverterSettings.of().withBackend(Backend.CUDA).withGpu(gpu),
                        ConvertingWorkers.slot(slot),
                        result -> {});
                owner.add(converter::close);
                card = converter.device();
            }
        } catch (BackendUnavailableException e) {
            if (card != null || groups.stream().allMatch(RowKind::needsGpu)) {
                throw e;
            }
            spec.commandLine()
                    .getErr()
                    .println("tensorfeed: running only the rows that need no GPU: " + e.getMessage());
        }
        return card;
    }

    private Map<String, String> machine(@Nullable String card, GpuSettings gpu) throws IOException {
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String processor = (Files.isReadable(cpuInfo) ? Files.readAllLines(cpuInfo) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip())
                        .findFirst()
                        .orElse(System.getProperty("os.arch"));
        Map<String, String> machine = new LinkedHashMap<>();
        machine.put("gpu", Objects.requireNonNullElse(card, "none"));
        machine.put("cpu", Runtime.getRuntime().availableProcessors() + " cores, " + processor);
        machine.put(
                "java",
                Runtime.version() + " "
                        + ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                                .filter(flag -> flag.startsWith("-X"))
                                .toList());
        machine.put("method", rounds + " rounds of " + seconds + " s, " + ringMib + " MiB of inputs, " + gpu);
        return machine;
    }

    private GpuSettings checkedSettings() {
        try {
            InvalidSettingException.requireRange("--rounds", rounds, 1, 1000);
            InvalidSettingException.requireRange("--slots", slots, 1, 64);
            InvalidSettingException.requireRange(
                    "--ring-mib", ringMib, 1, (Runtime.getRuntime().maxMemory() / 2) >> 20);
            if (!(seconds > 0 && seconds <= 600)) {
                throw new InvalidSettingException("--seconds", "must be above 0 and at most 600");
            }
            if (json != null
                    && (Files.isDirectory(json)
                            || !Files.isWritable(json.toAbsolutePath().resolveSibling("")))) {
                throw new InvalidSettingException("--json", "cannot write a file at " + json);
            }
            if (model != null) {
                Model.check(Workload.H.recipe(model));
            }
            return new GpuSettings(chunkBytes, depth, jpegBatch, GpuSettings.DEFAULT.maxMemoryBytes())
                    .withContext(context);
        } catch (InvalidSettingException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }
}
