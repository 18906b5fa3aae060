package io.tensorfeed.cli.media;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.picture.Picture;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A socket of the test's own stands for the camera. */
@Timeout(60)
class PacketReaderTest {
    private final ServerSocket camera = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    PacketReaderTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        camera.close();
    }

    private PacketReader reader(String scheme, Duration stallTimeout) {
        return new PacketReader(
                MediaInput.url(scheme + "://127.0.0.1:" + camera.getLocalPort() + "/live", Map.of(), stallTimeout));
    }

    private static Future<Picture> next(PacketReader reader) {
        FutureTask<Picture> read = new FutureTask<>(reader::next);
        new Thread(read).start();
        return read;
    }

    @Test
    void aCameraThatNeverAnswersIsGivenUpAtTheTimeout() throws IOException {
        try (PacketReader reader = reader("rtsp", Duration.ofMillis(500))) {
            assertThatThrownBy(reader::next).hasMessage("no frame came in 0.5 s");
        }
    }

    @Test
    void closingEndsAReadThatIsWaiting() throws IOException {
        PacketReader reader = reader("rtsp", Duration.ofHours(1));
        Future<Picture> read = next(reader);
        try (Socket connection = camera.accept()) {
            assertThat(connection.getInputStream().readNBytes(7)).asString().isEqualTo("OPTIONS");

            reader.close();

            assertThatThrownBy(read::get).hasCauseInstanceOf(IOException.class);
        }
    }

    @Test
    void imagesOverHttpGoAsTheyAreAndAreTimedByTheirArrival() throws Exception {
        ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(640, 480, BufferedImage.TYPE_INT_RGB), "jpeg", jpeg);
        try (PacketReader reader = reader("http", Duration.ofSeconds(30))) {
            Future<Picture> read = next(reader);
            try (Socket connection = camera.accept()) {
                OutputStream out = connection.getOutputStream();
                write(out, "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n");
                writePart(out, jpeg);
                Picture first = read.get();
                Thread.sleep(200);
                writePart(out, jpeg);
                Picture second = reader.next();

                assertThat(second.data()).isEqualTo(jpeg.toByteArray());
                assertThat(second.layout()).hasToString("640x480 jpeg");
                assertThat(second.timing().shownMicros() - first.timing().shownMicros())
                        .isGreaterThan(200_000);
            }
        }
    }

    private static void writePart(OutputStream out, ByteArrayOutputStream jpeg) throws IOException {
        write(out, "--next\r\nContent-Type: image/jpeg\r\nContent-Length: " + jpeg.size() + "\r\n\r\n");
        jpeg.writeTo(out);
        write(out, "\r\n");
    }

    private static void write(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.US_ASCII));
    }
}
