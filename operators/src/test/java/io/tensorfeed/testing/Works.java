package io.tensorfeed.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineRun;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.plan.Planner;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs engines as a converter would. */
public final class Works {
    public static final Recipe AS_IS = Recipe.builder("as-is")
            .fit(Fit.NONE)
            .dtype(Dtype.UINT8)
            .layout(TensorLayout.HWC)
            .build();

    private Works() {}

    public static Work of(Frame frame, Recipe... recipes) {
        try {
            ValidFrame valid = new Validator(Limits.DEFAULT).validate(frame, picture -> {});
            Planner planner = new Planner();
            return new Work(
                    valid,
                    Selection.of(List.of(recipes), frame, valid.picture()).targets().stream()
                            .map(target -> planner.task(valid.picture(), target))
                            .toList(),
                    null);
        } catch (RejectedFrameException e) {
            throw new AssertionError(e.finding().toString(), e);
        }
    }

    public static List<Outcome> run(QueuedEngine engine, List<Work> works) {
        List<Outcome> outcomes = new ArrayList<>();
        for (Work work : works) {
            while (!engine.offer(work)) {
                outcomes.add(engine.take());
            }
            Optional.ofNullable(engine.poll()).ifPresent(outcomes::add);
        }
        while (outcomes.size() < works.size()) {
            outcomes.add(engine.take());
        }
        return outcomes;
    }

    /** A square of noise, to be kept as it is. */
    public static Work gray(int side) {
        return of(
                Frame.builder("camera", 0, "gray8", side, side)
                        .data(new RandomFrames(side).bytes(side * side))
                        .build(),
                AS_IS);
    }

    public static List<Outcome> onCpu(List<Work> works) {
        return run(new QueuedEngine(new CpuEngine()), works);
    }

    public static byte[] tensor(Outcome outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Converted.class);
        return ((Outcome.Converted) outcome).tensors().get(0).toArray();
    }

    public static byte[] tensor(Frame frame, Recipe recipe) {
        return tensor(onCpu(List.of(of(frame, recipe))).get(0));
    }

    /** Each outcome's tensors, or its error, in a form that compares by content and prints briefly. */
    public static List<Object> contents(List<Outcome> outcomes) {
        return outcomes.stream()
                .<Object>map(outcome -> outcome instanceof Outcome.Converted converted ? converted.tensors() : outcome)
                .toList();
    }

    public static double meanDifference(byte[] first, byte[] second) {
        assertThat(first.length).isEqualTo(second.length);
        return IntStream.range(0, first.length)
                .map(at -> Math.abs((first[at] & 0xff) - (second[at] & 0xff)))
                .average()
                .orElseThrow();
    }

    /** Keeps every second tensor on the device, and reads it from there. */
    public static void assertKeptAsOnCpu(QueuedEngine engine, Context context, Work work) {
        List<ByteSlice> expected = ((Outcome.Converted) onCpu(List.of(work)).get(0)).tensors();
        List<TensorTask> tasks = new ArrayList<>(work.tasks());
        List<ByteSlice> actual = new ArrayList<>(Collections.nCopies(tasks.size(), null));
        for (int task = 0; task < tasks.size(); task += 2) {
            tasks.set(task, tasks.get(task).keptOnDevice());
        }
        engine.beforeRelease = run -> {
            for (int task = 0; task < tasks.size(); task += 2) {
                actual.set(task, ByteSlice.of(new byte[expected.get(task).length()]));
                context.read(run.addressOf(task), actual.get(task));
            }
        };
        List<ByteSlice> downloaded = ((Outcome.Converted) run(engine, List.of(new Work(work.surface(), tasks, null)))
                        .get(0))
                .tensors();
        for (int index = 0; index < downloaded.size(); index++) {
            actual.set(2 * index + 1, downloaded.get(index));
        }
        assertThat(actual).isEqualTo(expected);
    }

    /** What decoding an image says of it, or null. */
    public static Finding warning(Engine engine, Work work) {
        EngineRun run = EngineRun.start(engine, work);
        while (!run.isDone()) {
            run.step().await();
            run.advance();
        }
        run.release();
        return run.warning();
    }
}
