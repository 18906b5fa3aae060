package io.tensorfeed.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A job that was submitted to a {@link FlinkCluster}. */
public record ClusterJob(FlinkCluster cluster, String id) {
    private static final Set<String> ENDED = Set.of("FAILED", "CANCELED", "FINISHED");

    /** Asks the REST API, under this job's path. */
    public JsonNode get(String path) throws IOException, InterruptedException {
        return cluster.get("/jobs/" + id + path);
    }

    public String state() throws IOException, InterruptedException {
        return get("/status").path("status").asText();
    }

    /** Throws if the job has ended. */
    public void requireAlive() throws IOException, InterruptedException {
        String state = state();
        if (ENDED.contains(state)) {
            throw new AssertionError("the job is " + state + " after " + failures());
        }
    }

    /** Returns once a checkpoint that began after this call has completed, and so every task is running. */
    public void awaitCheckpoint() throws Exception {
        long since = System.currentTimeMillis();
        Await.until("a checkpoint", () -> {
            requireAlive();
            return get("/checkpoints").at("/latest/completed/trigger_timestamp").asLong() > since;
        });
    }

    /** Returns once a new JobManager runs the job. */
    public void awaitRecovered() throws Exception {
        Await.until(
                "the job to be recovered",
                () -> cluster.get("/jobs").findValuesAsText("id").contains(id) && state().equals("RUNNING"));
    }

    /** The deepest cause of each failure that Flink remembers, the newest first. */
    public List<String> failures() throws IOException, InterruptedException {
        List<String> causes = new ArrayList<>();
        for (JsonNode entry : get("/exceptions?maxExceptions=1000").at("/exceptionHistory/entries")) {
            causes.add(deepestCause(entry.path("stacktrace").asText()));
        }
        return causes;
    }

    private static String deepestCause(String trace) {
        return trace.lines()
                .reduce((cause, line) -> line.startsWith("Caused by: ") ? line.substring(11) : cause)
                .orElse("");
    }

    /** Stops the job, and returns the savepoint's URI, for {@code submit(yaml, "--fromSavepoint", uri)}. */
    public String stopWithSavepoint() throws Exception {
        String request = "/savepoints/"
                + cluster.call("POST", "/jobs/" + id + "/stop", "{}")
                        .path("request-id")
                        .asText();
        Await.until("the savepoint", () -> get(request).hasNonNull("operation"));
        JsonNode operation = get(request).path("operation");
        if (!operation.hasNonNull("location")) {
            throw new AssertionError("the savepoint failed: "
                    + deepestCause(operation.at("/failure-cause/stack-trace").asText()));
        }
        Await.until("the job to finish", () -> state().equals("FINISHED"));
        return operation.path("location").asText();
    }

    public void cancel() throws Exception {
        cluster.call("PATCH", "/jobs/" + id + "?mode=cancel", "");
        Await.until("the job to be cancelled", () -> state().equals("CANCELED"));
    }
}
