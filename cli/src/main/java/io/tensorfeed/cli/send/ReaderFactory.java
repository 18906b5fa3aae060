package io.tensorfeed.cli.send;

import io.tensorfeed.cli.media.DecodingReader;
import io.tensorfeed.cli.media.MediaInput;
import io.tensorfeed.cli.media.PacketReader;
import io.tensorfeed.cli.picture.ImageFileReader;
import io.tensorfeed.cli.picture.MjpegReader;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.cli.picture.PictureReader;
import io.tensorfeed.cli.picture.RawReader;
import io.tensorfeed.cli.picture.Y4mReader;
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
import java.util.Optional;

/** Opens a source with the reader that it needs. */
final class ReaderFactory {
    private static final String JPEG_START = "\u00ff\u00d8\u00ff";
    private static final List<String> MULTIPART_STARTS = List.of("--", "\r\n--");

    private final SourceOptions options;
    private final Limits limits;
    private final InputStream standardInput;

    /** @throws ConfigException if a capture device needs ffmpeg and it is missing, or an input option is unknown */
    ReaderFactory(List<NamedSource> cameras, SourceOptions options, Limits limits, InputStream standardInput)
            throws ConfigException, IOException {
        this.options = options;
        this.limits = limits;
        this.standardInput = standardInput;
        if (cameras.stream().noneMatch(camera -> usesLibav(camera.kind()))) {
            return;
        }
        PacketReader.loadLibraries();
        if (cameras.stream().anyMatch(camera -> camera.kind() instanceof SourceKind.Device)) {
            DeviceReader.requireProgram(options);
        } else {
            MediaInput.checkOptions("--input-option", options.inputOptions);
        }
    }

    static boolean usesLibav(SourceKind kind) {
        return kind instanceof SourceKind.Video || kind instanceof SourceKind.Url || kind instanceof SourceKind.Device;
    }

    PictureReader open(SourceKind kind) throws IOException {
        if (kind instanceof SourceKind.Video video) {
            return reader(MediaInput.file(video.file(), options.inputOptions));
        } else if (kind instanceof SourceKind.Url url) {
            return reader(MediaInput.url(url.address(), options.inputOptions, options.stallTimeout));
        } else if (kind instanceof SourceKind.Device device) {
            return new DeviceReader(device, options, this::reader);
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

    private PictureReader reader(MediaInput input) {
        return options.encoding == SourceOptions.Encoding.COPY
                ? new PacketReader(input)
                : new DecodingReader(input, limits);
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
        } else if ((options.format != null && !options.namesVideo())
                || start.isEmpty()
                || start.startsWith(JPEG_START)
                || MULTIPART_STARTS.stream().anyMatch(start::startsWith)) {
            return new MjpegReader(in, limits);
        } else if (options.encoding != null || options.namesVideo()) {
            return reader(MediaInput.pipe(in, false));
        }
        throw new IOException("it is neither Y4M nor MJPEG; for raw frames give --format and --size, and for other"
                + " video --encoding");
    }
}
