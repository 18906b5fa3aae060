package io.tensorfeed.cli.convert;

import io.tensorfeed.convert.FrameResult;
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
    private final String unit;
    private final Map<String, Long> counts = new HashMap<>();
    private long frames;
    private long rejected;
    private long dropped;
    private long tensors;
    private long predictions;
    private long pictures;
    private long hidden;

    /** {@code unit} is what the frames' numbers count. */
    ConvertReport(PrintWriter err, String unit) {
        this.err = err;
        this.unit = unit;
    }

    void add(long number, FrameResult result) {
        FrameEvent event = result.event();
        frames++;
        tensors += result.tensors().size();
        predictions += result.predictions().size();
        rejected += event.status().equals(FrameEvent.REJECTED) ? 1 : 0;
        dropped += event.status().equals(FrameEvent.DROPPED) ? 1 : 0;
        String place = unit + " " + number + ": ";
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

    void addPicture() {
        pictures++;
    }

    boolean anyRejected() {
        return rejected > 0;
    }

    void finish(Path out) {
        if (hidden > 0) {
            err.println("... and " + count(hidden, "more finding") + " in " + out.resolve(OutputDirectory.EVENTS));
        }
        err.println(
                count(frames, "frame") + ": " + (frames - rejected - dropped) + " accepted, " + rejected + " rejected"
                        + (dropped == 0 ? "" : ", " + dropped + " dropped") + "; " + count(tensors, "tensor")
                        + (predictions == 0 ? "" : ", " + count(predictions, "prediction"))
                        + (pictures == 0 ? "" : ", " + count(pictures, "picture")) + " in " + out);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
