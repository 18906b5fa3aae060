package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.junit.jupiter.api.Test;

/** JPEG frames are decoded in batches and raw ones are not, so this is where one could overtake another. */
class MixedStreamITCase extends DeploymentTestBase {
    private static final String RECIPE = "recipes: {thumbnail: {width: 96, height: 64, dtype: uint8}}\n";
    private static final int[][] SIZES = {{640, 480}, {1280, 720}, {321, 243}, {96, 64}, {1920, 1080}};
    private static final int FRAMES = 80;

    private enum Kind {
        BASELINE(null),
        PROGRESSIVE(null),
        NV12(null),
        TRUNCATED_JPEG("CORRUPT_IMAGE"),
        NOT_A_JPEG("CORRUPT_IMAGE"),
        SHORT_NV12("PLANE_OUT_OF_BOUNDS");

        final String error;

        Kind(String error) {
            this.error = error;
        }
    }

    @Test
    void jpegRawAndCorruptFramesOfSeveralSizesComeOutInOrder() throws Exception {
        System.setProperty("java.awt.headless", "true");
        deployment.createTopics(1);
        Random random = new Random(4);
        List<Kind> kinds = new ArrayList<>();
        List<Tensor> expected = new ArrayList<>();
        // Every frame waits in the topic before the job starts, so that batches form.
        try (Converter cpu = Converter.open(
                deployment.config(RECIPE).withBackend(Backend.CPU).converterSettings(Backend.CPU),
                Slot.named("reference"),
                result -> expected.addAll(result.tensors()))) {
            for (int sequence = 0; sequence < FRAMES; sequence++) {
                Kind kind = random.nextBoolean() ? Kind.BASELINE : Kind.values()[random.nextInt(Kind.values().length)];
                int[] size = SIZES[random.nextInt(SIZES.length)];
                Frame.Builder frame = frame(kind, sequence, size[0], size[1], random);
                kinds.add(kind);
                deployment.send(frame);
                cpu.submit(FrameInput.of(frame.build()));
            }
            cpu.drain();
        }
        assertThat(kinds).contains(Kind.values());
        List<Long> sound = IntStream.range(0, FRAMES)
                .filter(sequence -> kinds.get(sequence).error == null)
                .mapToObj(Long::valueOf)
                .toList();

        try (RunningJob job = deployment.start(RECIPE)) {
            List<FrameEvent> events = deployment.events(FRAMES);
            assertThat(events).hasSize(FRAMES);
            for (int sequence = 0; sequence < FRAMES; sequence++) {
                assertEvent(events.get(sequence), sequence, kinds.get(sequence));
            }
            List<Tensor> tensors = deployment.tensors(sound.size());
            assertThat(tensors).extracting(Tensor::sequence).isEqualTo(sound);
            for (int index = 0; index < tensors.size(); index++) {
                Kind kind = kinds.get(sound.get(index).intValue());
                assertThat(meanDistance(tensors.get(index), expected.get(index)))
                        .as("levels from the CPU for frame %d, %s", sound.get(index), kind)
                        .isLessThanOrEqualTo(kind == Kind.NV12 ? 0 : 1);
            }
        }
    }

    private static void assertEvent(FrameEvent event, long sequence, Kind kind) {
        assertThat(event.sequence()).isEqualTo(sequence);
        assertThat(event.status()).as("%s", event).isEqualTo(kind.error == null ? "accepted" : "rejected");
        assertThat(event.findings())
                .filteredOn(finding -> finding.severity().equals(Finding.ERROR))
                .extracting(Finding::code)
                .isEqualTo(kind.error == null ? List.of() : List.of(kind.error));
        if (kind == Kind.BASELINE) {
            assertThat(event.decoder()).startsWith(Servers.BACKEND.equals("cuda") ? "nvjpeg" : "host");
        } else if (kind == Kind.PROGRESSIVE) {
            assertThat(event.decoder()).isIn("nvjpeg-hardware", "nvjpeg", "host");
        } else if (kind == Kind.NV12) {
            assertThat(event.decoder()).isNull();
        }
    }

    private static Frame.Builder frame(Kind kind, int sequence, int width, int height, Random random)
            throws IOException {
        if (kind == Kind.NV12 || kind == Kind.SHORT_NV12) {
            int tight = width * height + (width + 1) / 2 * 2 * ((height + 1) / 2);
            byte[] noise = new byte[kind == Kind.NV12 ? tight : tight - 1];
            random.nextBytes(noise);
            return Frame.builder("mixed", sequence, "nv12", width, height)
                    .colorMatrix("bt709")
                    .data(noise);
        }
        byte[] data = kind == Kind.NOT_A_JPEG
                ? Deployment.utf8("<html>503 Service Unavailable</html>")
                : jpeg(width, height, random.nextInt(), kind == Kind.PROGRESSIVE);
        return Frame.builder("mixed", sequence, "jpeg", 0, 0)
                .data(kind == Kind.TRUNCATED_JPEG ? Arrays.copyOf(data, data.length * 9 / 10) : data);
    }

    /** Gradients under a tint of the frame's own, so that no frame can pass for another. */
    private static byte[] jpeg(int width, int height, int tint, boolean progressive) throws IOException {
        int[] pixels = new int[width * height];
        Arrays.setAll(
                pixels,
                at -> (tint & 0x7F7FFF) + ((at % width * 128 / width) << 16) + ((at / width * 128 / height) << 8));
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.getRaster().setDataElements(0, 0, width, height, pixels);
        ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
        ImageWriteParam options = writer.getDefaultWriteParam();
        options.setProgressiveMode(progressive ? ImageWriteParam.MODE_DEFAULT : ImageWriteParam.MODE_DISABLED);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(stream);
            writer.write(null, new IIOImage(image, null, null), options);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }

    private static double meanDistance(Tensor tensor, Tensor reference) {
        byte[] one = tensor.data().toArray();
        byte[] other = reference.data().toArray();
        assertThat(one).hasSameSizeAs(other);
        return IntStream.range(0, one.length)
                .map(at -> Math.abs((one[at] & 0xFF) - (other[at] & 0xFF)))
                .average()
                .orElseThrow();
    }
}
