package io.tensorfeed.cli;

import io.tensorfeed.cli.console.ConsoleServer;
import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.settings.Backend;
import java.util.Map;
import org.apache.commons.lang3.function.FailableToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What {@code up} and {@code demo} share. */
final class EmbeddedOptions {
    private static final int MAX_SLOTS = 64;

    @Option(
            names = "--backend",
            paramLabel = "auto|cpu|cuda",
            description = "auto, the default, takes CUDA where it works; cuda never falls back.")
    @Nullable
    Backend backend;

    @Option(names = "--slots", paramLabel = "N", description = "Flink slots, and partitions of each topic.")
    @Nullable
    Integer slots;

    @Option(
            names = "--small-broker",
            description = "Leave the broker at Kafka's default limits, so that records over 1 MB travel as segments.")
    boolean smallBroker;

    @Option(
            names = "--console-port",
            paramLabel = "PORT",
            description =
                    "The console's port; by default " + ConsoleServer.DEFAULT_PORT + " if that is free, and 0 for any.")
    private @Nullable Integer consolePort;

    @Nullable
    Integer consolePort(CommandSpec spec) {
        return consolePort == null ? null : inRange(spec, "--console-port", consolePort, 0, 65_535);
    }

    /** The option's value, or {@code otherwise}. */
    int slots(CommandSpec spec, int otherwise) {
        return inRange(spec, "--slots", slots == null ? otherwise : slots, 1, MAX_SLOTS);
    }

    static int inRange(CommandSpec spec, String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new ParameterException(
                    spec.commandLine(), option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** Runs on servers that are removed afterwards. What fails because Ctrl-C took them away is not reported. */
    int withStack(boolean reachesOut, FailableToIntFunction<LocalStack, Exception> run) throws Exception {
        try (LocalStack stack = LocalStack.create(smallBroker ? EmbeddedBroker.DEFAULT_LIMITS : Map.of(), reachesOut)) {
            try {
                return run.applyAsInt(stack);
            } catch (Exception e) {
                if (stack.isClosing()) {
                    return ExitStatus.FAILED;
                }
                throw e;
            }
        }
    }
}
