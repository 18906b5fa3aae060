package io.tensorfeed.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;

/**
 * As much of Confluent's schema registry API as serializers use, on loopback. It checks no compatibility. Run alone, it
 * prints its URL and serves until it is killed; an argument is the Authorization header that it then demands.
 */
final class RegistryStandIn implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern ID = Pattern.compile("GET /schemas/ids/(\\d{1,10})");
    private static final Pattern SUBJECT = Pattern.compile("POST /subjects/([^/]+)(/versions)?");
    private static final Pattern VERSION = Pattern.compile("GET /subjects/([^/]+)/versions/(latest|\\d{1,9})");

    /** Not 1, so that an id cannot pass for a version. */
    private static final int FIRST_ID = 301;

    private record Answer(int status, Object body) {
        static Answer error(int code, String message) {
            return new Answer(code < 1000 ? code : code / 100, Map.of("error_code", code, "message", message));
        }
    }

    private final HttpServer server;
    private final String authorization;
    private final List<String> schemas = new ArrayList<>();
    private final Map<String, List<Integer>> subjects = new TreeMap<>();
    private boolean down;
    private int turnedAway;

    /** Either may be null: no login, and no TLS. */
    RegistryStandIn(String authorization, SSLContext tls) throws IOException {
        this.authorization = authorization;
        InetSocketAddress loopback = new InetSocketAddress("127.0.0.1", 0);
        if (tls == null) {
            server = HttpServer.create(loopback, 0);
        } else {
            HttpsServer secure = HttpsServer.create(loopback, 0);
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
            server = secure;
        }
        server.createContext("/", this::serve);
        server.start();
    }

    public static void main(String[] args) throws IOException {
        System.out.println(new RegistryStandIn(args.length == 0 ? null : args[0], null).url());
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** While it is down, every request gets a 503. */
    synchronized void setDown(boolean down) {
        this.down = down;
    }

    /** How many requests came while it was down. */
    synchronized int turnedAway() {
        return turnedAway;
    }

    synchronized List<String> subjects() {
        return List.copyOf(subjects.keySet());
    }

    /** As in the real one, a schema has one id under all subjects, and a change to its documentation makes another. */
    synchronized int register(String subject, Schema schema) {
        if (!schemas.contains(schema.toString())) {
            schemas.add(schema.toString());
        }
        int id = FIRST_ID + schemas.indexOf(schema.toString());
        List<Integer> versions = subjects.computeIfAbsent(subject, absent -> new ArrayList<>());
        if (!versions.contains(id)) {
            versions.add(id);
        }
        return id;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange, exchange.getRequestBody().readAllBytes());
            byte[] body = JSON.writeValueAsBytes(answer.body());
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private synchronized Answer answer(HttpExchange exchange, byte[] body) throws IOException {
        if (down) {
            turnedAway++;
            return Answer.error(503, "down");
        }
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            return Answer.error(401, "Unauthorized");
        }
        String request =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        Matcher id = ID.matcher(request);
        Matcher subject = SUBJECT.matcher(request);
        Matcher version = VERSION.matcher(request);
        if (id.matches()) {
            long index = Long.parseLong(id.group(1)) - FIRST_ID;
            return index < 0 || index >= schemas.size()
                    ? Answer.error(40403, "no such schema")
                    : new Answer(200, Map.of("schema", schemas.get((int) index)));
        } else if (subject.matches()) {
            return String.valueOf(exchange.getRequestHeaders().getFirst("Content-Type"))
                            .contains("json")
                    ? post(subject.group(1), subject.group(2) != null, JSON.readTree(body))
                    : Answer.error(415, "not JSON");
        } else if (version.matches()) {
            int latest = subjects.getOrDefault(version.group(1), List.of()).size();
            return version(
                    version.group(1), version.group(2).equals("latest") ? latest : Integer.parseInt(version.group(2)));
        }
        return switch (request) {
            case "GET /subjects" -> new Answer(200, subjects.keySet());
            case "GET /schemas/types" -> new Answer(200, List.of("AVRO"));
            default -> Answer.error(404, "no such path");
        };
    }

    private Answer post(String subject, boolean register, JsonNode body) {
        Schema schema;
        try {
            schema = new Schema.Parser().parse(body.path("schema").asText());
        } catch (AvroRuntimeException e) {
            return Answer.error(42201, "not a valid schema");
        }
        if (register) {
            return new Answer(200, Map.of("id", register(subject, schema)));
        }
        if (!subjects.containsKey(subject)) {
            return Answer.error(40401, "no such subject");
        }
        int index = subjects.get(subject).indexOf(FIRST_ID + schemas.indexOf(schema.toString()));
        return index < 0 ? Answer.error(40403, "no such schema") : version(subject, index + 1);
    }

    private Answer version(String subject, int version) {
        List<Integer> versions = subjects.getOrDefault(subject, List.of());
        if (version < 1 || version > versions.size()) {
            return Answer.error(versions.isEmpty() ? 40401 : 40402, "no such subject or version");
        }
        int id = versions.get(version - 1);
        return new Answer(
                200, Map.of("subject", subject, "version", version, "id", id, "schema", schemas.get(id - FIRST_ID)));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
