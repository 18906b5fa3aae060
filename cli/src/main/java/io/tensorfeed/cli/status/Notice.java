package io.tensorfeed.cli.status;

import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.common.errors.RetriableException;

/** Why the fleet cannot be shown as it is, and what to do about that. */
public record Notice(Kind kind, String title, String advice) {
    public enum Kind {
        LOADING,
        KAFKA_DOWN,
        REFUSED,
        NO_TOPIC,
        EMPTY,
        JOB_DOWN,
        NO_CAMERAS,
        INCOMPLETE
    }

    public static final Notice LOADING = new Notice(
            Kind.LOADING,
            "Reading the status topic",
            "This takes a few seconds. If it takes longer, check the brokers' address in `--bootstrap` or `--config`.");

    static final Notice EMPTY = new Notice(
            Kind.EMPTY,
            "No job has reported",
            "Start the job, or try one with `tensorfeed demo`. If it is running, check that its `topics.status` names"
                    + " this topic. A job finds a new topic within a minute.");

    static final Notice NO_CAMERAS = new Notice(
            Kind.NO_CAMERAS,
            "The job is running, but no camera has sent a frame",
            "Start `tensorfeed ingest`, or send a file with `tensorfeed send clip.mp4 --pace --loop`.");

    static final Notice ALL_ENDED =
            new Notice(Kind.NO_CAMERAS, "The job is running, but every stream has ended", NO_CAMERAS.advice());

    static final Notice ALL_REJECTED = new Notice(
            Kind.NO_CAMERAS,
            "Records are coming, but all are rejected",
            "None is a frame that the job can read. `tensorfeed tail --status rejected` shows why.");

    static Notice jobDown(String job) {
        return new Notice(
                Kind.JOB_DOWN,
                "The job " + Text.quote(job) + " is not running",
                "It has stopped reporting, so the state of its cameras is unknown. See in Flink whether it has failed,"
                        + " is restarting, or is held up by Kafka.");
    }

    static Notice incomplete(String title, String advice) {
        return new Notice(Kind.INCOMPLETE, title, advice);
    }

    /** For what opening or reading the topic threw. */
    public static Notice of(Exception failure) {
        String cause = StringUtils.capitalize(String.valueOf(failure.getMessage())) + ". ";
        if (failure instanceof MissingTopicException) {
            return new Notice(
                    Kind.NO_TOPIC,
                    "The status topic does not exist",
                    cause + "A running job finds it within a minute.");
        } else if (failure instanceof IOException || failure instanceof RetriableException) {
            return new Notice(
                    Kind.KAFKA_DOWN,
                    "Kafka does not answer",
                    (failure instanceof IOException ? cause : "The brokers have stopped answering. ")
                            + "Start the brokers, or name the right ones with `--bootstrap` or `--config`.");
        }
        return new Notice(
                Kind.REFUSED,
                "The status topic cannot be read",
                cause + "Check the login in `--config`, which needs the rights Describe and Read on the topic.");
    }
}
