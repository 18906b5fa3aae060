package io.tensorfeed.bench;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses the contenders that are timed on a workload without Kafka. */
record ContenderList(Set<RowKind> groups, boolean hasGpu, int slots, GpuSettings gpu, PythonPeers python) {
    static final String OURS = "tensorfeed";
    static final String DEPTH_1 = "tensorfeed, depth 1";
    static final String NAIVE = "naive";
    static final String CPU = "tensorfeed, cpu";
    static final String OPENCV = "opencv";
    static final String OPENCV_DECODE = "opencv-decode";
    static final String NVJPEG = "limit: nvjpeg alone";
    static final String BUS = "limit: bus, both ways";
    static final String OVERLAPPED = "pinned, overlapped";
    static final String SERIAL = "pinned, serial";
    static final Set<String> PEERS = Set.of(NAIVE, "pytorch-eager", "pytorch-compiled", "npp", OPENCV, "pillow");

    private static final int NVJPEG_THREADS = 4;

    void enter(Comparison comparison, WorkloadData inputs, List<byte[]> ring) {
        Workload workload = inputs.workload();
        ConverterSettings cuda = ConverterSettings.of(workload.recipe())
                .withBackend(Backend.CUDA)
                .withGpu(gpu);
        Entries entries = new Entries(comparison, inputs, ring);
        int[] oneAndAll = IntStream.of(1, slots).distinct().toArray();
        if (groups.contains(RowKind.TENSORFEED)) {
            GpuSettings shallow = new GpuSettings(gpu.chunkBytes(), 1, 1, gpu.maxMemoryBytes());
            int[] counts = workload.isJpeg()
                    ? IntStream.of(1, 2, 4, slots)
                            .filter(count -> count <= slots)
                            .distinct()
                            .toArray()
                    : oneAndAll;
            entries.checked(OURS, ConvertingWorkers.tensorfeed(cuda, true), counts);
            entries.checked(DEPTH_1, ConvertingWorkers.tensorfeed(cuda.withGpu(shallow), true), 1);
            entries.checked("tensorfeed, fresh arrays", ConvertingWorkers.tensorfeed(cuda, false), 1);
        }
        if (groups.contains(RowKind.NAIVE) && !workload.isJpeg()) {
            entries.checked(NAIVE, (thread, done, owner) -> new NaiveBaseline(inputs, thread, done, owner), oneAndAll);
        }
        if (groups.contains(RowKind.PYTORCH)) {
            inPython(entries, "pytorch-eager", oneAndAll);
            inPython(entries, "pytorch-compiled", oneAndAll);
        }
        boolean nv12 = workload.format.equals("nv12");
        if (groups.contains(RowKind.NPP) && nv12) {
            inPython(entries, "npp", oneAndAll);
        }
        if (groups.contains(RowKind.OPENCV)) {
            inPython(entries, nv12 ? OPENCV : "pillow", oneAndAll);
            if (workload.isJpeg()) {
                inPython(entries, OPENCV_DECODE, Runtime.getRuntime().availableProcessors());
            }
        }
        if (groups.contains(RowKind.CPU)) {
            entries.checked(CPU, ConvertingWorkers.tensorfeed(cuda.withBackend(Backend.CPU), true), 1);
        }
        if (groups.contains(RowKind.LIMITS)) {
            enterLimits(entries);
        }
    }

    private void enterLimits(Entries entries) {
        WorkloadData inputs = entries.inputs;
        if (inputs.workload() == Workload.A) {
            entries.unchecked("limit: copying a frame", LimitWorkers.copying(entries.ring), 1);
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

    private void inPython(Entries entries, String peer, int... threads) {
        for (int count : threads) {
            entries.comparison.enter(peer, count, () -> python.open(peer, count, entries.inputs, entries.ring.size()));
        }
    }

    private record Entries(Comparison comparison, WorkloadData inputs, List<byte[]> ring) {
        void checked(String name, Worker.Factory factory, int... threads) {
            for (int count : threads) {
                comparison.enter(name, count, () -> WorkerGroup.open(count, factory, ring, inputs));
            }
        }

        /** For workers that make no tensors, or that check themselves as they open. */
        void unchecked(String name, Worker.Factory factory, int... threads) {
            for (int count : threads) {
                comparison.enter(name, count, () -> WorkerGroup.open(count, factory, ring, null));
            }
        }
    }
}
