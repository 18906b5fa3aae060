package io.tensorfeed.schemas.registry;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchema;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.registry.RegistryHttp.Answer;
import io.tensorfeed.schemas.registry.RegistrySettings.Write;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/**
 * Asks a registry for schemas and ids. Thread-safe, with nothing to close. Each method makes one attempt, and throws
 * {@link RegistryException} if that brings no answer. A call blocks while it asks; {@link #find} remembers the schemas
 * that it has found.
 */
public final class SchemaRegistry implements WriterSchemas {
    private static final int MAX_CACHED = 1000;
    private static final int MAX_REFERENCES = 100;

    private final RegistryHttp http;
    private final Write write;

    /** An unknown id is not remembered: it may be the next that the registry gives out. */
    private final Map<Integer, WriterSchema> known = new ConcurrentHashMap<>();

    public SchemaRegistry(RegistrySettings settings) {
        http = new RegistryHttp(settings);
        write = settings.write();
    }

    @Override
    public WriterSchema find(int id) throws UnreadableRecordException {
        WriterSchema schema = known.get(id);
        if (schema == null) {
            schema = fetch(id);
            if (known.size() >= MAX_CACHED) {
                known.clear();
            }
            known.put(id, schema);
        }
        return schema;
    }

    /** The framing for records of this schema on this topic, as the settings choose it. */
    public Framing framing(String topic, Schema schema) {
        if (write == Write.SINGLE_OBJECT) {
            return Framing.SINGLE_OBJECT;
        }
        String subject = topic + "-value";
        boolean register = write == Write.REGISTER;
        Answer answer = http.postSchema(subjectPath(subject) + (register ? "/versions" : ""), schema.toString());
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

    private WriterSchema fetch(int id) throws UnreadableRecordException {
        if (id < 0) {
            throw unreadable(id, "is negative; check that the producer writes Avro");
        }
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        return new WriterSchema(parse(id, "/schemas/ids/" + id, parser, new HashSet<>()));
    }

    /** A schema's references are parsed first, so that the parser knows their names. */
    private Schema parse(int id, String path, Schema.Parser parser, Set<String> seen) throws UnreadableRecordException {
        Answer answer = http.get(path);
        if (answer.isNotFound()) {
            throw unreadable(
                    id,
                    (seen.isEmpty() ? "is" : "refers to a schema that is") + " unknown to the registry at "
                            + answer.url() + "; check that the producer uses the same registry");
        }
        JsonNode body = answer.body();
        if (answer.status() != 200 || !body.path("schema").isTextual()) {
            throw answer.refusal("fetch the schema " + id);
        }
        String type = body.path("schemaType").asText("AVRO");
        if (!type.equals("AVRO")) {
            throw unreadable(id, "names a schema of the type " + Text.quote(type) + "; send Avro");
        }
        for (JsonNode reference : body.path("references")) {
            String referred = subjectPath(reference.path("subject").asText()) + "/versions/"
                    + reference.path("version").asInt();
            if (seen.size() >= MAX_REFERENCES) {
                throw unreadable(id, "names a schema with more than " + MAX_REFERENCES + " references");
            }
            if (seen.add(referred)) {
                parse(id, referred, parser, seen);
            }
        }
        try {
            return parser.parse(body.path("schema").asText());
        } catch (RuntimeException e) {
            // Avro's parser throws several kinds, and none may stop a job.
            throw unreadable(
                    id, "names a schema that Avro cannot parse: " + Text.quote(String.valueOf(e.getMessage())));
        }
    }

    private static String subjectPath(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static UnreadableRecordException unreadable(int id, String why) {
        return new UnreadableRecordException("the record's schema id, " + id + ", " + why);
    }
}
