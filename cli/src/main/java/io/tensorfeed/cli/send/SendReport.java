package io.tensorfeed.cli.send;

import io.tensorfeed.schemas.Text;
import java.io.PrintWriter;
import java.util.Locale;

/** Counts what became of the frames, and tells the user. Thread-safe. */
final class SendReport {
    /** A live camera could otherwise fill the screen with one fault. */
    private static final int FAULTS_BETWEEN_REPORTS = 10;

    private final PrintWriter err;
    private long sent;
    private long dropped;
    private long failed;
    private long bytes;
    private long sentAtReport;
    private long bytesAtReport;
    private int faultsSinceReport;

    SendReport(PrintWriter err) {
        this.err = err;
    }

    synchronized void sent(int length) {
        // An empty record only ends a stream.
        sent += length == 0 ? 0 : 1;
        bytes += length;
    }

    synchronized void dropped() {
        dropped++;
    }

    synchronized void failed(String streamId, String why) {
        failed++;
        if (faultsSinceReport++ < FAULTS_BETWEEN_REPORTS) {
            say(streamId, "not sent: " + why);
        }
    }

    /** A gap in a recording fails the run. A camera's network is expected to lose a packet now and then. */
    synchronized void lost(String streamId, String why, boolean fails) {
        failed += fails ? 1 : 0;
        if (faultsSinceReport++ < FAULTS_BETWEEN_REPORTS) {
            say(streamId, "left a gap: " + why);
        }
    }

    void say(String streamId, String news) {
        err.println(Text.quote(streamId) + ": " + news);
    }

    synchronized boolean anyFailed() {
        return failed > 0;
    }

    /** The totals, and the rates over the {@code seconds} since the last report. */
    synchronized void progress(double seconds) {
        err.println(String.format(
                Locale.ROOT,
                "%d sent, %.1f frames/s, %.1f MB/s%s",
                sent,
                (sent - sentAtReport) / seconds,
                (bytes - bytesAtReport) / seconds / 1e6,
                losses()));
        sentAtReport = sent;
        bytesAtReport = bytes;
        faultsSinceReport = 0;
    }

    synchronized void finish(String topic) {
        err.println("Sent " + sent + " frame(s) to " + Text.quote(topic) + losses() + ".");
    }

    private String losses() {
        return (dropped == 0 ? "" : "; " + dropped + " dropped because Kafka was slower")
                + (failed == 0 ? "" : "; " + failed + " could not be sent");
    }
}
