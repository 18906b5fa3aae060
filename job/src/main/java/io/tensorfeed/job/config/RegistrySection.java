package io.tensorfeed.job.config;

import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.RegistrySettings.Write;
import io.tensorfeed.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads {@code registry}. Its address and login may be secrets, so messages give their line and never their text. */
record RegistrySection(Section section, Variables variables) {
    /** Stands for the whole section where a command says which properties it uses. */
    static final String PROPERTY = "registry";

    private static final List<String> KEYS = List.of("url", "username", "password", "token", "ca", "write");
    private static final int MAX_CA_CHARS = 1 << 20;

    /** Null for an empty section, and for a command that does not use the registry, which checks only the keys. */
    static @Nullable RegistrySettings read(Setting setting, Path directory, Variables variables)
            throws ConfigException {
        Section section = Section.of(setting, Section.unquoted(KEYS, ""));
        if (section.entries().isEmpty()) {
            return null;
        }
        section.require("url");
        if (section.has("token") && (section.has("username") || section.has("password"))) {
            throw section.error("token", "give either a token, or a username and a password");
        }
        if (section.has("username") != section.has("password")) {
            section.require(section.has("username") ? "password" : "username");
        }
        Write write = section.get(
                "write", s -> s.choice(Write.class, Map.of("autoregister", Write.REGISTER)), Write.SINGLE_OBJECT);
        return variables.uses(PROPERTY)
                ? new RegistrySection(section, variables).connection(directory).withWrite(write)
                : null;
    }

    private RegistrySettings connection(Path directory) throws ConfigException {
        RegistrySettings open = apply("url", RegistrySettings::of);
        RegistrySettings settings = open;
        if (section.has("token")) {
            settings = apply("token", open::withBearerToken);
        } else if (section.has("username")) {
            String password = variables.expand(PROPERTY, section.require("password"));
            settings = apply("username", username -> open.withBasicLogin(username, password));
        }
        if (!section.has("ca")) {
            return settings;
        }
        try {
            return settings.withTrusted(TextFiles.read(apply("ca", directory::resolve), MAX_CA_CHARS));
        } catch (IOException e) {
            throw section.error("ca", "cannot read the file: " + TextFiles.reason(e));
        } catch (IllegalArgumentException e) {
            throw section.error("ca", String.valueOf(e.getMessage()));
        }
    }

    private <T> T apply(String key, Function<String, T> use) throws ConfigException {
        List<String> items = Setting.readAll(section.require(key).items(), item -> variables.expand(PROPERTY, item));
        try {
            return use.apply(String.join(",", items).strip());
        } catch (IllegalArgumentException e) {
            throw section.error(key, String.valueOf(e.getMessage()));
        }
    }
}
