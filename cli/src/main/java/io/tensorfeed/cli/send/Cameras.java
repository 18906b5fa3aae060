package io.tensorfeed.cli.send;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.text.Scalars;
import io.tensorfeed.job.config.text.TextFiles;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the sources on the command line and in a camera list, and gives each a stream id of its own. */
final class Cameras {
    static final int MAX_CAMERAS = 1024;

    private static final int MAX_LIST_CHARS = 4 << 20;

    /** A name has no character that could make it the start of an address or a login. */
    private static final Pattern NAMED = Pattern.compile(
            "(?s)([^=,;:/\\\\@\\t]{1,1024}?)(?:\\h*(?:=|([,;\\t])|:\\h)\\h*|\\h+(?=[A-Za-z]+://|/dev/))(.+)");

    private static final Pattern QUOTED = Pattern.compile("(?s)([\"'])(.*)\\1");

    /** A comment, an empty row, or a spreadsheet's heading. */
    private static final Pattern NO_CAMERA =
            Pattern.compile("(?is)#.*|[,;\\h]*|\"?(name|id|camera)\"?[,;\\h]+\"?(source|url|address)\"?[,;\\h]*");

    private static final Pattern BULLET = Pattern.compile("^-\\h+");
    private static final Pattern COMMENT = Pattern.compile("\\h#.*");
    private static final Pattern EMPTY_CELLS = Pattern.compile("(?<![,;\\h])[,;\\h]+$");
    private static final Pattern SPACED_URL = Pattern.compile("(?is)(?!file:)[a-z]+://.*\\h.*");

    private record Entry(@Nullable String name, Origin origin) {}

    private Cameras() {}

    static List<Camera> of(SourceOptions options) throws ConfigException {
        List<Entry> entries = new ArrayList<>();
        for (String source : options.sources) {
            entries.add(entry(source, Path.of(""), options));
        }
        if (options.cameraList != null) {
            readList(options.cameraList, options, entries);
        }
        if (entries.isEmpty()) {
            throw new ConfigException("nothing to send: name a source, or list cameras in the file of --cameras");
        } else if (entries.size() > MAX_CAMERAS) {
            throw new ConfigException("one command sends at most " + MAX_CAMERAS + " sources");
        }
        long piped = entries.stream()
                .filter(entry -> entry.origin() instanceof Origin.StandardInput)
                .count();
        if (piped > 1 || (piped == 1 && options.loop)) {
            throw new ConfigException("standard input can be read only once; name it once, and without --loop");
        }
        if ((options.format != null || options.size != null)
                && entries.stream().noneMatch(entry -> takesLayout(entry.origin(), options))) {
            throw new ConfigException("--format and --size describe raw input, or choose a capture device's mode, and"
                    + " convert nothing; a recipe sets the size, and --encoding jpeg compresses");
        }
        if (options.streamId != null) {
            if (entries.size() > 1) {
                throw new ConfigException("--stream-id names one source; name several as NAME=SOURCE");
            }
            return List.of(new Camera(options.streamId.strip(), entries.get(0).origin()));
        }
        return named(entries);
    }

    private static boolean takesLayout(Origin origin, SourceOptions options) {
        return origin instanceof Origin.Live live
                ? live.options().contains("-f")
                : options.format != null
                        && (origin instanceof Origin.StandardInput || origin instanceof Origin.StreamFile);
    }

    private static void readList(Path list, SourceOptions options, List<Entry> entries) throws ConfigException {
        List<String> lines;
        try {
            lines = TextFiles.read(list, MAX_LIST_CHARS).lines().toList();
        } catch (IOException e) {
            throw new ConfigException("cannot read the camera list " + list + ": " + TextFiles.reason(e));
        }
        for (int i = 0; i < lines.size() && entries.size() <= MAX_CAMERAS; i++) {
            String line = Scalars.trim(TextFiles.withoutMark(lines.get(i)));
            try {
                if (!NO_CAMERA.matcher(line).matches()) {
                    entries.add(listed(line, list.resolveSibling(""), options));
                }
            } catch (ConfigException e) {
                throw new ConfigException(list + ", line " + (i + 1) + ": " + e.getMessage());
            }
        }
    }

    /** Whatever else a line holds would become part of an address, and only the camera would refuse it. */
    private static Entry listed(String line, Path base, SourceOptions options) throws ConfigException {
        Matcher named = NAMED.matcher(line);
        if (exists(base, bare(line)) || (named.matches() && exists(base, bare(named.group(3))))) {
            return entry(line, base, options);
        }
        String text = line;
        for (Pattern extra : List.of(BULLET, COMMENT, EMPTY_CELLS)) {
            text = extra.matcher(text).replaceFirst("");
        }
        boolean hasName = named.reset(text).matches();
        String source = hasName ? named.group(3) : text;
        String separator = hasName ? named.group(2) : null;
        if (text.indexOf(TextFiles.UNDECODABLE) >= 0) {
            throw new ConfigException("this is not UTF-8; save the list as UTF-8");
        } else if (SPACED_URL.matcher(source).matches()
                || (separator != null && source.contains(separator) && !source.matches("\"[^\"]*\""))) {
            throw new ConfigException(
                    "a line is NAME = SOURCE and no more; put a source that has a space or a separator in double quotes");
        }
        return entry(text, base, options);
    }

    private static Entry entry(String text, Path base, SourceOptions options) throws ConfigException {
        if (exists(base, text)) {
            return new Entry(null, Origins.of(text, base, options));
        }
        Matcher named = NAMED.matcher(Scalars.trim(text));
        // A driver's own names have equals signs, as in dshow's video=Camera.
        return named.matches() && options.driver == null
                ? new Entry(bare(named.group(1)), Origins.of(bare(named.group(3)), base, options))
                : new Entry(null, Origins.of(bare(text), base, options));
    }

    private static boolean exists(Path base, String name) {
        try {
            return Files.exists(Origins.file(base, name));
        } catch (IOException noSuchName) {
            return false;
        }
    }

    private static String bare(String text) {
        Matcher quoted = QUOTED.matcher(Scalars.trim(text));
        return quoted.matches() ? quoted.group(2) : Scalars.trim(text);
    }

    private static List<Camera> named(List<Entry> entries) throws ConfigException {
        Set<String> taken = new HashSet<>();
        for (Entry entry : entries) {
            if (entry.name() != null && !taken.add(entry.name())) {
                throw new ConfigException("two sources are named " + Text.quote(entry.name()));
            }
        }
        List<Camera> cameras = new ArrayList<>();
        for (Entry entry : entries) {
            String name = entry.name();
            if (name == null) {
                String stem = defaultName(entry.origin());
                name = stem;
                // Not a hyphen, which --copies adds.
                for (int number = 2; !taken.add(name); number++) {
                    name = stem + "_" + number;
                }
            }
            cameras.add(new Camera(name, entry.origin()));
        }
        return cameras;
    }

    private static String defaultName(Origin origin) {
        if (origin instanceof Origin.Live live) {
            return live.input().startsWith("/dev/")
                    ? stem(Path.of(live.input()))
                    : Secrets.host(live.input()).orElse("camera");
        } else if (origin instanceof Origin.Images images) {
            return stem(images.place());
        } else if (origin instanceof Origin.Video video) {
            return stem(video.file());
        }
        return origin instanceof Origin.StreamFile stream ? stem(stream.file()) : "stdin";
    }

    private static String stem(Path path) {
        String name = String.valueOf(path.toAbsolutePath().normalize().getFileName());
        return Files.isRegularFile(path) ? name.replaceFirst("(?<=.)\\.[^.]*$", "") : name;
    }
}
