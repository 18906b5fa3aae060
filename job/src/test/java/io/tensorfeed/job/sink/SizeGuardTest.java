package io.tensorfeed.job.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SizeGuardTest {
    /** The event of a frame whose tensor is too large for its topic, and whose regions each give a warning. */
    private static FrameEvent rejection(int strayRegions) throws ConfigException {
        JobConfig config = ConfigLoader.parse(
                "recipes: {whole: {width: 64, height: 64}, parts: {each: region, fit: none}}", Path.of("."), Map.of());
        List<FrameResult> results = new ArrayList<>();
        try (Converter converter =
                Converter.open(config.converterSettings(Backend.CPU), Slot.named("test"), results::add)) {
            converter.submit(FrameInput.of(Frame.builder("cam", 0, "gray8", 2, 1)
                    .regions(Collections.nCopies(strayRegions, new Region(9, 9, 1, 1, null)))
                    .attributes(Map.of("site", "north"))
                    .data(new byte[2])
                    .build()));
            converter.drain();
        }
        SizeLimit limit = new SizeLimit(SizeGuard.LEAST_EVENT_LIMIT, "the limit");
        return new SizeGuard(Routes.of(config), Map.of("tensors", limit, "frame-events", limit), false)
                .rejectionOf(results.get(0))
                .event();
    }

    @Test
    void aFrameThatIsTooLargeForItsTopicKeepsItsWarnings() throws ConfigException {
        assertThat(rejection(1).findings()).extracting(Finding::code).containsExactly("TOO_LARGE", "REGION_CLIPPED");
    }

    @Test
    void warningsThatDoNotFitGoBeforeTheAttributesDo() throws ConfigException {
        FrameEvent event = rejection(256);

        assertThat(event.findings()).extracting(Finding::code).containsExactly("TOO_LARGE");
        assertThat(event.attributes()).containsEntry("site", "north");
    }
}
