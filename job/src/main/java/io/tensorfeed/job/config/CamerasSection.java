package io.tensorfeed.job.config;

import io.tensorfeed.layout.Utf8;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.TextFiles;
import io.tensorfeed.text.Words;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads {@code cameras}. An address or a login may be a secret, so messages give its line and never its text. */
final class CamerasSection {
    private static final List<String> KEYS = List.of(
            "url",
            "username",
            "password",
            "passwordFile",
            "attributes",
            "rotation",
            "mirror",
            "stallTimeout",
            "options");
    private static final List<String> SCHEMES =
            List.of("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "srt", "udp", "tcp");
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>\\w+)://(?<login>[^/?#\\s]*@)?(?<rest>(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?(?:[/?]\\S*)?)");
    private static final String PROPERTY = "cameras";
    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(10);
    private static final int SHORTEST_STALL_MILLIS = 500;
    private static final int LONGEST_PASSWORD = 1024;

    private final Limits limits;
    private final Path directory;
    private final Variables variables;

    private CamerasSection(Limits limits, Path directory, Variables variables) {
        this.limits = limits;
        this.directory = directory;
        this.variables = variables;
    }

    /** Checks every camera, and returns those that are {@code wanted}. Only they need their variables and files. */
    static List<CameraSettings> read(
            Setting setting, Limits limits, Path directory, Map<String, String> environment, Predicate<String> wanted)
            throws ConfigException {
        if (setting.isList()) {
            throw setting.error("expected names with addresses, as in \"dock-1: rtsp://...\", but found a list");
        }
        List<CameraSettings> cameras = new ArrayList<>();
        for (var entry : Section.of(setting, (typed, at) -> name(typed, at, limits))
                .entries()
                .entrySet()) {
            boolean used = wanted.test(entry.getKey());
            CameraSettings camera = new CamerasSection(limits, directory, new Variables(environment::get, any -> used))
                    .camera(entry.getKey(), entry.getValue());
            if (used) {
                cameras.add(camera);
            }
        }
        return cameras;
    }

    private static String name(String typed, Setting entry, Limits limits) throws ConfigException {
        if (typed.isEmpty() || typed.contains("://") || typed.chars().anyMatch(Character::isISOControl)) {
            throw entry.error("a camera needs a name before its address, as in \"dock-1: rtsp://...\"");
        } else if (Utf8.length(typed) > limits.maxStreamIdBytes()) {
            throw entry.error("the name is longer than limits.maxStreamIdBytes, " + limits.maxStreamIdBytes());
        } else if (!entry.isMapping() && KEYS.contains(typed)) {
            throw entry.error(typed + " is a camera's key; indent it under a camera's name");
        }
        return typed;
    }

    private static String key(String typed, Setting entry) throws ConfigException {
        if (Words.nearest(typed, KEYS).isEmpty()) {
            throw entry.error("unknown key; use one of " + String.join(", ", KEYS));
        }
        return Section.known(typed, entry, KEYS);
    }

    private CameraSettings camera(String name, Setting setting) throws ConfigException {
        if (!setting.isMapping()) {
            return new CameraSettings(name, url(setting, ""), Map.of(), 0, false, STALL_TIMEOUT, Map.of());
        }
        Section camera = Section.of(setting, CamerasSection::key);
        Map<String, String> attributes = camera.get("attributes", s -> texts(s, Setting::verbatim), Map.of());
        if (Utf8.length(attributes) > limits.maxAttributeBytes()) {
            throw camera.error("attributes", "they exceed limits.maxAttributeBytes, " + limits.maxAttributeBytes());
        }
        int rotation = camera.get("rotation", Setting::integer, 0);
        if (rotation % 90 != 0) {
            throw camera.error("rotation", "must be 0, 90, 180 or 270, not " + rotation);
        }
        return new CameraSettings(
                name,
                url(camera.require("url"), login(camera)),
                attributes,
                Math.floorMod(rotation, 360),
                camera.get("mirror", Setting::flag, false),
                camera.get("stallTimeout", s -> s.duration(SHORTEST_STALL_MILLIS), STALL_TIMEOUT),
                camera.get("options", s -> texts(s, value -> variables.expand(PROPERTY, value)), Map.of()));
    }

    private String url(Setting setting, String login) throws ConfigException {
        String typed = variables.expand(PROPERTY, setting).strip();
        if (!variables.uses(PROPERTY) && setting.verbatim().contains("${")) {
            return typed;
        }
        Matcher url = URL.matcher(typed);
        if (!url.matches()) {
            throw setting.error("expected an address such as rtsp://HOST:PORT/PATH, with no spaces; a password that has"
                    + " / ? or # goes under the key password");
        }
        String scheme = url.group("scheme").toLowerCase(Locale.ROOT);
        if (!SCHEMES.contains(scheme)) {
            throw setting.error("the address begins with " + Text.quote(scheme) + "; " + Words.advice(scheme, SCHEMES));
        } else if (url.group("login") != null && !login.isEmpty()) {
            throw setting.error("the address has a login, and so has the key username; keep one");
        }
        return scheme + "://" + (url.group("login") == null ? login : url.group("login")) + url.group("rest");
    }

    /** As it stands before the host in an address, or empty. */
    private String login(Section camera) throws ConfigException {
        if (camera.has("password") && camera.has("passwordFile")) {
            throw camera.error("passwordFile", "give either password or passwordFile");
        } else if (!camera.has("username") && !camera.has("password") && !camera.has("passwordFile")) {
            return "";
        }
        String username = variables.expand(PROPERTY, camera.require("username"));
        String password = camera.has("passwordFile")
                ? passwordIn(camera.require("passwordFile"))
                : variables.expand(PROPERTY, camera.require("password"));
        return escaped(username) + ":" + escaped(password) + "@";
    }

    private String passwordIn(Setting file) throws ConfigException {
        String name = variables.expand(PROPERTY, file);
        try {
            return variables.uses(PROPERTY)
                    ? StringUtils.chomp(TextFiles.read(TextFiles.resolve(directory, name), LONGEST_PASSWORD))
                    : "";
        } catch (IOException e) {
            throw file.error("cannot read the file: " + TextFiles.reason(e));
        }
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static Map<String, String> texts(Setting setting, Setting.Reader<String> reader) throws ConfigException {
        Map<String, String> texts = new LinkedHashMap<>();
        for (var entry : Section.of(setting, (typed, at) -> typed).entries().entrySet()) {
            texts.put(entry.getKey(), reader.read(entry.getValue()));
        }
        return Collections.unmodifiableMap(texts);
    }
}
