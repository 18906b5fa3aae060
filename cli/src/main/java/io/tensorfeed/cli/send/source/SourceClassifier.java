package io.tensorfeed.cli.send.source;

import io.tensorfeed.cli.media.Secrets;
import io.tensorfeed.cli.picture.ImageFileReader;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.TextFiles;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what kind of source a user has named, by its name alone and never by its contents. */
public final class SourceClassifier {
    private static final String STANDARD_INPUT = "-";
    private static final Pattern URL = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*)(://.*)");

    private static final Pattern VIDEO4LINUX = Pattern.compile("/dev/(video\\d+|v4l/.+)");
    private static final Pattern LIST_NAME = Pattern.compile("(?is).*\\.(jsonl?|ndjson)");
    private static final Pattern STREAM_NAME = Pattern.compile("(?is).*\\.(mjpe?g|y4m)");
    private static final Pattern VIDEO_NAME =
            Pattern.compile("(?is).*\\.(mp4|m4v|mov|mkv|webm|avi|m?ts|flv|wmv|mpe?g|gif|h?26[45]|hevc)");
    private static final Pattern RAW_NAME = Pattern.compile("(?is).*\\.(yuv|nv12|nv21|i420|yuyv|uyvy|rgb|bgr|gray)");
    private static final Pattern TEXT_NAME = Pattern.compile("(?is).*\\.(txt|[ct]sv|list|ya?ml)");

    private SourceClassifier() {}

    /** {@code base} is the folder that a file's name is relative to. */
    static SourceKind of(String source, Path base, SourceOptions options) throws ConfigException {
        Matcher url = URL.matcher(source);
        if (source.equals(STANDARD_INPUT)) {
            return new SourceKind.StandardInput();
        } else if (url.matches()) {
            return new SourceKind.Url(url.group(1).toLowerCase(Locale.ROOT) + url.group(2));
        } else if (options.driver != null) {
            return new SourceKind.Device(options.driver.strip().toLowerCase(Locale.ROOT), source);
        } else if (VIDEO4LINUX.matcher(source).matches()) {
            return new SourceKind.Device("v4l2", source);
        }
        try {
            return ofFile(TextFiles.resolve(base, source), options);
        } catch (IOException e) {
            throw new ConfigException("cannot read " + Text.quote(new Secrets(List.of(source)).hide(source)) + ": "
                    + TextFiles.reason(e));
        }
    }

    private static SourceKind ofFile(Path file, SourceOptions options) throws IOException {
        if (Files.isDirectory(file)) {
            List<Path> images = ImageFileReader.in(file);
            if (images.stream().noneMatch(ImageFileReader::isImage)) {
                throw new IOException("the folder has no .jpg, .jpeg or .png file; folders inside it are not searched");
            }
            return new SourceKind.Images(file, images);
        } else if (Files.exists(file) && !Files.isRegularFile(file)) {
            // A pipe.
            return new SourceKind.StreamFile(file);
        } else if (!Files.exists(file)) {
            throw new NoSuchFileException(file.toString());
        } else if (ImageFileReader.isImage(file)) {
            return new SourceKind.Images(file, List.of(file));
        } else if ((options.format != null
                        && !VIDEO_NAME.matcher(file.toString()).matches())
                || STREAM_NAME.matcher(file.toString()).matches()) {
            return new SourceKind.StreamFile(file);
        } else if (RAW_NAME.matcher(file.toString()).matches() && options.inputOptions.isEmpty()) {
            throw new IOException("raw frames need their format and size, as in --format nv12 --size 1920x1080");
        } else if (TEXT_NAME.matcher(file.toString()).matches()) {
            // FFmpeg would draw the text as a video, with the passwords in it.
            throw new IOException("it is text; a list of cameras goes after --cameras, a configuration after --config,"
                    + " and a frame list's name ends in .jsonl");
        }
        return new SourceKind.Video(file);
    }

    /** Whether it is named like a video file. */
    public static boolean isVideo(Path file) {
        return VIDEO_NAME.matcher(file.toString()).matches();
    }

    /** Whether it is a frame list: a file that is named like one, or a pipe that nothing marks as pictures. */
    public static boolean isFrameList(String source, SourceOptions options) {
        File file = new File(source);
        if (options.driver != null || VIDEO4LINUX.matcher(source).matches() || !file.exists() || file.isDirectory()) {
            return false;
        }
        return file.isFile()
                ? LIST_NAME.matcher(source).matches()
                : options.format == null && !STREAM_NAME.matcher(source).matches();
    }
}
