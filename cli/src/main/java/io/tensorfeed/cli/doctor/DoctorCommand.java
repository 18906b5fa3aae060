package io.tensorfeed.cli.doctor;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.image.ImageSize;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.TextFiles;
import io.tensorfeed.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tensorfeed doctor}. */
@Command(
        name = "doctor",
        description = {
            "Check one raw frame's layout, and suggest the descriptor that fits its bytes.",
            "For h264 or hevc, say whether the bytes are one access unit, and what it holds."
        },
        sortOptions = false,
        sortSynopsis = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed doctor dump.raw --format nv12 --size 1920x1080",
            "  tensorfeed doctor dump.raw --format bgra --size 1920x1080 --pitch 7680",
            "  tensorfeed doctor packet.bin --format h264"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DoctorCommand implements Callable<Integer> {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})\\s*[xX\u00d7*,:]\\s*(\\d{1,9})");
    private static final int MOST_BYTES = Limits.DEFAULT.maxDataBytes();

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The frame's bytes, as the producer would send them.")
    Path file;

    @Option(names = "--format", required = true, paramLabel = "F", description = "See 'tensorfeed formats'.")
    String format;

    @Option(names = "--size", paramLabel = "WxH", description = "In pixels. Every raw format needs it.")
    @Nullable
    String size;

    @Option(
            names = "--pitch",
            paramLabel = "N",
            description = "Bytes from a row of the first plane to the one below; negative for bottom-up. Other planes"
                    + " follow it, in proportion. Default: tightly packed.")
    @Nullable
    Integer pitch;

    @Option(
            names = "--out",
            paramLabel = "PNG",
            description = "Gets the picture. Default: FILE's name with .doctor.png added, in this directory.")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        if (Formats.find(format).orElse(null) instanceof PixelFormat.Video video) {
            return VideoCheck.report(video, read(), spec.commandLine().getOut()) ? ExitStatus.DONE : ExitStatus.FAILED;
        }
        Descriptor declared = declared(rawFormat());
        byte[] data = read();
        Frame.Builder frame = declared.frame(data);
        Examination examination = Examination.of(pitch == null ? frame.planes(List.of()) : frame);
        PrintWriter printer = spec.commandLine().getOut();
        DoctorReport report = new DoctorReport(printer, data.length);
        report.declared(declared, examination);

        Optional<String> image =
                examination.isRejected() ? asImageFile(data).or(() -> VideoCheck.recognise(data)) : Optional.empty();
        Descriptor suggested = image.isPresent()
                ? null
                : new LayoutSearch(data, declared).suggest().orElse(null);
        if (image.isPresent()) {
            report.imageFile(image.get());
        } else if (suggested == null) {
            report.nothingFits(declared);
        } else {
            report.suggested(suggested, suggested.equals(declared) && !examination.isRejected());
        }
        RawFrame corrected =
                suggested == null ? null : Examination.of(suggested.frame(data)).pixels();
        report.picture(draw(asDeclared(declared, data), corrected), suggested != null);
        return examination.isRejected() ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private Descriptor declared(PixelFormat.Raw raw) {
        if (size == null) {
            throw wrongCall("a raw format needs --size, as in --size 1920x1080");
        }
        Matcher sides = SIZE.matcher(size.strip());
        int width = sides.matches() ? Integer.parseInt(sides.group(1)) : 0;
        int height = sides.matches() ? Integer.parseInt(sides.group(2)) : 0;
        int most = Limits.DEFAULT.maxSide();
        if (Math.min(width, height) < 1 || Math.max(width, height) > most) {
            throw wrongCall("--size is " + Text.quote(size) + "; give the width and the height, each from 1 to " + most
                    + ", as in 1920x1080");
        }
        if (pitch != null && (pitch == 0 || Math.abs((long) pitch) > MOST_BYTES)) {
            throw wrongCall("--pitch is " + pitch + "; give the bytes from one row to the next, or leave it out");
        }
        return pitch == null ? Descriptor.tight(raw, width, height) : Descriptor.pitched(raw, width, height, pitch);
    }

    private PixelFormat.Raw rawFormat() {
        PixelFormat found = Formats.find(format).orElseThrow(() -> {
            if (Formats.ambiguity(format).isPresent()) {
                return wrongCall("--format " + Text.quote(format) + " "
                        + Formats.ambiguity(format).orElseThrow());
            }
            List<String> names = Formats.all().stream().map(PixelFormat::name).toList();
            return wrongCall("--format " + Text.quote(format) + " is not known; "
                    + Words.nearest(format, names)
                            .map(name -> "did you mean " + name + "? ")
                            .orElse("")
                    + "'tensorfeed formats' lists the names");
        });
        if (found instanceof PixelFormat.Raw raw) {
            return raw;
        }
        throw wrongCall(found.name() + " has no layout to get wrong; 'tensorfeed convert' says whether it decodes");
    }

    private byte[] read() {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] data = Files.size(file) > MOST_BYTES ? null : in.readNBytes(MOST_BYTES + 1);
            if (data == null || data.length > MOST_BYTES) {
                throw wrongCall(file + " is past the limit of " + MOST_BYTES + " bytes; cut one frame out of it");
            }
            return data;
        } catch (IOException e) {
            throw wrongCall("cannot read " + file + ": " + TextFiles.reason(e));
        }
    }

    /** A camera asked for a raw format may well have sent MJPEG. */
    private static Optional<String> asImageFile(byte[] data) {
        for (PixelFormat format : Formats.all()) {
            if (format instanceof PixelFormat.Compressed compressed) {
                Optional<ImageSize> size = compressed.codec().size(ByteSlice.of(data));
                if (size.isPresent()) {
                    return Optional.of("{\"format\": \"" + format.name() + "\", \"width\": "
                            + size.get().width() + ", \"height\": " + size.get().height() + "}");
                }
            }
        }
        return Optional.empty();
    }

    /** Zeros stand for the bytes that a short file lacks. */
    private static @Nullable RawFrame asDeclared(Descriptor declared, byte[] data) {
        long least = declared.leastBytes();
        byte[] whole = least > data.length && least <= MOST_BYTES ? Arrays.copyOf(data, (int) least) : data;
        return Examination.of(declared.frame(whole)).pixels();
    }

    private Path draw(@Nullable RawFrame declared, @Nullable RawFrame suggested) {
        Path target = out == null ? Path.of(file.getFileName() + ".doctor.png") : out;
        try {
            if (Files.exists(target) && Files.isSameFile(target, file)) {
                throw wrongCall("--out is the dump itself; give another name");
            }
            return Files.write(target, SideBySide.png(declared, suggested));
        } catch (IOException e) {
            throw wrongCall("cannot write " + target + ": " + TextFiles.reason(e) + "; give another with --out");
        }
    }

    private ParameterException wrongCall(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
