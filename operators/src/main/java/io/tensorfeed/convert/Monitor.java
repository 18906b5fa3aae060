package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.health.Look;
import io.tensorfeed.health.LookSchedule;
import io.tensorfeed.health.SlotLoad;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.health.Vitals;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.TensorSummary;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.stream.HealthWatch;
import io.tensorfeed.stream.Partition;
import io.tensorfeed.stream.StreamNews;
import io.tensorfeed.video.VideoDecoderKind;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Watches the streams' health as their records pass, and publishes the start and the end of each fault. */
@Internal
public final class Monitor {
    /** The attribute of a fault's end that names the fault. */
    private static final String ENDED = "tensorfeed.ended";

    /** How a slot and its streams have stood since the last report. */
    public record Report(long timeMillis, SlotLoad.Figures load, List<StreamStatus> streams) {}

    private final HealthWatch watch;
    private final Engine engine;
    private final Publisher publisher;
    private final InstantSource clock;
    private final LookSchedule looks = new LookSchedule();
    private final SlotLoad load = new SlotLoad();

    /** Those that are read here. The table also holds restored streams of other slots. */
    private final Map<Partition, SlotLoad.Lag> partitions = new HashMap<>();

    private @Nullable StatusSink status;
    private long reportedMillis;

    Monitor(HealthWatch watch, Engine engine, ConverterHost host) {
        this.watch = watch;
        this.engine = engine;
        publisher = host.publisher();
        clock = host.clock();
    }

    /** From now on it judges rates and pictures too, and shows its looks to the sink. */
    public void start(StatusSink sink) {
        status = sink;
        watch.watchRates();
        reportedMillis = clock.millis();
    }

    public Report report() {
        long now = clock.millis();
        double seconds = Math.max(1, now - reportedMillis) / 1e3;
        reportedMillis = now;
        // A stream that has changed its partition has left a copy behind, which is no longer heard.
        Map<String, StreamStatus> byId = new LinkedHashMap<>();
        BinaryOperator<StreamStatus> lastHeard =
                BinaryOperator.maxBy(Comparator.comparingLong(StreamStatus::lastFrameMillis));
        partitions.keySet().stream()
                .flatMap(partition -> watch.report(partition, seconds).stream())
                .forEach(stream -> byId.merge(stream.streamId(), stream, lastHeard));
        List<StreamStatus> streams = List.copyOf(byId.values());
        looks.shareAmong(
                (int) streams.stream().filter(stream -> stream.rate() > 0).count());
        return new Report(now, load.take(seconds, partitions.values()), streams);
    }

    /** Takes a record that has just been counted in its stream. */
    void hear(Passage passage) {
        Partition partition = Partition.of(passage.envelope.source());
        Long stamp = passage.envelope.timestampMicros();
        long now = clock.millis();
        long recordMillis = stamp == null ? now : stamp / 1000;
        lagOf(partition).arrive(now, recordMillis);
        if (passage.streamId != null) {
            watch.hear(partition, passage.streamId, recordMillis).forEach(this::publish);
        }
    }

    /** Notes that the record which was just heard ends its video. */
    void hearEnd(Passage passage) {
        Vitals vitals = vitalsOf(passage);
        if (vitals != null) {
            vitals.hearEnd();
        }
    }

    boolean wantsLook(Passage passage, LookSchedule.ChosenBy chosen) {
        Vitals vitals = status == null || !passage.isAccepted() ? null : vitalsOf(passage);
        return vitals != null && looks.take(vitals.turn, chosen, clock.millis());
    }

    /** Takes a record's result as it was published. */
    void published(Passage passage, FrameResult result) {
        Vitals vitals = status == null ? null : vitalsOf(passage);
        load.count(result.tensors().size() + result.predictions().size());
        if (status == null || vitals == null) {
            return;
        }
        long now = clock.millis();
        vitals.count(result.event(), passage.wanted, now);
        if (passage.entryPoint && passage.view != null) {
            vitals.pictures.passEntryPoint();
        }
        Look look = passage.look;
        if (look != null) {
            int width = passage.view().width();
            int height = passage.view().height();
            List<Preview.RecipeView> views = viewsOf(result);
            status.show(passage.frame().streamId(), () -> new Preview(now, width, height, look.preview(), views));
            boolean isVideo = passage.decoder instanceof VideoDecoderKind;
            watch.judge(Partition.of(passage.envelope.source()), passage.frame().streamId(), look, isVideo)
                    .forEach(this::publish);
        }
    }

    /** The caller publishes what is found, once the streams' frames have had their results. */
    List<StreamNews> caughtUp(Partition partition, FrameInput.CaughtUp news) {
        lagOf(partition).readUntil(news.untilMillis());
        return watch.findSilent(partition, news.sinceMillis(), news.untilMillis());
    }

    /** The event has no source, so that whoever removes duplicates by source does not take it for a frame's. */
    void publish(StreamNews news) {
        FrameEvent event = new FrameEvent(
                FrameEvent.KIND_STREAM,
                news.streamId(),
                news.sequence(),
                news.generation(),
                news.timeMillis() * 1000,
                news.ended() == null ? Map.of() : Map.of(ENDED, news.ended().name()),
                null,
                FrameEvent.ACCEPTED,
                List.of(news.finding()),
                List.of(),
                Spelling.of(engine.backend()),
                engine.device(),
                null,
                Map.of());
        publisher.commit(Ticket.NONE, new FrameResult(event, List.of(), Envelope.NONE));
    }

    private @Nullable Vitals vitalsOf(Passage passage) {
        return passage.streamId == null
                ? null
                : watch.vitals(Partition.of(passage.envelope.source()), passage.streamId);
    }

    private SlotLoad.Lag lagOf(Partition partition) {
        return partitions.computeIfAbsent(partition, absent -> new SlotLoad.Lag());
    }

    /** Of the tensors of regions, only those in which a model found boxes. */
    private static List<Preview.RecipeView> viewsOf(FrameResult result) {
        List<Preview.RecipeView> views = new ArrayList<>();
        for (TensorSummary tensor : result.event().tensors()) {
            List<Detection> boxes = result.predictions().stream()
                    .filter(prediction -> prediction.recipe().equals(tensor.recipe())
                            && Objects.equals(prediction.region(), tensor.region()))
                    .flatMap(prediction -> prediction.detections().stream())
                    .toList();
            if (tensor.region() == null || !boxes.isEmpty()) {
                views.add(new Preview.RecipeView(tensor, boxes));
            }
        }
        return views;
    }
}
