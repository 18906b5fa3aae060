package io.tensorfeed.bench;

import io.tensorfeed.bench.ConvertingWorkers.Output;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.VideoSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses the contenders that are timed on a workload without Kafka. */
record ContenderList(Set<RowKind> groups, boolean hasGpu, int slots, GpuSettings gpu, PythonPeers python) {
    static final String OURS = "tensorfeed";
    static final String DEPTH_1 = "tensorfeed, depth 1";
    static final String OPERATOR = "tensorfeed, operator";
    static final String OPERATOR_ENCODING = "tensorfeed, fresh arrays";
    static final String TO_CLIP = "tensorfeed, to clip";
    static final String NAIVE = "naive";
    static final String CPU = "tensorfeed, cpu";
    static final String OPENCV = "opencv";
    static final String OPENCV_DECODE = "opencv-decode";
    static final String NVJPEG = "limit: nvjpeg alone";
    static final String NVDEC = "limit: nvdec alone";
    static final String MODEL_ALONE = "limit: model alone";
    static final String BUS = "limit: bus, both ways";
    static final String OVERLAPPED = "pinned, overlapped";
    static final String SERIAL = "pinned, serial";
    static final String PILLOW = "pillow";
    static final String SOFTWARE_VIDEO = "libavcodec, opencv";

    private static final List<String> PYTORCH = List.of("pytorch-eager", "pytorch-compiled");
    private static final String NPP = "npp";
    private static final String IN_THREADS = ", one process";

    /** Fewer leave some of a large GPU's decoding engines idle, even with NVDEC alone. */
    private static final int LEAST_CAMERAS = 16;

    private static final int NVJPEG_THREADS = 4;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** Whether a contender is one of those that make the same tensors of raw frames and images. */
    static boolean isPeer(String contender) {
        String name = contender.replace(IN_THREADS, "");
        return PYTORCH.contains(name) || Set.of(NAIVE, NPP, OPENCV, PILLOW).contains(name);
    }

    /**
     * Enters those that must be timed before any Python peer starts. The plain peer has a plain context for each thread,
     * and beside those an H100 had no room for a context in each of Python's processes.
     */
    void enterBeforePython(Comparison comparison, WorkloadData inputs, long ringBytes) {
        Workload workload = inputs.workload();
        if (groups.contains(RowKind.NAIVE) && !workload.isVideo() && !workload.isJpeg()) {
            List<byte[]> ring = inputs.ring(ringBytes, leastFrames());
            new Entries(comparison, inputs, Feed.ring(ring), ring.size())
                    .checked(
                            NAIVE,
                            (thread, done, owner) -> new NaiveBaseline(inputs, thread, done, owner),
                            oneAndAll());
        }
    }

    /** Enters all the others. */
    void enter(Comparison comparison, WorkloadData inputs, long ringBytes) {
        // Contenders take turns, and no camera is to count as gone meanwhile.
        ConverterSettings cuda = ConverterSettings.of(inputs.recipe())
                .withBackend(Backend.CUDA)
                .withGpu(gpu)
                .withVideo(VideoSettings.DEFAULT.withIdleTimeout(Duration.ofHours(24)));
        if (inputs.workload().isVideo()) {
            Feed cameras = (worker, workers) -> Feed.cameras(
                            inputs, Math.max(inputs.workload().camerasASlot(), LEAST_CAMERAS / workers))
                    .share(worker, workers);
            enterVideo(new Entries(comparison, inputs, cameras, leastFrames()), cuda);
        } else {
            List<byte[]> ring = inputs.ring(ringBytes, leastFrames());
            enterStills(new Entries(comparison, inputs, Feed.ring(ring), ring.size()), cuda);
        }
    }

    private void enterVideo(Entries entries, ConverterSettings cuda) {
        if (groups.contains(RowKind.TENSORFEED)) {
            entries.checked(OURS, ConvertingWorkers.tensorfeed(cuda), oneAndAll());
        }
        if (groups.contains(RowKind.TENSORFEED) && entries.inputs.workload() == Workload.F) {
            Recipe clip = Workload.E.recipe();
            new Entries(entries.comparison, entries.inputs.madeBy(clip), entries.feed, entries.ringSize)
                    .checked(TO_CLIP, ConvertingWorkers.tensorfeed(cuda.withRecipes(List.of(clip))), 1);
        }
        ModelData model = entries.inputs.model();
        if (groups.contains(RowKind.NAIVE) && model == null) {
            entries.checked(NAIVE, NaiveVideo.factory(cuda), slots);
        }
        if (groups.contains(RowKind.LIMITS) && hasGpu) {
            entries.unchecked(NVDEC, NvdecAlone::new, slots);
        }
        if (groups.contains(RowKind.LIMITS) && model != null) {
            List<byte[]> tensors = IntStream.range(0, WorkloadData.DISTINCT * slots)
                    .mapToObj(index ->
                            TensorCodec.encode(entries.inputs.expected().get(index % WorkloadData.DISTINCT)))
                    .toList();
            new Entries(entries.comparison, entries.inputs, Feed.ring(tensors), tensors.size())
                    .checked(MODEL_ALONE, ModelWorker.alone(model, hasGpu), oneAndAll());
        }
        if (groups.contains(RowKind.OPENCV) && model == null) {
            inProcesses(entries, SOFTWARE_VIDEO, CORES);
        }
        if (groups.contains(RowKind.CPU)) {
            entries.checked(CPU, ConvertingWorkers.tensorfeed(cuda.withBackend(Backend.CPU)), slots);
        }
    }

