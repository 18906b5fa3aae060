package io.tensorfeed.job.kafka;

import io.tensorfeed.job.config.ConfigException;
import java.nio.file.NoSuchFileException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Says why Kafka refused a client's properties. Kafka's own messages quote values, and any value may be a secret. */
public final class ClientErrors {
    private static final Pattern INVALID_VALUE =
            Pattern.compile("Invalid value .* for configuration (\\S+?)(?:: (.*))?$", Pattern.DOTALL);

    private ClientErrors() {}

    /** The refusal, with no value in it and no cause. */
    public static ConfigException refused(String section, Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        String message = root.getMessage() == null ? root.getClass().getName() : root.getMessage();
        Matcher invalid = INVALID_VALUE.matcher(message);
        if (invalid.find()) {
            String why = invalid.group(2);
            // A class that is not found is named a second time.
            message = invalid.group(1) + " has a value that Kafka refuses"
                    + (why == null ? "" : ": " + why.replaceAll("(?s)Class .* could", "the class could"));
        } else if (message.contains("JAAS config") && !message.startsWith("Could not find")) {
            // The parser quotes the word that it stumbled on, which is most often a part of the password.
            message = "sasl.jaas.config is malformed; it should read: MODULE required username=\"...\""
                    + " password=\"...\";";
        } else if (root instanceof NoSuchFileException) {
            message += ": no such file";
        }
        return new ConfigException(section + ": " + message);
    }

    /** The bootstrap address. One is typed as a URL at times, with a login in front that Kafka would log. */
    static String addressWithoutLogin(Properties client) throws ConfigException {
        String address = client.getProperty("bootstrap.servers", "");
        if (address.contains("@")) {
            throw new ConfigException(
                    "the bootstrap address holds an @; give HOST:PORT, and put the login in sasl.jaas.config");
        }
        return address;
    }
}
