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
    private static final Pattern BINARY = Pattern.compile("[\\x00-\\x08]");
    private static final Pattern STREAM_NAME = Pattern.compile("(?is).*\\.(mjpe?g|y4m)");
    private static final Pattern VIDEO_NAME =
            Pattern.compile("(?is).*\\.(mp4|m4v|mov|mkv|webm|avi|m?ts|flv|wmv|mpe?g|gif|h?26[45]|hevc)");
    private static final Pattern RAW_NAME = Pattern.compile("(?is).*\\.(yuv|nv12|nv21|i420|yuyv|uyvy|rgb|bgr|gray)");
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
            return ofFile(file(base, source), options);
        } catch (IOException e) {
            throw new ConfigException("cannot read " + Text.quote(new Secrets(List.of(source)).hide(source)) + ": "
                    + TextFiles.reason(e));
        }
    }

    /** No shell has expanded the tilde of a name in a list, or of one after {@code dock-1=}. */
    static Path file(Path base, String name) throws IOException {
        return TextFiles.resolve(
                base, name.startsWith("~/") ? System.getProperty("user.home") + name.substring(1) : name);
    }

    private static Origin ofFile(Path file, SourceOptions options) throws IOException {
        if (Files.isDirectory(file)) {
            List<Path> images = ImageFiles.in(file);
            if (images.stream().noneMatch(ImageFiles::isImage)) {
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
        } else if ((options.format != null
                        && !VIDEO_NAME.matcher(file.toString()).matches())
                || start.equals(Y4mReader.SIGNATURE)
                || STREAM_NAME.matcher(file.toString()).matches()) {
            return new Origin.StreamFile(file);
        } else if (RAW_NAME.matcher(file.toString()).matches() && options.inputOptions.isEmpty()) {
            throw new IOException("raw frames need their format and size, as in --format nv12 --size 1920x1080");
        } else if (TEXT_NAME.matcher(file.toString()).matches()) {
            // ffmpeg would draw the text as a video, with the passwords in it.
            throw new IOException("it is text; a list of cameras goes after --cameras, a configuration after --config");
        }
        return new Origin.Video(file);
    }

    /** Whether it is a frame list: by its name, by a line of JSON near its start, or as a pipe of no other kind. */
    static boolean isFrameList(String source, SourceOptions options) {
        if (options.driver != null
                || source.equals(STANDARD_INPUT)
                || URL.matcher(source).matches()
                || VIDEO4LINUX.matcher(source).matches()) {
            return false;
        }
        try {
            Path file = TextFiles.resolve(Path.of(""), source);
            if (Files.isDirectory(file)) {
                return false;
            } else if (!Files.isRegularFile(file)) {
                return Files.exists(file)
                        && options.format == null
                        && !STREAM_NAME.matcher(source).matches();
            }
            try (Reader reader = TextFiles.open(file)) {
                char[] start = new char[SNIFFED_CHARS];
                int count = Math.max(0, reader.read(start));
                String text = new String(start, 0, count);
                // A video or an image may have JSON in its metadata.
                return LIST_NAME.matcher(source).matches()
                        || (LIST_LINE.matcher(text).find()
                                && !BINARY.matcher(text).find());
            }
        } catch (IOException unreadable) {
            return false;
        }
    }
}
