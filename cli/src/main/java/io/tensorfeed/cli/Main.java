package io.tensorfeed.cli;

import io.tensorfeed.cli.console.ConsoleCommand;
import io.tensorfeed.cli.convert.ConvertCommand;
import io.tensorfeed.cli.doctor.DoctorCommand;
import io.tensorfeed.cli.fetch.FetchCommand;
import io.tensorfeed.cli.ingest.IngestCommand;
import io.tensorfeed.cli.media.Secrets;
import io.tensorfeed.cli.send.SendCommand;
import io.tensorfeed.cli.status.StreamsCommand;
import io.tensorfeed.cli.tail.TailCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.ToIntFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The {@code tensorfeed} command. A subcommand returns an {@link ExitStatus}, or throws: picocli's {@code
 * ParameterException} for a wrong call, and anything else with a message that is fit to show.
 */
@Command(
        name = "tensorfeed",
        description = "Turns camera frames from Kafka into model-ready tensors.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            CheckCommand.class,
            ApplyCommand.class,
            UpCommand.class,
            SendCommand.class,
            IngestCommand.class,
            ConsoleCommand.class,
            StreamsCommand.class,
            TailCommand.class,
            FetchCommand.class,
            ConvertCommand.class,
            DoctorCommand.class,
            FormatsCommand.class,
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed demo",
            "  tensorfeed up --config tensorfeed.yaml",
            "  tensorfeed send clip.mp4 --pace",
            "  tensorfeed tail",
            "  tensorfeed convert frames.jsonl --config tensorfeed.yaml --out tensors",
            "  tensorfeed convert --help"
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Done.",
            "1:Done but frames were rejected, or the run failed.",
            "2:A wrong call or configuration."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        // UTF-8 whatever the locale: under C, Java 17 would print a stream id's other letters as question marks.
        System.exit(run(
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                args));
    }

    /** Runs a command and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        CommandLine command = new CommandLine(new Main());
        ServiceLoader.load(Subcommand.class).forEach(command::addSubcommand);
        command.setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, given) -> withoutSecrets(err, args, draft -> {
                    mistake.getCommandLine().setErr(draft);
                    return Failures.wrongCall(mistake);
                }))
                .setExecutionExceptionHandler((failure, failed, parsed) ->
                        withoutSecrets(err, args, draft -> Failures.report(failure, draft)));
        try {
            if (args.length == 0) {
                command.usage(err);
                return ExitStatus.WRONG_CALL;
            }
            return command.execute(args);
        } catch (OutOfMemoryError | LinkageError failure) {
            return Failures.report(failure, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** Prints a message with passwords hidden, since it may quote an argument that is a camera's URL. */
    private static int withoutSecrets(PrintWriter err, String[] args, ToIntFunction<PrintWriter> message) {
        StringWriter draft = new StringWriter();
        int status = message.applyAsInt(new PrintWriter(draft));
        err.print(new Secrets(List.of(args)).hide(draft.toString()));
        return status;
    }
}
