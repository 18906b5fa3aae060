package io.tensorfeed.job.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CamerasSectionTest {
    private static final String CAMERAS = """
            x-login: &login {username: admin, password: "${SECRET}"}
            cameras:
              gate: RTSP://admin:${PLAIN}@gate.example:554/live?channel=1
              dock:
                <<: *login
                url: rtsp://[::1]/a
                attributes: {floor: 2}
                rotation: -90
                mirror: yes
                stallTimeout: 3s
                options: {rtsp_transport: udp}
              yard: {url: "rtsps://yard.example", username: a b, passwordFile: yard.txt}
            """;

    @TempDir
    Path directory;

    private Path file(String yaml) throws IOException {
        return Files.writeString(directory.resolve("site.yaml"), yaml);
    }

    @Test
    void aLoginIsEscapedIntoTheAddressAndNeverShown() throws Exception {
        Files.writeString(directory.resolve("yard.txt"), "quince+\r\n");

        List<CameraSettings> cameras = ConfigLoader.loadForIngest(
                        file(CAMERAS), Map.of("SECRET", "qu/in#ce@", "PLAIN", "quince"), all -> true)
                .cameras();

        assertThat(cameras)
                .extracting(CameraSettings::url)
                .containsExactly(
                        "rtsp://admin:quince@gate.example:554/live?channel=1",
                        "rtsp://admin:qu%2Fin%23ce%40@[::1]/a",
                        "rtsps://a%20b:quince%2B@yard.example");
        assertThat(cameras.get(1))
                .extracting(
                        CameraSettings::attributes,
                        CameraSettings::rotation,
                        CameraSettings::mirror,
                        CameraSettings::stallTimeout,
                        CameraSettings::options)
                .containsExactly(
                        Map.of("floor", "2"), 270, true, Duration.ofSeconds(3), Map.of("rtsp_transport", "udp"));
        assertThat(cameras.toString()).doesNotContain("admin", "qu");
    }

    @Test
    void theJobAndOtherReplicasNeedNoSecrets() throws Exception {
        Path file = file(CAMERAS + "recipes: {detector: {preset: yolo}}");

        assertThat(ConfigLoader.load(file, Map.of()).recipes()).hasSize(1);
        assertThat(ConfigLoader.loadForIngest(file, Map.of("PLAIN", "x"), "gate"::equals)
                        .cameras())
                .hasSize(1);
        assertThatThrownBy(() -> ConfigLoader.loadForIngest(file, Map.of(), "dock"::equals))
                .hasMessageContaining("SECRET is not set");
    }

    @Test
    void onlyTheJobNeedsRecipesAndIngestNeedsNoneOfTheirFiles() throws Exception {
        Path bare = file("topics: {frames: docks}");
        assertThat(ConfigLoader.loadForClient(bare, Map.of()).topics().frames()).containsExactly("docks");
        assertThatThrownBy(() -> ConfigLoader.load(bare, Map.of())).hasMessageContaining("recipes is missing");
        assertThatThrownBy(() -> ConfigLoader.loadForIngest(bare, Map.of(), all -> true))
                .hasMessageContaining("cameras is missing");

        Path withModel = file("cameras: {}\nrecipes: {people: {preset: yolo, model: elsewhere.onnx}}");
        assertThat(ConfigLoader.loadForIngest(withModel, Map.of(), all -> true).cameras())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "['rtsp://admin:quince@host']                            | found a list",
                "{'rtsp://admin:quince@host'}                            | needs a name",
                "{url: 'rtsp://admin:quince@host'}                       | indent it",
                "{a: 'rtsp://admin:qui/nce@host'}                        | under the key password",
                "{a: 'admin:quince@host'}                                | expected an address",
                "{a: 'rstp://admin:quince@host'}                         | rtsp",
                "{a: 'file://quince/clip.mp4'}                           | begins with \"file\"",
                "{a: 'rtsp://host', a: 'rtsp://host'}                    | duplicate",
                "{a: {username: admin, password: quince}}                | url is missing",
                "{a: {url: 'rtsp://host', password: quince}}             | username is missing",
                "{a: {url: 'rtsp://host', username: a, password: x,quince}} | unknown key",
                "{a: {url: 'rtsp://b:quince@host', username: a, password: x}} | keep one",
                "{a: {url: 'rtsp://host', username: a, passwordFile: gone}} | cannot read the file",
                "{a: {url: 'rtsp://host', rotation: 45}}                 | 90, 180 or 270",
                "{a: {url: 'rtsp://host', stallTimeout: 1ms}}            | 500ms"
            })
    void aMistakeIsNamedByItsLineAndQuotesNoPassword(String cameras, String cause) throws IOException {
        Path file = file("name: site\ncameras: " + cameras);

        assertThatThrownBy(() -> ConfigLoader.loadForIngest(file, Map.of(), all -> true))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause)
                .message()
                .containsPattern("site.yaml\\D+2")
                .doesNotContain("nce");
    }
}
