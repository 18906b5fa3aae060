package io.tensorfeed.schemas.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tensorfeed.schemas.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * One request to the registry, tried at each of its addresses. Java 17's newer HTTP client cannot be closed, and its
 * thread would outlive a Flink job.
 */
final class RegistryHttp {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int MAX_ANSWER_BYTES = 8 << 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** What the registry said, other than that it is down. */
    record Answer(String url, int status, JsonNode body) {
        /** The registry's own codes for a missing subject or schema. A bare 404 may come from any proxy. */
        boolean isNotFound() {
            return status == 404 && body.path("error_code").asInt() / 100 == 404;
        }

        boolean hasSchema() {
            return status == 200 && body.path("schema").isTextual();
        }

        RegistryException refusal(String request) {
            String advice =
                    switch (status) {
                        case 401, 403 -> "check the registry's username and password, or its token, and their rights";
                        case 409 -> "the subject holds a schema that this one is not compatible with";
                        case 422 -> "check the subject's mode and rules";
                        default -> "check that the URL is a schema registry's";
                    };
            // An answer to a failed login may repeat it.
            String said = status != 401 && body.hasNonNull("message")
                    ? " " + Text.quote(body.path("message").asText())
                    : "";
            return new RegistryException(
                    "cannot " + request + ": the schema registry at " + url + " answered " + status + said + "; "
                            + advice,
                    false);
        }
    }

    private final List<String> urls;
    private final @Nullable String authorization;
    private final @Nullable SSLSocketFactory sockets;

    /** The address that answered last. */
    private volatile int preferred;

    RegistryHttp(RegistrySettings settings) {
        urls = settings.urls();
        authorization = settings.authorization;
        String pem = settings.certificates;
        sockets = pem == null ? null : trusting(pem);
    }

    static SSLSocketFactory trusting(String pem) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8)))) {
                store.setCertificateEntry(String.valueOf(store.size()), certificate);
            }
            if (store.size() == 0) {
                throw new CertificateException();
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("expected PEM certificates, each from -----BEGIN CERTIFICATE----- on");
        }
    }

    static String subjectPath(String subject) {
        return "/subjects/" + encode(subject);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    Answer get(String path) {
        return send(path, null);
    }

    Answer postSchema(String path, String schema) {
        return send(path, JSON.createObjectNode().put("schema", schema));
    }

    private Answer send(String path, @Nullable JsonNode body) {
        String problem = "";
        int first = preferred;
        for (int tried = 0; tried < urls.size(); tried++) {
            int index = (first + tried) % urls.size();
            try {
                Answer answer = exchange(urls.get(index), path, body);
                if (answer.status() < 500 && answer.status() != 408 && answer.status() != 429) {
                    preferred = index;
                    return answer;
                }
                problem = "it answered " + answer.status();
            } catch (IOException e) {
                if (e.getCause() instanceof CertificateException) {
                    throw new RegistryException(
                            "the certificate of the schema registry at " + urls.get(index) + " is not trusted ("
                                    + e.getMessage() + "); give its authority's certificate as the registry's ca",
                            false);
                }
                problem = e.getClass().getSimpleName() + ": " + Objects.requireNonNullElse(e.getMessage(), "");
            }
        }
        throw new RegistryException(
                "the schema registry at " + String.join(", ", urls) + " is not available (" + problem + ")", true);
    }

    private Answer exchange(String url, String path, @Nullable JsonNode body) throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        if (sockets != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(sockets);
        }
        http.setConnectTimeout(TIMEOUT_MILLIS);
        http.setReadTimeout(TIMEOUT_MILLIS);
        // The login goes to the configured address alone.
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Accept", MEDIA_TYPE + ", application/json");
        if (authorization != null) {
            http.setRequestProperty("Authorization", authorization);
        }
        if (body != null) {
            http.setRequestProperty("Content-Type", MEDIA_TYPE);
            http.setDoOutput(true);
            try (OutputStream out = http.getOutputStream()) {
                out.write(JSON.writeValueAsBytes(body));
            }
        }
        int status = http.getResponseCode();
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            return new Answer(url, status, in == null ? MissingNode.getInstance() : json(in));
        }
    }

    private static JsonNode json(InputStream in) throws IOException {
        try {
            return JSON.readTree(in.readNBytes(MAX_ANSWER_BYTES));
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
