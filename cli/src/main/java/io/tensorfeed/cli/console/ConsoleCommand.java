package io.tensorfeed.cli.console;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.options.InterruptHook;
import io.tensorfeed.cli.options.KafkaOptions;
import io.tensorfeed.cli.options.ListenAddress;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "console",
        description = {
            "Serve a web page that shows the cameras, what the models see, and the job.",
            "It only reads the status topic, and runs until interrupted."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed console",
            "  tensorfeed console --config tensorfeed.yaml --host 0.0.0.0 --allow-host console.example.com"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ConsoleCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    KafkaOptions kafka;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where it listens (${DEFAULT-VALUE}).")
    String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "Its port, or 0 for any (${DEFAULT-VALUE}).")
    int port = ConsoleServer.DEFAULT_PORT;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            description = "A host name that browsers may use for it. Addresses and localhost always work.")
    List<String> names = new ArrayList<>();

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        Clients clients = kafka.clients(kafka.config());
        InetSocketAddress address = ListenAddress.of(host, port);
        names.add(host);
        CountDownLatch stopped = new CountDownLatch(1);
        try (InterruptHook signal = new InterruptHook(stopped::countDown, Duration.ofSeconds(1));
                ConsoleServer server = new ConsoleServer(clients, address, names)) {
            if (!address.getAddress().isLoopbackAddress()) {
                spec.commandLine()
                        .getErr()
                        .println(
                                "tensorfeed: warning: there is no login, so whoever reaches this port sees the cameras");
            }
            spec.commandLine().getOut().println("The console is at " + server.url() + " until Ctrl-C.");
            stopped.await();
        } catch (BindException e) {
            throw ListenAddress.refused(address, e);
        }
        return ExitStatus.DONE;
    }
}
