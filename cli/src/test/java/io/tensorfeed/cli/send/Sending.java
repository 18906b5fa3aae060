package io.tensorfeed.cli.send;

import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceList;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Limits;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import picocli.CommandLine;

/** One run of {@code send} up to where Kafka would begin, under a clock that stands still. */
record Sending(boolean whole, List<Frame> frames, String said) {
    static final long NOW_MILLIS = 1_700_000_000_000L;

    static SourceOptions options(Object... args) throws Exception {
        SourceOptions options = new SourceOptions();
        new CommandLine(options)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .parseArgs(Stream.of(args).map(String::valueOf).toArray(String[]::new));
        options.check(Limits.DEFAULT);
        return options;
    }

    static Sending of(Object... args) throws Exception {
        return piped(new byte[0], args);
    }

    static Sending piped(byte[] standardInput, Object... args) throws Exception {
        SourceOptions options = options(args);
        List<NamedSource> cameras = SourceList.of(options);
        ReaderFactory sources =
                new ReaderFactory(cameras, options, Limits.DEFAULT, new ByteArrayInputStream(standardInput));
        StringWriter said = new StringWriter();
        SendReport report = new SendReport(new PrintWriter(said));
        Clock clock = Clock.fixed(Instant.ofEpochMilli(NOW_MILLIS), ZoneOffset.UTC);
        List<Frame> frames = new CopyOnWriteArrayList<>();
        try (SourceRunner runner = new SourceRunner(cameras, sources, options, Limits.DEFAULT, report, clock)) {
            boolean whole = runner.run(frames::add, Duration.ofMinutes(1));
            return new Sending(whole && !report.anyFailed(), frames, said.toString());
        }
    }

    /** Each frame's data, a character for each byte. */
    List<String> data() {
        return frames.stream().map(frame -> text(frame.data().toArray())).toList();
    }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** An orange image file. */
    static byte[] image(String format, int width, int height) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int pixel = 0; pixel < width * height; pixel++) {
            image.setRGB(pixel % width, pixel / width, 0xF08010);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, format, bytes);
        return bytes.toByteArray();
    }
}
