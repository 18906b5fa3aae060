package io.tensorfeed.cli.send;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.text.TextFiles;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what kind of source a user has named. */
final class Origins {
    static final String STANDARD_INPUT = "-";
    static final Pattern URL = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*)(://.*)");

    private static final Pattern VIDEO4LINUX = Pattern.compile("/dev/(video\\d+|v4l/.+)");
    private static final Pattern LIST_NAME = Pattern.compile("(?is).*\\.(jsonl?|ndjson)");
    private static final Pattern LIST_LINE = Pattern.compile("(?m)^[\\s\\uFEFF]*\\{\\s*\"\\w+");
    private static final Pattern MJPEG_NAME = Pattern.compile("(?is).*\\.mjpe?g");
    private static final Pattern TEXT_NAME = Pattern.compile("(?is).*\\.(txt|[ct]sv|list|ya?ml)");
    private static final int SNIFFED_CHARS = 4096;

    private Origins() {}

    /** {@code base} is the folder that a file's name is relative to. */
    static Origin of(String source, Path base, SourceOptions options) throws ConfigException {
        Matcher url = URL.matcher(source);
        if (source.equals(STANDARD_INPUT)) {
            return new Origin.StandardInput();
        } else if (url.matches()) {
            String scheme = url.group(1).toLowerCase(Locale.ROOT);
            // Over UDP, a lost packet smears every picture until the next key frame.
            return new Origin.Live(
                    scheme + url.group(2),
                    scheme.startsWith("rtsp") ? List.of("-rtsp_flags", "prefer_tcp") : List.of());
        } else if (options.driver != null) {
            return new Origin.Live(source, List.of("-f", options.driver.strip().toLowerCase(Locale.ROOT)));
        } else if (VIDEO4LINUX.matcher(source).matches()) {
            return new Origin.Live(source, List.of("-f", "v4l2"));
        }
        try {
            return ofFile(TextFiles.resolve(base, source), options);
        } catch (IOException e) {
            throw new ConfigException("cannot read " + Text.quote(new Secrets(List.of(source)).hide(source)) + ": "
                    + TextFiles.reason(e));
        }
    }

    private static Origin ofFile(Path file, SourceOptions options) throws IOException {
        if (Files.isDirectory(file)) {
            List<Path> images = ImageFiles.in(file);
            if (images.isEmpty()) {
                throw new IOException("the folder has no .jpg, .jpeg or .png file; folders inside it are not searched");
            }
            return new Origin.Images(file, images);
        } else if (Files.exists(file) && !Files.isRegularFile(file)) {
            // A pipe, from which a look at the start would take the start away.
            return new Origin.StreamFile(file);
        }
        String start;
        try (InputStream in = Files.newInputStream(file)) {
            start = new String(in.readNBytes(Y4mReader.SIGNATURE.length()), StandardCharsets.ISO_8859_1);
        }
        if (ImageFiles.isImage(file)) {
            return new Origin.Images(file, List.of(file));
        } else if (options.format != null
                || start.equals(Y4mReader.SIGNATURE)
                || MJPEG_NAME.matcher(file.toString()).matches()) {
            return new Origin.StreamFile(file);
        } else if (TEXT_NAME.matcher(file.toString()).matches()) {
            // ffmpeg would draw the text as a video, with the passwords in it.
            throw new IOException("it is text; a list of cameras goes after --cameras, a configuration after --config");
        }
        return new Origin.Video(file);
    }

    /** Whether it is a frame list: by its name, by a line of JSON near its start, or by being a pipe. */
    static boolean isFrameList(String source) {
        if (source.equals(STANDARD_INPUT)
                || URL.matcher(source).matches()
                || VIDEO4LINUX.matcher(source).matches()) {
            return false;
        }
        try {
            Path file = TextFiles.resolve(Path.of(""), source);
            if (Files.isDirectory(file)) {
                return false;
            } else if (!Files.isRegularFile(file)) {
                return Files.exists(file);
            }
            try (Reader reader = TextFiles.open(file)) {
                char[] start = new char[SNIFFED_CHARS];
                int count = Math.max(0, reader.read(start));
                return LIST_NAME.matcher(source).matches()
                        || LIST_LINE.matcher(new String(start, 0, count)).find();
            }
        } catch (IOException unreadable) {
            return false;
        }
    }
}
