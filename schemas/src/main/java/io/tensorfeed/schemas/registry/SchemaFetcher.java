package io.tensorfeed.schemas.registry;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchema;
import io.tensorfeed.schemas.registry.RegistryHttp.Answer;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the schemas of one topic's records, and judges whether a refusal is about the record or about the login.
 * Registries blur the two: Redpanda answers an unknown id with 403, a proxy may replace the body of a 404, and Karapace
 * answers a missing right with "not found".
 */
final class SchemaFetcher {
    private static final int MAX_REFERENCES = 100;

    private final RegistryHttp http;
    private final @Nullable String subject;

    /** The last id that the registry had a schema for. */
    private volatile @Nullable Integer served;

    SchemaFetcher(RegistryHttp http, @Nullable String subject) {
        this.http = http;
        this.subject = subject;
    }

    WriterSchema fetch(int id) throws UnreadableRecordException {
        if (id < 0) {
            throw unreadable(id, "is negative; check that the producer writes Avro");
        }
        Answer answer = ask(id);
        if (answer.isNotFound()) {
            if (isSubjectWithheld() && !servesAnother()) {
                throw new RegistryException(
                        "cannot fetch the schema " + id + ": the schema registry at " + answer.url()
                                + " hides it, or lacks it; let the login read the subject " + subject,
                        false);
            }
        } else if ((answer.status() == 403 || answer.status() == 404) && worksOtherwise(answer)) {
            // The registry may have been mended between the two requests.
            int refused = answer.status();
            answer = ask(id);
            if (answer.status() == refused) {
                throw unreadable(
                        id,
                        "gets the answer " + refused + " from the registry at " + answer.url() + ", which works"
                                + " otherwise; check that the producer uses the same registry, and that the login may"
                                + " read its subject");
            }
        }
        if (answer.hasSchema()) {
            served = id;
        }
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        return new WriterSchema(parse(id, answer, parser, new HashSet<>()));
    }

    /** Whether the registry says that the login may not read the topic's subject. */
    boolean isSubjectWithheld() {
        return latest().filter(answer -> answer.status() == 403).isPresent();
    }

    /** Confluent looks in other contexts only if it is given a subject. Others then look in that subject alone. */
    private Answer ask(int id) {
        String path = "/schemas/ids/" + id;
        Answer answer = http.get(subject == null ? path : path + "?subject=" + RegistryHttp.encode(subject));
        return subject == null || answer.hasSchema() ? answer : http.get(path);
    }

    /** Rights cause no bare 404, so after one it is enough that the address leads to a registry. */
    private boolean worksOtherwise(Answer refusal) {
        return servesAnother()
                || latest().filter(Answer::hasSchema).isPresent()
                || (refusal.status() == 404
                        && attempt(() -> http.get("/schemas/types"))
                                .filter(types -> types.body().isArray())
                                .isPresent());
    }

    private boolean servesAnother() {
        Integer id = served;
        return id != null && attempt(() -> ask(id)).filter(Answer::hasSchema).isPresent();
    }

    private Optional<Answer> latest() {
        return Optional.ofNullable(subject)
                .flatMap(name -> attempt(() -> http.get(RegistryHttp.subjectPath(name) + "/versions/latest")));
    }

    private static Optional<Answer> attempt(Supplier<Answer> request) {
        try {
            return Optional.of(request.get());
        } catch (RegistryException e) {
            return Optional.empty();
        }
    }

    /** A schema's references are parsed first, so that the parser knows their names. */
    private Schema parse(int id, Answer answer, Schema.Parser parser, Set<String> seen)
            throws UnreadableRecordException {
        if (answer.isNotFound()) {
            throw unreadable(
                    id,
                    (seen.isEmpty() ? "is" : "refers to a schema that is") + " unknown to the registry at "
                            + answer.url() + "; check that the producer uses the same registry, and that the login may"
                            + " read its subject");
        }
        if (!answer.hasSchema()) {
            throw answer.refusal("fetch the schema " + id);
        }
        JsonNode body = answer.body();
        String type = body.path("schemaType").asText("AVRO");
        if (!type.equals("AVRO")) {
            throw unreadable(id, "names a schema of the type " + Text.quote(type) + "; send Avro");
        }
        for (JsonNode reference : body.path("references")) {
            String referred = RegistryHttp.subjectPath(reference.path("subject").asText()) + "/versions/"
                    + reference.path("version").asInt();
            if (seen.size() >= MAX_REFERENCES) {
                throw unreadable(id, "names a schema with more than " + MAX_REFERENCES + " references");
            }
            if (seen.add(referred)) {
                parse(id, http.get(referred), parser, seen);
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

    private static UnreadableRecordException unreadable(int id, String why) {
        return new UnreadableRecordException("the record's schema id, " + id + ", " + why);
    }
}
