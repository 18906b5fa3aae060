package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints what the events say. */
record DemoReport(PrintWriter out) {
    private static final int PROBLEMS_SHOWN = 10;

    void cameras(List<DemoCamera> cameras) {
        String label = "Cameras";
        for (DemoCamera camera : cameras) {
            line(label, "%-11s %s".formatted(camera.streamId(), camera.sensor().describe()));
            label = "";
        }
    }

    void results(DeliveryCheck deliveries, int slots, Duration elapsed) {
        List<FrameEvent> events = deliveries.events();
        line("Backend", String.join("; ", count(events, DemoReport::backendOf).keySet()));
        line("Slots", slots + ", of which " + deliveries.busyPartitions() + " received frames");
        line("Decoders", counts(events, FrameEvent::decoder));
        line(
                "Frames",
                counts(events, FrameEvent::status) + "; " + deliveries.tensorCount() + " tensors, "
                        + deliveries.predictionCount() + " predictions");
        long rate = Math.round(events.size() * 1e9 / elapsed.toNanos());
        line("Speed", rate + " frames a second from Kafka to Kafka, warm-up included");
        String label = "Rejected";
        for (FrameEvent event : events) {
            for (Finding finding : event.findings()) {
                if (finding.severity().equals(Finding.ERROR)) {
                    line(label, deliveries.shotOf(event).name() + " " + finding.code());
                    line("", "  " + finding.message());
                    label = "";
                }
            }
        }
    }

    void verdict(List<String> problems) {
        if (problems.isEmpty()) {
            line("Checks", "passed: one event a frame, in order; only the broken frames rejected;");
            line("", "every tensor matches the CPU's and the picture that was drawn;");
            line("", "the model's box is on the ball in every picture");
            return;
        }
        line("Checks", "FAILED, with " + problems.size() + " problem(s)");
        problems.stream().limit(PROBLEMS_SHOWN).forEach(problem -> line("", problem));
    }

    void line(String label, String text) {
        out.println("%-9s %s".formatted(label, text));
        out.flush();
    }

    private static String backendOf(FrameEvent event) {
        return event.backend() + (event.device() == null ? "" : " on " + event.device());
    }

    private static String counts(List<FrameEvent> events, Function<FrameEvent, @Nullable String> field) {
        return count(events, field).entrySet().stream()
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .collect(Collectors.joining(", "));
    }

    private static Map<String, Long> count(List<FrameEvent> events, Function<FrameEvent, @Nullable String> field) {
        return events.stream()
                .map(field)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()));
    }
}
