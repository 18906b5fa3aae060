package io.tensorfeed.schemas.registry;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchema;
import io.tensorfeed.schemas.registry.RegistryHttp.Answer;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

    private static final long VERDICT_MILLIS = 5000;

    private final RegistryHttp http;
    private final InstantSource clock;
    private final @Nullable String subject;

    /** The last id that the registry had a schema for. */
    private volatile @Nullable Integer served;

    /** When each kind of refusal was last found to be about the id, and not about the login or the address. */
    private final Map<Refusal, Long> blamedOnIdAt = new ConcurrentHashMap<>();

    private record Refusal(int status, boolean notFound) {}

    SchemaFetcher(RegistryHttp http, @Nullable String subject, InstantSource clock) {
        this.clock = clock;
        this.http = http;
        this.subject = subject;
    }

    WriterSchema fetch(int id) throws UnreadableRecordException {
        if (id < 0) {
            throw unreadable(id, "is negative; check that the producer writes Avro");
        }
        Answer answer = ask(id);
        Refusal refusal = new Refusal(answer.status(), answer.isNotFound());
        if (refusal.notFound()) {
            if (!isLatelyBlamedOnId(refusal)) {
                if (isSubjectWithheld() && !servesAnother()) {
                    throw new RegistryException(
                            "cannot fetch the schema " + id + ": the schema registry at " + answer.url()
                                    + " hides it, or lacks it; let the login read the subject " + subject,
                            false);
                }
                blamedOnIdAt.put(refusal, clock.millis());
            }
        } else if (isLatelyBlamedOnId(refusal)) {
            throw refused(id, answer);
        } else if ((answer.status() == 403 || answer.status() == 404) && worksOtherwise(answer)) {
            // The registry may have been mended between the two requests.
            answer = ask(id);
            if (answer.status() == refusal.status()) {
                blamedOnIdAt.put(refusal, clock.millis());
                throw refused(id, answer);
            }
        }
        if (answer.hasSchema()) {
            served = id;
        }
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        return new WriterSchema(parse(id, answer, parser, new HashSet<>()));
    }

    /** Spares a run of unknown ids the side questions. Each id is still asked for, since it may be a good frame's. */
    private boolean isLatelyBlamedOnId(Refusal refusal) {
        Long at = blamedOnIdAt.get(refusal);
        long now = clock.millis();
        return at != null && now >= at && now - at < VERDICT_MILLIS;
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

    /**
     * A registry that says that the subject does not exist has accepted the login. Rights cause no bare 404, so after
     * one it is enough that the address leads to a registry.
     */
    private boolean worksOtherwise(Answer refusal) {
        return servesAnother()
                || latest().filter(answer -> answer.hasSchema() || answer.isNotFound())
                        .isPresent()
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

    private static UnreadableRecordException refused(int id, Answer answer) {
        return unreadable(
                id,
                "gets the answer " + answer.status() + " from the registry at " + answer.url() + ", which works"
                        + " otherwise; check that the producer uses the same registry, and that the login may"
                        + " read its subject");
    }

    private static UnreadableRecordException unreadable(int id, String why) {
        return new UnreadableRecordException("the record's schema id, " + id + ", " + why);
    }
}
