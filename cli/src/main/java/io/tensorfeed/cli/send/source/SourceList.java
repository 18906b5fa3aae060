package io.tensorfeed.cli.send.source;

import io.tensorfeed.cli.media.Secrets;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the sources on the command line and in a camera list, and gives each a stream id of its own. */
public final class SourceList {
    static final int MAX_CAMERAS = 1024;

    private static final int MAX_LIST_CHARS = 4 << 20;

    /** NAME=SOURCE on the command line. A name has no character that could make it the start of an address or a login. */
    private static final Pattern ARGUMENT = Pattern.compile("(?s)([^=:/\\\\@]{1,1024})=(.+)");

    /**
     * The same in a list, where a name may be in double quotes, and a spreadsheet's separator may stand for the equals
     * sign. A name does not begin with something invisible, another kind of quote or a bullet.
     */
    private static final Pattern ROW = Pattern.compile(
            "(?![\\p{Cf}\\h'“‘]|-\\h)(\"[^\"]+\"|[^\"=,;:/\\\\@\\t]{1,1024}?)\\h{0,256}([=,;\\t])\\h*(.+)");

    /** Matches a comment, or else text in double quotes, as group 1, where a # begins none. */
    private static final Pattern COMMENT = Pattern.compile("(\"[^\"]*\")|(?:^|\\h)#.*");

    private static final Pattern SPACED_URL = Pattern.compile("(?i)[a-z]+://.*\\h.*");

    private record Entry(@Nullable String name, SourceKind kind) {}

    private SourceList() {}

    public static List<NamedSource> of(SourceOptions options) throws ConfigException {
        List<Entry> entries = new ArrayList<>();
        for (String source : options.sources) {
            entries.add(argument(source, options));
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
                .filter(entry -> entry.kind() instanceof SourceKind.StandardInput)
                .count();
        if (piped > 1 || (piped == 1 && options.loop)) {
            throw new ConfigException("standard input can be read only once; name it once, and without --loop");
        }
        if ((options.format != null || options.size != null)
                && entries.stream().noneMatch(entry -> takesLayout(entry.kind(), options))) {
            throw new ConfigException("--format and --size describe raw input, or choose a capture device's mode, and"
                    + " convert nothing; a recipe sets the size, and --encoding jpeg compresses");
        }
        if (options.streamId != null) {
            if (entries.size() > 1) {
                throw new ConfigException("--stream-id names one source; name several as NAME=SOURCE");
            }
            return List.of(
                    new NamedSource(options.streamId.strip(), entries.get(0).kind()));
        }
        return named(entries);
    }

    private static boolean takesLayout(SourceKind kind, SourceOptions options) {
        return kind instanceof SourceKind.Device
                || (options.format != null
                        && (kind instanceof SourceKind.StandardInput || kind instanceof SourceKind.StreamFile));
    }

    private static void readList(Path list, SourceOptions options, List<Entry> entries) throws ConfigException {
        List<String> lines;
        try {
            lines = TextFiles.read(list, MAX_LIST_CHARS).lines().toList();
        } catch (IOException e) {
            throw new ConfigException("cannot read the camera list " + list + ": " + TextFiles.reason(e));
        }
        for (int i = 0; i < lines.size() && entries.size() <= MAX_CAMERAS; i++) {
            // A spreadsheet writes separators for its empty cells and rows too.
            String line = StringUtils.stripEnd(COMMENT.matcher(lines.get(i)).replaceAll("$1"), ",; \t");
            try {
                if (!line.isBlank()) {
                    entries.add(row(line.strip(), list.resolveSibling(""), options));
                }
            } catch (ConfigException e) {
                throw new ConfigException(list + ", line " + (i + 1) + ": " + e.getMessage()
                        + "; a line is NAME = SOURCE and no more, and a list has no heading");
            }
        }
    }

    /** A driver's own names have equals signs, as in dshow's video=Camera, and so may a file's. */
    private static Entry argument(String text, SourceOptions options) throws ConfigException {
        Matcher named = ARGUMENT.matcher(text);
        return named.matches() && options.driver == null && !new File(text).exists()
                ? new Entry(
                        named.group(1).strip(),
                        SourceClassifier.of(named.group(2).strip(), Path.of(""), options))
                : new Entry(null, SourceClassifier.of(text, Path.of(""), options));
    }

    /** A further column or a remark is refused, since it would otherwise become a part of the address. */
    private static Entry row(String line, Path base, SourceOptions options) throws ConfigException {
        Matcher row = ROW.matcher(line);
        boolean named = row.matches() && options.driver == null;
        String source = named ? row.group(3) : line;
        String separators = named ? row.group(2).replace("=", "") : ",;";
        if (source.matches("\"[^\"]*\"")) {
            source = StringUtils.unwrap(source, '"');
        } else if (SPACED_URL.matcher(source).matches() || StringUtils.containsAny(source, separators)) {
            throw new ConfigException("put a source that has a space or a separator in double quotes");
        }
        String name = named ? StringUtils.unwrap(row.group(1), '"') : null;
        return new Entry(name, SourceClassifier.of(source, base, options));
    }

    private static List<NamedSource> named(List<Entry> entries) throws ConfigException {
        Set<String> taken = new HashSet<>();
        for (Entry entry : entries) {
            if (entry.name() != null && !taken.add(entry.name())) {
                throw new ConfigException("two sources are named " + Text.quote(entry.name()));
            }
        }
        List<NamedSource> cameras = new ArrayList<>();
        for (Entry entry : entries) {
            String name = entry.name();
            if (name == null) {
                String stem = defaultName(entry.kind());
                name = stem;
                // An underscore, so that no name can equal one of the NAME-N that --copies makes.
                for (int number = 2; !taken.add(name); number++) {
                    name = stem + "_" + number;
                }
            }
            cameras.add(new NamedSource(name, entry.kind()));
        }
        return cameras;
    }

    private static String defaultName(SourceKind kind) {
        if (kind instanceof SourceKind.Url url) {
            return Secrets.host(url.address()).orElse("camera");
        } else if (kind instanceof SourceKind.Device device) {
            return device.name().startsWith("/dev/") ? stem(Path.of(device.name())) : "camera";
        } else if (kind instanceof SourceKind.Images images) {
            return stem(images.place());
        } else if (kind instanceof SourceKind.Video video) {
            return stem(video.file());
        }
        return kind instanceof SourceKind.StreamFile stream ? stem(stream.file()) : "stdin";
    }

    private static String stem(Path path) {
        String name = String.valueOf(path.toAbsolutePath().normalize().getFileName());
        return Files.isRegularFile(path) ? name.replaceFirst("(?<=.)\\.[^.]*$", "") : name;
    }
}
