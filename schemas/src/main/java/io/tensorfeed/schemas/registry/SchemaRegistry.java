package io.tensorfeed.schemas.registry;

import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchema;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.registry.RegistryHttp.Answer;
import io.tensorfeed.schemas.registry.RegistrySettings.Write;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;

/**
 * Asks a registry for schemas and ids. Thread-safe, with nothing to close. Each method makes one attempt, and throws
 * {@link RegistryException} if that brings no answer. A call blocks while it asks; {@link #find} remembers the schemas
 * that it has found.
 */
public final class SchemaRegistry implements WriterSchemas {
    private final RegistryHttp http;
    private final Write write;
    private final InstantSource clock;
    private final SchemaCache anyTopic;
    private final Map<String, SchemaCache> byTopic = new ConcurrentHashMap<>();

    public SchemaRegistry(RegistrySettings settings) {
        this(settings, InstantSource.system());
    }

    SchemaRegistry(RegistrySettings settings, InstantSource clock) {
        this.clock = clock;
        http = new RegistryHttp(settings);
        write = settings.write();
        anyTopic = new SchemaCache(new SchemaFetcher(http, null, clock), clock);
    }

    @Override
    public WriterSchema find(int id) throws UnreadableRecordException {
        return anyTopic.find(id);
    }

    /** As this registry itself, but it also finds the ids of a topic whose subject is in another context. */
    public WriterSchemas forTopic(String topic) {
        return byTopic.computeIfAbsent(
                topic, name -> new SchemaCache(new SchemaFetcher(http, subjectOf(name), clock), clock));
    }

    /** Whether the registry says that the login may not read this topic's subject. */
    @Internal
    public boolean withholds(String topic) {
        return new SchemaFetcher(http, subjectOf(topic), clock).isSubjectWithheld();
    }

    /** The framing for records of this schema on this topic, as the settings choose it. */
    public Framing framing(String topic, Schema schema) {
        if (write == Write.SINGLE_OBJECT) {
            return Framing.SINGLE_OBJECT;
        }
        String subject = subjectOf(topic);
        boolean register = write == Write.REGISTER;
        Answer answer =
                http.postSchema(RegistryHttp.subjectPath(subject) + (register ? "/versions" : ""), schema.toString());
        if (answer.isNotFound() && !register) {
            // Apicurio compares texts, so to it other spacing makes another schema.
            Answer latest = http.get(RegistryHttp.subjectPath(subject) + "/versions/latest");
            answer = latest.hasSchema() && isSame(latest.body().path("schema").asText(), schema) ? latest : answer;
        }
        if (answer.isNotFound() && !register) {
            throw new RegistryException(
                    "the schema registry at " + answer.url() + " does not have " + schema.getName()
                            + ".avsc under the subject " + subject + "; register that file there unchanged, or set"
                            + " the registry's write to register",
                    false);
        }
        int id = answer.body().path("id").asInt(-1);
        if (answer.status() != 200 || id < 0) {
            throw answer.refusal((register ? "register " : "look up ") + schema.getName() + " under " + subject);
        }
        return Framing.confluent(id);
    }

    /** Returns if the address is a registry's, and it accepts the login. */
    public void check() {
        // Unlike the list of subjects, this takes no right of its own and is short.
        Answer answer = http.get("/schemas/types");
        boolean withheld = answer.status() == 403;
        if (!withheld
                && !answer.body().isArray()
                && !http.get("/subjects").body().isArray()) {
            throw answer.refusal("use the registry");
        }
    }

    private static boolean isSame(String text, Schema schema) {
        try {
            return new Schema.Parser().parse(text).equals(schema);
        } catch (RuntimeException e) {
            return false;
        }
    }

    private static String subjectOf(String topic) {
        return topic + "-value";
    }
}
