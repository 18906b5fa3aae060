package io.tensorfeed.cli;

import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.text.TextFiles;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one message on standard error and an exit status. */
final class Failures {
    private static final String PREFIX = "tensorfeed: ";

    private Failures() {}

    static int wrongCall(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println(PREFIX + mistake.getMessage());
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        err.flush();
        return ExitStatus.WRONG_CALL;
    }

    static int report(Throwable failure, PrintWriter err) {
        if (System.getenv("TENSORFEED_DEBUG") != null) {
            failure.printStackTrace(err);
        }
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        // Flink wraps what a task throws, so what explains itself may lie anywhere in the chain.
        Throwable known = chain.stream()
                .filter(link -> isMistake(link) || link instanceof FatalDeviceException)
                .findFirst()
                .orElse(null);
        err.println(PREFIX + (known == null ? summary(failure, chain.get(chain.size() - 1)) : describe(known)));
        err.flush();
        return known != null && isMistake(known) ? ExitStatus.WRONG_CALL : ExitStatus.FAILED;
    }

    private static boolean isMistake(Throwable failure) {
        return failure instanceof ConfigException
                || failure instanceof BackendUnavailableException
                || failure instanceof InvalidSettingException;
    }

    private static String summary(Throwable failure, Throwable root) {
        String outer = describe(failure);
        String inner = describe(root);
        if (inner.contains(outer) || outer.equals(root.toString())) {
            return inner;
        }
        return outer.contains(inner) ? outer : outer + ": " + inner;
    }

    private static String describe(Throwable failure) {
        String message = failure.getMessage();
        if (failure instanceof FileSystemException named) {
            return named.getFile() + ": " + TextFiles.reason(named);
        } else if (failure instanceof OutOfMemoryError) {
            return "out of memory (" + message + "); raise the heap, as in TENSORFEED_JAVA_OPTS=-Xmx4g";
        }
        return message == null || failure instanceof Error ? failure.toString() : message;
    }
}
