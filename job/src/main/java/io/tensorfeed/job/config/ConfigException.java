package io.tensorfeed.job.config;

/**
 * The configuration cannot be used. The message is complete and fit to show. There is never a cause, since a parser's
 * own exception may quote a line that holds a secret.
 */
public class ConfigException extends Exception {
    private static final long serialVersionUID = 1L;

    public ConfigException(String message) {
        super(message);
    }
}
