package io.tensorfeed.cli.media;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the credentials in cameras' addresses out of messages. Cameras take them before the host, in the query and even
 * in the path, so an address is only ever shown as its scheme, host and port.
 */
public final class Secrets {
    private static final String HIDDEN = "***";
    private static final String SCHEME = "[A-Za-z][A-Za-z0-9+.-]{1,31}";

    /** One slash is enough, since Java's Path turns the two of an address into one. */
    private static final Pattern ADDRESS = Pattern.compile("(?s)(" + SCHEME + ")://?(.*)");

    private static final Pattern ADDRESS_IN_TEXT = Pattern.compile(SCHEME + "://?\\S*[^\\s'\".,:]");
    private static final Pattern HOST =
            Pattern.compile("(?s)(?:[^/?#]*@)?([\\w.-]+|\\[[\\p{XDigit}:.]+\\])(:\\d{1,5})?(?:[/?#][^@]*)?");
    private static final Pattern LOGIN = Pattern.compile("(?s)(?:.*?" + SCHEME + "://?|(?=[^/]*:))(.*)@.*");
    private static final Pattern SECRET_SETTING =
            Pattern.compile("(?i)(?<![a-z])(?:user|pass|pwd|auth|token|key|secret|sig|cookie|header)\\w*=([^&]+)");
    private static final int SHORTEST_PART = 3;

    private final List<String> addresses = new ArrayList<>();
    private final List<String> words = new ArrayList<>();

    /** {@code typed} is whatever the user wrote that may be an address, or hold one. */
    public Secrets(Collection<String> typed) {
        for (String text : typed) {
            Matcher address = ADDRESS.matcher(text);
            if (address.find()) {
                addresses.add(address.group());
            }
            Matcher login = LOGIN.matcher(text);
            if (login.matches()) {
                List.of(login.group(1).split(":", 2)).forEach(this::addWord);
            }
            SECRET_SETTING.matcher(text).results().forEach(setting -> addWord(setting.group(1)));
        }
        addresses.sort(Comparator.comparing(String::length).reversed());
        words.sort(Comparator.comparing(String::length).reversed());
    }

    /** A program that misreads an address quotes a part of it, or decodes it first. */
    private void addWord(String secret) {
        for (String form : List.of(secret, decoded(secret))) {
            if (!form.isBlank()) {
                words.add(form);
            }
            Pattern.compile("[^\\p{L}\\p{N}]+")
                    .splitAsStream(form)
                    .filter(part -> part.length() >= SHORTEST_PART)
                    .forEach(words::add);
        }
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return text;
        }
    }

    /** The message with no credentials in it. */
    public String hide(String message) {
        String safe = message;
        for (String address : addresses) {
            safe = safe.replace(address, shown(address));
        }
        if (!addresses.isEmpty()) {
            // ffmpeg derives other addresses from the one that it was given.
            safe = ADDRESS_IN_TEXT.matcher(safe).replaceAll(found -> Matcher.quoteReplacement(shown(found.group())));
        }
        for (String word : words) {
            safe = safe.replaceAll("(?<![\\p{L}\\p{N}])" + Pattern.quote(word) + "(?![\\p{L}\\p{N}])", HIDDEN);
        }
        return safe;
    }

    /** An address's scheme, host and port. */
    public static String shown(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            return HIDDEN;
        }
        Matcher host = HOST.matcher(parts.group(2));
        return parts.group(1) + "://"
                + (host.matches() ? host.group(1) + (host.group(2) == null ? "" : host.group(2)) : HIDDEN);
    }

    /** Empty where a part of a password could be taken for the host. */
    public static Optional<String> host(String address) {
        Matcher parts = ADDRESS.matcher(address);
        Matcher host = HOST.matcher(parts.matches() ? parts.group(2) : "");
        return host.matches() ? Optional.of(host.group(1)) : Optional.empty();
    }
}
