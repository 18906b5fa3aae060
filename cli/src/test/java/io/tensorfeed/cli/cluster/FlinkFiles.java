package io.tensorfeed.cli.cluster;

import java.util.Map;
import java.util.stream.Collectors;

/** The text of the files in a test cluster's {@code conf} folder. */
public final class FlinkFiles {
    public static final String LOG4J = """
            rootLogger.level = INFO
            rootLogger.appenderRef.out.ref = out
            appender.out.name = out
            appender.out.type = CONSOLE
            appender.out.layout.type = PatternLayout
            appender.out.layout.pattern = %d{HH:mm:ss.SSS} %p %c{1} - %m%n
            """;

    private FlinkFiles() {}

    /** Each value is YAML already. */
    public static String configYaml(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue() + "\n")
                .collect(Collectors.joining());
    }
}
