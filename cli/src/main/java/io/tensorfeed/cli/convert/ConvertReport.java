package io.tensorfeed.cli.convert;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Tells the user of the first few findings of each code, and of the totals. */
final class ConvertReport {
    private static final int SHOWN_OF_A_CODE = 5;

    private final PrintWriter err;
    private final Map<String, Long> counts = new HashMap<>();
    private long frames;
    private long rejected;
    private long tensors;
    private long hidden;

    ConvertReport(PrintWriter err) {
        this.err = err;
    }

    void add(long line, FrameEvent event) {
        frames++;
        tensors += event.tensors().size();
        if (event.status().equals(FrameEvent.REJECTED)) {
            rejected++;
        }
        String place = "line " + line + ": ";
        for (Finding finding : event.findings()) {
            if (counts.merge(finding.code(), 1L, Long::sum) > SHOWN_OF_A_CODE) {
                hidden++;
                continue;
            }
            String message = finding.message();
            err.println(place + finding.severity() + " " + finding.code() + ": "
                    + (message.startsWith(place) ? message.substring(place.length()) : message));
        }
    }

    boolean anyRejected() {
        return rejected > 0;
    }

    void finish(Path out) {
        if (hidden > 0) {
            err.println("... and " + count(hidden, "more finding") + " in " + out.resolve(OutputDirectory.EVENTS));
        }
        err.println(count(frames, "frame") + ": " + (frames - rejected) + " accepted, " + rejected + " rejected; "
                + count(tensors, "tensor") + " in " + out);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