    private void enterStills(Entries entries, ConverterSettings cuda) {
        WorkloadData inputs = entries.inputs;
        Workload workload = inputs.workload();
        int[] oneAndAll = oneAndAll();
        if (groups.contains(RowKind.TENSORFEED)) {
            GpuSettings shallow = new GpuSettings(gpu.chunkBytes(), 1, 1, gpu.maxMemoryBytes());
            int[] counts = workload.isJpeg()
                    ? IntStream.of(1, 2, 4, slots)
                            .filter(count -> count <= slots)
                            .distinct()
                            .toArray()
                    : oneAndAll;
            entries.checked(OURS, ConvertingWorkers.tensorfeed(cuda), counts);
            entries.checked(DEPTH_1, ConvertingWorkers.tensorfeed(cuda.withGpu(shallow)), 1);
            entries.checked(OPERATOR, ConvertingWorkers.tensorfeed(cuda, Output.ARRAY), 1);
            entries.checked(OPERATOR_ENCODING, ConvertingWorkers.tensorfeed(cuda, Output.ARRAY_THEN_RECORD), 1);
        }
        if (groups.contains(RowKind.PYTORCH)) {
            PYTORCH.forEach(peer -> onGpuInPython(entries, peer));
        }
        boolean nv12 = workload.format.equals("nv12");
        if (groups.contains(RowKind.NPP) && nv12) {
            onGpuInPython(entries, NPP);
        }
        if (groups.contains(RowKind.OPENCV)) {
            inProcesses(entries, nv12 ? OPENCV : PILLOW, oneAndAll);
            if (workload.isJpeg()) {
                inProcesses(entries, OPENCV_DECODE, CORES);
            }
        }
        if (groups.contains(RowKind.CPU)) {
            entries.checked(CPU, ConvertingWorkers.tensorfeed(cuda.withBackend(Backend.CPU)), 1);
        }
        if (groups.contains(RowKind.LIMITS)) {
            enterLimits(entries);
        }
    }

    private void enterLimits(Entries entries) {
        WorkloadData inputs = entries.inputs;
        if (inputs.workload() == Workload.A) {
            entries.unchecked("limit: copying a frame", LimitWorkers.copying(inputs), 1);
        }
        if (hasGpu && inputs.workload() == Workload.A) {
            int up = inputs.pictures().get(0).length;
            entries.unchecked("limit: bus, up", LimitWorkers.bus(up, 0), 1);
            entries.unchecked(
                    BUS, LimitWorkers.bus(up, inputs.expected().get(0).data().length()), 1);
            entries.unchecked(OVERLAPPED, PinnedBaseline.factory(inputs, gpu, true), 1);
            entries.unchecked(SERIAL, PinnedBaseline.factory(inputs, gpu, false), 1);
        }
        if (hasGpu && inputs.workload().isJpeg()) {
            entries.unchecked(NVJPEG, LimitWorkers.nvjpeg(inputs, gpu.jpegBatch()), 1, NVJPEG_THREADS);
        }
    }

    private int leastFrames() {
        return Math.max(16, Math.max(slots, CORES));
    }

    private int[] oneAndAll() {
        return IntStream.of(1, slots).distinct().toArray();
    }

    /** Threads share Python's lock, but processes take turns on the GPU, so either may be faster. */
    private void onGpuInPython(Entries entries, String peer) {
        inProcesses(entries, peer, oneAndAll());
        if (slots > 1) {
            entries.comparison.enter(
                    peer + IN_THREADS, slots, () -> python.open(peer, 1, slots, entries.inputs, entries.ringSize));
        }
    }

    private void inProcesses(Entries entries, String peer, int... counts) {
        for (int count : counts) {
            entries.comparison.enter(peer, count, () -> python.open(peer, count, 1, entries.inputs, entries.ringSize));
        }
    }

    private record Entries(Comparison comparison, WorkloadData inputs, Feed feed, int ringSize) {
        void checked(String name, Worker.Factory factory, int... threads) {
            for (int count : threads) {
                comparison.enter(name, count, () -> WorkerGroup.open(count, factory, feed, inputs));
            }
        }

        /** For workers that make no tensors, or that check themselves as they open. */
        void unchecked(String name, Worker.Factory factory, int... threads) {
            for (int count : threads) {
                comparison.enter(name, count, () -> WorkerGroup.open(count, factory, feed, null));
            }
        }
    }
}
