package io.tensorfeed.schemas.registry;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a schema registry, and whether to write its framing. Immutable. No message or text shows a secret. Each
 * {@code with} method returns a copy. A malformed URL, login, token or certificate throws {@link
 * IllegalArgumentException}; nothing here contacts the registry.
 */
public final class RegistrySettings implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Pattern TOKEN = Pattern.compile("[!-~]+");

    /** How records are written. Both framings are read, whichever is chosen. */
    public enum Write {
        /** Avro's own framing, which needs no registry. */
        SINGLE_OBJECT,
        /** Confluent's framing, after registering the schema under {@code <topic>-value}. */
        REGISTER,
        /** Confluent's framing, with a schema that somebody else has registered there. */
        LOOKUP
    }

    private final String[] urls;
    final @Nullable String authorization;
    final @Nullable String certificates;
    private final Write write;

    private RegistrySettings(
            String[] urls, @Nullable String authorization, @Nullable String certificates, Write write) {
        this.urls = urls;
        this.authorization = authorization;
        this.certificates = certificates;
        this.write = write;
    }

    /**
     * A registry that is only read from, with no login.
     *
     * @param urls one, or several of the same registry with commas between them
     */
    public static RegistrySettings of(String urls) {
        String[] checked =
                Arrays.stream(urls.split(",", -1)).map(RegistrySettings::url).toArray(String[]::new);
        return new RegistrySettings(checked, null, null, Write.SINGLE_OBJECT);
    }

    private static String url(String typed) {
        if (typed.contains("@")) {
            throw new IllegalArgumentException("the URL holds an @; give the login as username and password");
        }
        try {
            URI uri = new URI(typed.strip().replaceFirst("/+$", ""));
            String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
            // Not getHost, which is null for a name with an underscore, as Compose gives its services.
            if ((scheme.equals("http") || scheme.equals("https"))
                    && uri.getRawAuthority() != null
                    && uri.getRawAuthority().matches("(\\[.*]|[^:]+)(:\\d{1,5})?")
                    && uri.getPort() <= 65_535
                    && uri.getRawQuery() == null
                    && uri.getRawFragment() == null) {
                return scheme + "://" + uri.getRawAuthority() + uri.getRawPath();
            }
            throw notAUrl();
        } catch (URISyntaxException e) {
            throw notAUrl();
        }
    }

    private static IllegalArgumentException notAUrl() {
        return new IllegalArgumentException("expected a URL such as https://HOST:8081, with no ? or # in it");
    }

    public RegistrySettings withBasicLogin(String username, String password) {
        if (username.contains(":")) {
            throw new IllegalArgumentException("a username cannot hold a colon; give the password apart from it");
        }
        byte[] login = (username + ":" + password).getBytes(StandardCharsets.UTF_8);
        return new RegistrySettings(urls, "Basic " + Base64.getEncoder().encodeToString(login), certificates, write);
    }

    public RegistrySettings withBearerToken(String token) {
        String bare = token.strip().replaceFirst("(?i)^bearer +", "");
        if (!TOKEN.matcher(bare).matches()) {
            throw new IllegalArgumentException("a token is one word of printable ASCII");
        }
        return new RegistrySettings(urls, "Bearer " + bare, certificates, write);
    }

    /** Trusts the certificates in this PEM text, in place of the JVM's own. */
    public RegistrySettings withTrusted(String pem) {
        RegistryHttp.trusting(pem);
        return new RegistrySettings(urls, authorization, pem, write);
    }

    public RegistrySettings withWrite(Write write) {
        return new RegistrySettings(urls, authorization, certificates, write);
    }

    public List<String> urls() {
        return List.of(urls);
    }

    public Write write() {
        return write;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RegistrySettings that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<@Nullable Object> parts() {
        return Arrays.asList(urls(), authorization, certificates, write);
    }

    @Override
    public String toString() {
        return "RegistrySettings[urls=" + urls() + ", login=" + (authorization == null ? "unset" : "set") + ", write="
                + write + "]";
    }
}
