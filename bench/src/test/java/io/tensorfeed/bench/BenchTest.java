package io.tensorfeed.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.cli.Main;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.settings.GpuSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark's bookkeeping and checks. Nothing here asserts a speed. */
class BenchTest {
    private static Row row(String contender, int threads, double... rates) {
        return Row.of(
                Workload.B,
                contender,
                threads,
                Arrays.stream(rates)
                        .mapToObj(rate -> new TimedRound(rate, 1, 1, 0, 0, 0, 0, 0))
                        .toList(),
                0,
                Double.NaN);
    }

    @Test
    void plainContextsAreTimedApartFromPythonsProcesses(@TempDir Path folder) throws Exception {
        WorkloadData inputs = WorkloadData.of(Workload.A, null, null);
        try (PythonPeers python = new PythonPeers(folder.resolve("none").toString());
                Comparison early = new Comparison(Workload.A);
                Comparison late = new Comparison(Workload.A)) {
            ContenderList contenders =
                    new ContenderList(Set.of(RowKind.NAIVE, RowKind.NPP), true, 1, GpuSettings.DEFAULT, python);

            contenders.enterBeforePython(early, inputs, 1);
            contenders.enter(late, inputs, 1);

            assertThat(early.run(0.001, 1)).extracting(Row::contender).containsExactly("naive");
            assertThat(late.run(0.001, 1)).extracting(Row::contender).containsExactly("npp");
        }
    }

    @Test
    void theCpuRowsRunAnywhereAndAMissingPythonIsNoFailure(@TempDir Path folder) throws IOException {
        StringWriter out = new StringWriter();
        Path json = folder.resolve("results.json");
        int status = Main.run(
                new PrintWriter(out),
                new PrintWriter(new StringWriter()),
                "bench",
                "--workloads",
                "a",
                "--only",
                "CPU, opencv",
                "--slots",
                "1",
                "--seconds",
                "0.001",
                "--rounds",
                "50",
                "--ring-mib",
                "1",
                "--python",
                folder.resolve("none").toString(),
                "--json",
                json.toString());

        assertThat(status).isZero();
        assertThat(out.toString()).contains("A: 1080p NV12 to yolo float16", "not run: cannot run");
        JsonNode rows = new ObjectMapper().readTree(json.toFile()).get("rows");
        assertThat(rows.findValuesAsText("contender")).containsExactly("opencv", "tensorfeed, cpu");
        assertThat(rows.get(1).get("framesPerSecond").asDouble()).isPositive();
        assertThat(rows.get(1).get("levelsOff").asDouble()).isZero();
        // A tensor is 2.5 MB: it is neither allocated nor copied for its record. Each round has a frame at least, so
        // what is allocated only now and then is shared among fifty on any machine.
        assertThat(rows.get(1).get("heapBytesPerFrame").asDouble()).isLessThan(500_000);
    }

    @Test
    void aContenderWithTheWrongOutputFailsAloneAndIsNotTimed() throws Exception {
        WorkloadData inputs = WorkloadData.of(Workload.D, null, null);
        Feed ring = Feed.ring(inputs.ring(0, WorkloadData.DISTINCT));
        Worker.Factory stuck = (thread, done, owner) ->
                record -> done.accept(inputs.expected().get(0).data());
        Worker.Factory silent = (thread, done, owner) -> record -> {};
        try (Comparison comparison = new Comparison(Workload.D)) {
            comparison.enter("stuck", 1, () -> WorkerGroup.open(1, stuck, ring, inputs));
            comparison.enter("silent", 1, () -> WorkerGroup.open(1, silent, ring, inputs));
            comparison.enter("copying", 2, () -> WorkerGroup.open(2, LimitWorkers.copying(inputs), ring, null));

            List<Row> rows = comparison.run(0.001, 2);

            assertThat(rows).extracting(Row::failed).containsExactly(true, true, false);
            assertThat(rows).extracting(row -> row.samples().size()).containsExactly(0, 0, 2);
        }
    }

    @Test
    void camerasStartApartAndThenSendInTurnWithoutAGap() throws Exception {
        Supplier<byte[]> records = Feed.cameras(
                        new WorkloadData(Workload.F, Collections.nCopies(18, new byte[1]), List.of(), null), 3)
                .share(0, 1);
        List<String> sent = new ArrayList<>();
        for (int index = 0; index < 24; index++) {
            Frame frame = FrameCodec.decode(records.get());
            sent.add(frame.streamId().substring("camera-".length()) + ":" + frame.sequence());
        }

        assertThat(String.join(" ", sent))
                .isEqualTo("0:0 0:1 0:2 0:3 0:4 0:5 0:6 1:0 0:7 1:1 0:8 1:2 0:9 1:3"
                        + " 0:10 1:4 0:11 1:5 0:12 1:6 2:0 0:13 1:7 2:1");
    }

    @Test
    void noCameraSendsItsFirstFrameInATimedRound() throws Exception {
        Feed cameras =
                Feed.cameras(new WorkloadData(Workload.F, Collections.nCopies(60, new byte[1]), List.of(), null), 8);
        Set<String> begun = new HashSet<>();
        Worker.Factory noting = (thread, done, owner) ->
                record -> begun.add(FrameCodec.decode(record).streamId());
        try (WorkerGroup group = WorkerGroup.open(1, noting, cameras, null)) {
            group.warmUp(1e-9);
        }

        assertThat(begun).hasSize(8);
    }

    @Test
    void videoIsCheckedAndGoesOnThroughSeveralRoundsAndGops(@TempDir Path clips) throws Exception {
        try (InputStream clip = Main.class.getResourceAsStream("demo/h264.mkv")) {
            Files.copy(clip, clips.resolve("h264.mkv"));
        }
        WorkloadData inputs = WorkloadData.of(Workload.F, clips, null);
        try (Comparison comparison = new Comparison(Workload.F);
                PythonPeers python = new PythonPeers("unused")) {
            new ContenderList(Set.of(RowKind.CPU), false, 1, GpuSettings.DEFAULT, python).enter(comparison, inputs, 0);

            Row row = comparison.run(1e-9, 50).get(0);

            assertThat(row.problem()).isNull();
            assertThat(row.levelsOff()).isZero();
            assertThat(row.samples()).hasSize(50).allMatch(round -> round.latencySeconds() > 0);
        }
    }

    @Test
    void theMedianOfAnEvenNumberOfRoundsFavoursNeitherMiddleOne() {
        assertThat(row(ContenderList.OURS, 1, 900, 100, 600, 200).rate()).isEqualTo(400);
    }

    @Test
    void aFailedRowNamesTheFirstCause() {
        Exception why = new IOException("the job stopped", new RuntimeException("gave up", new IOException("no file")));

        assertThat(Row.without(Workload.H, ContenderList.OURS, 1, why).problem())
                .isEqualTo("the job stopped: java.io.IOException: no file");
    }

    @Test
    void aRatioIsOfMediansAndAgainstTheBestPeerOnAsManyThreads() {
        List<Row> rows = List.of(
                row(ContenderList.OURS, 1, 900, 100, 600),
                row(ContenderList.OURS, 8, 4000),
                row(ContenderList.NAIVE, 1, 200),
                row("npp", 1, 300),
                row("npp", 8, 1000),
                row("npp, one process", 8, 2500),
                row(ContenderList.NAIVE, 8, 2000));

        assertThat(Ratios.of(rows, 8).stream().map(ratio -> ratio.against() + " " + ratio.value()))
                .containsExactly("naive 3.0", "npp 2.0", "npp, one process 1.6");
    }
}
