package io.tensorfeed.job.kafka;

import io.tensorfeed.job.config.ConfigException;

/** The brokers have no topic of that name. The message says which setting named it. */
public final class MissingTopicException extends ConfigException {
    private static final long serialVersionUID = 1L;

    MissingTopicException(String message) {
        super(message);
    }
}
