package io.tensorfeed.cli.console;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tensorfeed.cli.status.Cures;
import io.tensorfeed.job.kafka.Clients;
import java.io.IOException;
import java.io.StringReader;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Serves the console's page, and the fleet as JSON. It answers only GET and HEAD, and changes nothing. */
public final class ConsoleServer implements AutoCloseable {
    public static final int DEFAULT_PORT = 9280;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern FILE = Pattern.compile("/[a-zA-Z.]+\\.(html|css|js|svg)");
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-f:.]+]|[^:]+)(:\\d+)?");
    private static final Pattern ADDRESS = Pattern.compile("localhost|\\d+(\\.\\d+){3}|\\[.*");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html",
            "css", "text/css",
            "js", "text/javascript",
            "svg", "image/svg+xml");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                            + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                            + " require-trusted-types-for 'script'",
            "Cross-Origin-Resource-Policy", "same-origin",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cache-Control", "no-store");

    private record Answer(int status, String type, String body) {
        static Answer text(int status, String message) {
            return new Answer(status, "text/plain", message + "\n");
        }
    }

    private static final Answer NOT_FOUND = Answer.text(HttpURLConnection.HTTP_NOT_FOUND, "There is no such thing.");

    private final Map<String, String> cures = Cures.byCode();
    private final String plots = plotLibrary();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final StatusFollower follower;
    private final List<String> names;
    private final HttpServer server;

    /**
     * Listens at once, and reads Kafka in the background.
     *
     * @param names by which a browser may know the server, besides localhost and any address
     */
    public ConsoleServer(Clients clients, InetSocketAddress address, List<String> names) throws IOException {
        this.names = names.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .toList();
        follower = new StatusFollower(clients);
        server = HttpServer.create(address, 0);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
        follower.start();
    }

    /** The folder of uPlot's files, which is named for its version. */
    private static String plotLibrary() throws IOException {
        Properties about = new Properties();
        about.load(new StringReader(IOUtils.resourceToString(
                "/META-INF/maven/org.webjars.npm/uplot/pom.properties", StandardCharsets.UTF_8)));
        return "/META-INF/resources/webjars/uplot/" + about.getProperty("version") + "/dist";
    }

    /** What to open in a browser on this machine. */
    public String url() {
        InetAddress address = server.getAddress().getAddress();
        String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort() + "/";
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange);
            Headers headers = exchange.getResponseHeaders();
            HEADERS.forEach(headers::set);
            headers.set("Content-Type", answer.type + "; charset=utf-8");
            byte[] body = answer.body.getBytes(StandardCharsets.UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(answer.status, head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException {
        if (!isOwnName(exchange.getRequestHeaders().getFirst("Host"))) {
            return Answer.text(
                    HttpURLConnection.HTTP_FORBIDDEN,
                    "The console does not know this host name. Use its address, or start it with --allow-host NAME.");
        } else if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", "GET, HEAD");
            return Answer.text(HttpURLConnection.HTTP_BAD_METHOD, "The console changes nothing.");
        }
        String path = exchange.getRequestURI().getRawPath();
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        String id = URLDecoder.decode(query.replaceFirst("^id=", ""), StandardCharsets.UTF_8);
        return switch (path) {
            case "/api/fleet" -> json(Optional.of(follower.overview()));
            case "/api/cures" -> json(Optional.of(cures));
            case "/api/camera" -> json(follower.fleet().camera(id));
            case "/api/preview" -> json(follower.fleet().preview(id));
            case "/api/job" -> json(follower.fleet().job(id));
            case "/" -> file("/index.html");
            default -> file(path);
        };
    }

    /** Another site could point its own name at this machine, and then read the console as a part of itself. */
    private boolean isOwnName(@Nullable String header) {
        Matcher host = HOST.matcher(Objects.requireNonNullElse(header, "").toLowerCase(Locale.ROOT));
        return host.matches() && (ADDRESS.matcher(host.group(1)).matches() || names.contains(host.group(1)));
    }

    /** What is not known is null, since the page asks for cameras that may have gone. */
    private static Answer json(Optional<?> value) throws IOException {
        return new Answer(HttpURLConnection.HTTP_OK, "application/json", JSON.writeValueAsString(value.orElse(null)));
    }

    private Answer file(String path) throws IOException {
        Matcher name = FILE.matcher(path);
        URL file = name.matches()
                ? ConsoleServer.class.getResource((path.startsWith("/uPlot.") ? plots : "page") + path)
                : null;
        return file == null
                ? NOT_FOUND
                : new Answer(
                        HttpURLConnection.HTTP_OK,
                        Objects.requireNonNull(TYPES.get(name.group(1))),
                        IOUtils.toString(file, StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        follower.close();
        server.stop(0);
        threads.shutdownNow();
    }
}
