package io.tensorfeed.cli.status;

import io.tensorfeed.schemas.status.SlotStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** All that is kept of one job's slots. Statuses may come in any order. */
public final class JobWatch {
    /**
     * How a job stands now.
     *
     * @param slots how many it has
     * @param reporting the latest status of each slot that still writes one; empty if the job is not running
     */
    public record JobRow(String name, long heardMillis, int slots, List<SlotStatus> reporting) {}

    /** Rates are the sums over the slots, and the lag is the worst slot's. */
    public record History(Series.Line records, Series.Line outputs, Series.Line lag) {}

    private record SlotSeries(Series records, Series outputs, Series lag) {}

    private final Map<Integer, Heard<SlotStatus>> slots = new TreeMap<>();
    private final Map<Integer, SlotSeries> series = new HashMap<>();
    private Heard<SlotStatus> newest;

    JobWatch(Heard<SlotStatus> first) {
        newest = first;
    }

    void add(Heard<SlotStatus> heard) {
        SlotStatus status = heard.status();
        newest = heard.orNewer(newest);
        slots.merge(status.slot(), heard, (known, next) -> next.orNewer(known));
        SlotSeries own =
                series.computeIfAbsent(status.slot(), slot -> new SlotSeries(new Series(), new Series(), new Series()));
        own.records.put(heard.millis(), status.recordRate());
        own.outputs.put(heard.millis(), status.outputRate());
        own.lag.put(heard.millis(), status.lagSeconds());
    }

    long heardMillis() {
        return newest.millis();
    }

    JobRow row(long now) {
        int count = newest.status().slots();
        List<SlotStatus> reporting = slots.values().stream()
                .filter(heard -> heard.isFresh(now) && heard.status().slots() == count)
                .map(Heard::status)
                .toList();
        return new JobRow(newest.status().job(), newest.millis(), count, reporting);
    }

    History history() {
        return new History(
                line(SlotSeries::records, Float::sum),
                line(SlotSeries::outputs, Float::sum),
                line(SlotSeries::lag, Math::max));
    }

    private Series.Line line(Function<SlotSeries, Series> figure, BinaryOperator<Float> how) {
        return Series.combine(series.values().stream().map(figure).toList(), how);
    }
}
