package io.tensorfeed.cli.send;

import io.tensorfeed.cli.send.ffmpeg.Ffmpeg;
import io.tensorfeed.cli.send.picture.ImageFileReader;
import io.tensorfeed.cli.send.picture.MjpegReader;
import io.tensorfeed.cli.send.picture.PictureLayout;
import io.tensorfeed.cli.send.picture.PictureReader;
import io.tensorfeed.cli.send.picture.RawReader;
import io.tensorfeed.cli.send.picture.Y4mReader;
import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceKind;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.settings.Limits;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens a source with the reader that it needs. */
final class ReaderFactory {
    private static final String JPEG_START = "\u00ff\u00d8\u00ff";
    private static final List<String> MULTIPART_STARTS = List.of("--", "\r\n--");

    private final SourceOptions options;
    private final Limits limits;
    private final InputStream standardInput;
    private final @Nullable Ffmpeg ffmpeg;

    /** @throws ConfigException if one of the cameras needs ffmpeg, and it is missing */
    ReaderFactory(List<NamedSource> cameras, SourceOptions options, Limits limits, InputStream standardInput)
            throws ConfigException {
        this.options = options;
        this.limits = limits;
        this.standardInput = standardInput;
        boolean decodes = cameras.stream().anyMatch(camera -> usesFfmpeg(camera.kind()));
        this.ffmpeg = decodes ? Ffmpeg.find(options, limits) : null;
    }

    static boolean usesFfmpeg(SourceKind kind) {
        return kind instanceof SourceKind.Video || kind instanceof SourceKind.Live;
    }

    PictureReader open(SourceKind kind) throws IOException {
        if (kind instanceof SourceKind.Video video) {
            return Objects.requireNonNull(ffmpeg).open(video);
        } else if (kind instanceof SourceKind.Live live) {
            return Objects.requireNonNull(ffmpeg).open(live);
        } else if (kind instanceof SourceKind.Images images) {
            return new ImageFileReader(images.files(), limits);
        }
        InputStream in = kind instanceof SourceKind.StreamFile stream
                ? new FileInputStream(stream.file().toFile())
                : standardInput;
        try {
            return reader(new BufferedInputStream(in));
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private PictureReader reader(BufferedInputStream in) throws IOException {
        Optional<PictureLayout> raw = options.rawLayout();
        in.mark(Y4mReader.SIGNATURE.length());
        String start = new String(in.readNBytes(Y4mReader.SIGNATURE.length()), StandardCharsets.ISO_8859_1);
        in.reset();
        if (start.equals(Y4mReader.SIGNATURE)) {
            if (options.format != null) {
                throw new IOException("it is Y4M, which declares its own format and size; leave out --format");
            }
            return new Y4mReader(in, limits);
        } else if (raw.isPresent()) {
            return new RawReader(in, raw.get(), limits);
        } else if (options.format != null
                || start.isEmpty()
                || start.startsWith(JPEG_START)
                || MULTIPART_STARTS.stream().anyMatch(start::startsWith)) {
            return new MjpegReader(in, limits);
        }
        throw new IOException("it is neither Y4M nor MJPEG; for raw frames give --format and --size, and pipe other"
                + " video through `ffmpeg -i - -f yuv4mpegpipe -`");
    }
}
