package io.tensorfeed.schemas.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.registry.RegistrySettings.Write;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against set answers, in the shapes that the REST API's reference gives. */
class SchemaRegistryTest {
    private static final Frame FRAME = Frame.builder("cam", 1, "gray8", 1, 1).build();

    /** By method and path: the status, a space, and the body. */
    private final Map<String, String> answers = new ConcurrentHashMap<>();

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private String url;

    @BeforeEach
    void serve() throws Exception {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                String request = exchange.getRequestMethod() + " " + exchange.getRequestURI();
                requests.add(request);
                String[] answer = answers.getOrDefault(request, "503 down").split(" ", 2);
                exchange.getResponseHeaders().set("Location", url + "/elsewhere");
                exchange.sendResponseHeaders(Integer.parseInt(answer[0]), 0);
                exchange.getResponseBody().write(answer[1].getBytes(UTF_8));
            }
        });
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private static String holding(Object schema, String more) {
        return "200 {\"schema\": " + new TextNode(schema.toString()) + more + "}";
    }

    private static Frame read(WriterSchemas registry) throws UnreadableRecordException {
        return FrameCodec.decode(FrameCodec.encode(FRAME, Framing.confluent(5)), registry);
    }

    private SchemaRegistry registry() {
        return new SchemaRegistry(RegistrySettings.of(url + "/"));
    }

    @Test
    void aSchemaIsFetchedOnceButAnUnknownIdIsAskedForAgain() throws Exception {
        SchemaRegistry registry = registry();
        answers.put("GET /schemas/ids/5", "404 {\"error_code\": 40403}");
        assertThatThrownBy(() -> read(registry)).isInstanceOf(UnreadableRecordException.class);

        answers.put("GET /schemas/ids/5", holding(FrameCodec.schema(), ""));
        assertThat(List.of(read(registry), read(registry))).containsOnly(FRAME);
        assertThat(requests).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 {"error_code": 50001} | true
            429 slow down             | true
            401 {"error_code": 401}   | false
            403 {"error_code": 40301} | false
            404 <html>no route</html> | false
            404 {"error_code": 404}   | false
            302 moved                 | false
            200 <html>log in</html>   | false
            """)
    void anAnswerThatIsNotAboutTheIdRejectsNoRecord(String answer, boolean outage) {
        answers.put("GET /schemas/ids/5", answer);

        assertThatThrownBy(() -> read(registry()))
                .isInstanceOfSatisfying(
                        RegistryException.class, e -> assertThat(e.isOutage()).isEqualTo(outage));
        assertThat(requests).doesNotContain("GET /elsewhere");
    }

    @Test
    void anIdThatStaysUnknownIsAskedForEverLessOftenAndFoundWithinSeconds() throws Exception {
        AtomicLong now = new AtomicLong();
        SchemaRegistry registry = new SchemaRegistry(RegistrySettings.of(url), () -> Instant.ofEpochMilli(now.get()));
        answers.put("GET /schemas/ids/5", "404 {\"error_code\": 40403}");
        for (int record = 0; record < 1000; record++) {
            now.addAndGet(20);
            assertThatThrownBy(() -> read(registry)).hasMessageContaining("5, is unknown");
        }
        assertThat(requests).hasSizeLessThan(15);

        answers.put("GET /schemas/ids/5", holding(FrameCodec.schema(), ""));
        now.addAndGet(5000);
        assertThat(read(registry)).isEqualTo(FRAME);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        403 {"error_code": 403}   | 200 {"schema": "1"}       | 200 [] | true
        403 {"error_code": 403}   | 403 {"error_code": 403}   | 200 [] | false
        403 {"error_code": 403}   | 404 {"error_code": 40401} | 200 [] | true
            403 {"error_code": 403}   | 404 <html>gone</html>     | 200 [] | false
        404 <html>gone</html>     | 404 <html>gone</html>     | 200 [] | true
        404 <html>gone</html>     | 404 <html>gone</html>     | 404 no | false
        404 {"error_code": 40403} | 404 {"error_code": 40401} | 200 [] | true
        404 {"error_code": 40403} | 403 {"error_code": 403}   | 200 [] | false
        """)
    void aRefusalRejectsTheRecordOnlyIfTheLoginAndTheAddressAreNotToBlame(
            String id, String subject, String types, boolean rejected) {
        answers.put("GET /schemas/ids/5?subject=in-value", id);
        answers.put("GET /schemas/ids/5", id);
        answers.put("GET /subjects/in-value/versions/latest", subject);
        answers.put("GET /schemas/types", types);

        assertThatThrownBy(() -> read(registry().forTopic("in")))
                .isInstanceOf(rejected ? UnreadableRecordException.class : RegistryException.class);
        assertThat(registry().withholds("in")).isEqualTo(subject.startsWith("403"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"403 {}", "404 gone", "404 {\"error_code\": 40403}"})
    void aRunOfUnknownIdsCostsNoSideQuestionsForFiveSecondsAndHidesNoGoodId(String refusal) throws Exception {
        AtomicLong now = new AtomicLong();
        WriterSchemas topic =
                new SchemaRegistry(RegistrySettings.of(url), () -> Instant.ofEpochMilli(now.get())).forTopic("in");
        String latest = "GET /subjects/in-value/versions/latest";
        answers.put(latest, "404 {\"error_code\": 40401}");
        for (int id = 100; id <= 110; id++) {
            answers.put("GET /schemas/ids/" + id, refusal);
            answers.put("GET /schemas/ids/" + id + "?subject=in-value", refusal);
        }
        assertThatThrownBy(() -> topic.find(100)).isInstanceOf(UnreadableRecordException.class);
        requests.clear();
        now.set(4999);
        IntStream.range(101, 110)
                .forEach(id -> assertThatThrownBy(() -> topic.find(id)).isInstanceOf(UnreadableRecordException.class));
        assertThat(requests).hasSize(2 * 9).doesNotContain(latest);

        answers.put("GET /schemas/ids/5?subject=in-value", holding(FrameCodec.schema(), ""));
        assertThat(read(topic)).isEqualTo(FRAME);

        answers.put("GET /schemas/ids/5?subject=in-value", "403 {}");
        answers.put(latest, "403 {}");
        now.set(5000);
        assertThatThrownBy(() -> topic.find(110)).isInstanceOf(RegistryException.class);
    }

    @Test
    void aRefusalRejectsTheRecordWhileAnotherIdIsStillServed() throws Exception {
        SchemaRegistry registry = registry();
        answers.put("GET /schemas/ids/4", holding(FrameCodec.schema(), ""));
        answers.put("GET /schemas/ids/5", "403 {}");
        registry.find(4);
        answers.put("GET /schemas/ids/4", "403 {}");
        assertThatThrownBy(() -> read(registry)).isInstanceOf(RegistryException.class);

        answers.put("GET /schemas/ids/4", holding(FrameCodec.schema(), ""));
        assertThatThrownBy(() -> read(registry))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("403");
    }

    @Test
    void anIdIsLookedForInTheContextOfItsTopicsSubjectAndThenInTheDefaultOne() throws Exception {
        answers.put("GET /schemas/ids/5?subject=linked-value", holding(FrameCodec.schema(), ""));
        answers.put("GET /schemas/ids/5", holding("\"string\"", ""));
        assertThat(read(registry().forTopic("linked"))).isEqualTo(FRAME);

        answers.put("GET /schemas/ids/5?subject=other-value", "404 {\"error_code\": 40403}");
        answers.put("GET /schemas/ids/5", holding(FrameCodec.schema(), ""));
        assertThat(read(registry().forTopic("other"))).isEqualTo(FRAME);
    }

    @Test
    void aValueWithNoBodyOrWithAGuidIsRefusedWithoutAsking() {
        assertThatThrownBy(() -> FrameCodec.decode(new byte[] {0, 0, 0, 1, 0x67}, registry()))
                .isInstanceOf(UnreadableRecordException.class);
        assertThatThrownBy(() -> FrameCodec.decode(Arrays.copyOf(new byte[] {1}, 40), registry()))
                .hasMessageContaining("GUID");
        assertThat(requests).isEmpty();
    }

    @Test
    void aSchemaThatIsNotAvroRejectsItsRecords() {
        answers.put("GET /schemas/ids/5", holding("message Frame {}", ", \"schemaType\": \"PROTOBUF\""));
        assertThatThrownBy(() -> read(registry()))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("PROTOBUF");
        answers.put("GET /schemas/ids/5", holding("\"Nowhere\"", ""));
        assertThatThrownBy(() -> read(registry())).isInstanceOf(UnreadableRecordException.class);
    }

    @Test
    void referencesAreFollowed() throws Exception {
        Schema plane = FrameCodec.schema().getField("planes").schema().getElementType();
        String whole = FrameCodec.schema().toString();
        String inline = plane.toString().replace("\"namespace\":\"io.tensorfeed\",", "");
        assertThat(whole).contains(inline);
        answers.put("GET /subjects/a%2Fplane%20type/versions/2", holding(plane, ""));
        answers.put(
                "GET /schemas/ids/5",
                holding(
                        whole.replace(inline, "\"Plane\""),
                        ", \"references\": [{\"name\": \"io.tensorfeed.Plane\", \"subject\": \"a/plane type\", \"version\": 2}]"));

        assertThat(read(registry())).isEqualTo(FRAME);
    }

    @Test
    void theNextAddressIsTriedAndThenKept() {
        answers.put("POST /second/subjects/in-value/versions", "200 {\"id\": 7}");
        SchemaRegistry registry = new SchemaRegistry(
                RegistrySettings.of(url + "/first, " + url + "/second").withWrite(Write.REGISTER));
        registry.framing("in", FrameCodec.schema());

        assertThat(FrameCodec.encode(FRAME, registry.framing("in", FrameCodec.schema())))
                .startsWith(0, 0, 0, 0, 7);
        assertThat(requests).hasSize(3);
    }

    @Test
    void aLookupFindsTheSubjectsLatestSchemaIfOnlyItsSpacingDiffers() {
        SchemaRegistry registry = new SchemaRegistry(RegistrySettings.of(url).withWrite(Write.LOOKUP));
        answers.put("POST /subjects/in-value", "404 {\"error_code\": 40401}");
        answers.put("GET /subjects/in-value/versions/latest", holding("\"string\"", ", \"id\": 6"));
        assertThatThrownBy(() -> registry.framing("in", FrameCodec.schema())).hasMessageContaining("Frame.avsc");

        answers.put(
                "GET /subjects/in-value/versions/latest",
                holding(SchemaFormatter.format("json/pretty", FrameCodec.schema()), ", \"id\": 7"));
        assertThat(FrameCodec.encode(FRAME, registry.framing("in", FrameCodec.schema())))
                .startsWith(0, 0, 0, 0, 7);
    }

    @Test
    void anIncompatibleSubjectIsNamed() {
        answers.put("POST /subjects/in-value/versions", "409 {\"error_code\": 409, \"message\": \"incompatible\"}");

        assertThatThrownBy(() -> new SchemaRegistry(RegistrySettings.of(url).withWrite(Write.REGISTER))
                        .framing("in", FrameCodec.schema()))
                .hasMessageContainingAll("in-value", "not compatible");
    }
}
