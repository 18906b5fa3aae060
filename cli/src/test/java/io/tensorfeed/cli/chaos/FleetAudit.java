package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.PictureChoice;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorSummary;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Judges a fleet's output as it comes, and throws at the first fault. Each kind of record may have its own thread. */
final class FleetAudit {
    private static final int MOST_IN_SOFTWARE = Integer.getInteger("fleet.inSoftware", 0);

    private record Place(String recipe, @Nullable Integer region, int picture) {}

    private final LiveCameras fleet;
    private final List<Recipe> exact;
    private final boolean decodesAll;
    private final Map<Place, Long> checksums = new ConcurrentHashMap<>();
    private final Map<String, Long> warnings = new ConcurrentHashMap<>();
    private final BitSet seen = new BitSet();
    private final BitSet inSoftware = new BitSet();
    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong tensorsListed = new AtomicLong();
    private final AtomicLong tensorsCompared = new AtomicLong();
    private final AtomicLong predictionsListed = new AtomicLong();
    private final AtomicLong predictionsRead = new AtomicLong();
    private final AtomicLong detections = new AtomicLong();

    /** First converts, on the CPU, the pictures that the recipes take from one round of the clip. */
    FleetAudit(LiveCameras fleet, ConverterSettings job) {
        this.fleet = fleet;
        decodesAll = !job.recipes().stream().allMatch(recipe -> recipe.choice().keyframes());
        exact = job.recipes().stream().filter(FleetAudit::isExact).toList();
        if (!exact.isEmpty()) {
            ConverterSettings cpu =
                    new ConverterSettings(exact, Backend.CPU, job.limits(), job.gpu(), job.checks(), job.video());
            IntStream.range(0, Math.min(fleet.cameras(), LiveCameras.FIRST_SEQUENCES))
                    .parallel()
                    .forEach(camera -> convert(camera, cpu));
        }
    }

    /** Whether every backend gives the same bytes. A model's arithmetic and a JPEG encoder's differ. */
    private static boolean isExact(Recipe recipe) {
        return recipe.output().model() == null
                && recipe.output().encoding() == Encoding.RAW
                && recipe.parts().regionsFrom() == null;
    }

    private void convert(int camera, ConverterSettings cpu) {
        try (Converter converter = Converter.openRecycling(cpu, Slot.named("oracle"), result -> {
            for (Tensor tensor : result.tensors()) {
                checksums.put(placeOf(tensor), Expected.checksum(tensor.data()));
            }
        })) {
            for (int index = 0; index < fleet.clip().size(); index++) {
                converter.submit(FrameInput.of(fleet.frame(camera, index)));
            }
            converter.drain();
        }
    }

    void event(FrameEvent event) {
        event.findings().forEach(finding -> warnings.merge(finding.code(), 1L, Long::sum));
        if (event.kind().equals(FrameEvent.KIND_STREAM)) {
            return;
        }
        require(event.status().equals(FrameEvent.ACCEPTED), "not accepted", event);
        require(TestBackend.NAME.equals(event.backend()), "another backend", event);
        int index = LiveCameras.indexOf(event.streamId(), event.sequence());
        int camera = LiveCameras.cameraOf(event.streamId());
        require(index >= 0 && index <= fleet.pictures(camera), "never sent", event);
        int bit = index * fleet.cameras() + camera;
        require(!seen.get(bit), "answered twice", event);
        seen.set(bit);
        boolean due = index < fleet.pictures(camera)
                && (decodesAll || index % fleet.clip().size() == 0);
        if (due || !event.tensors().isEmpty()) {
            require(event.decoder() != null, "not decoded", event);
            if (!TestBackend.VIDEO_DECODER.equals(event.decoder())) {
                inSoftware.set(camera);
                require(inSoftware.cardinality() <= MOST_IN_SOFTWARE, "another decoder", event);
            }
            exact.forEach(recipe -> requireChosen(recipe, event));
        }
        for (TensorSummary listed : event.tensors()) {
            (listed.layout().equals(Prediction.LAYOUT) ? predictionsListed : tensorsListed).incrementAndGet();
        }
        answered.incrementAndGet();
    }

    private static void requireChosen(Recipe recipe, FrameEvent event) {
        if (recipe.choice().equals(PictureChoice.ALL) && recipe.matches(event.streamId())) {
            boolean converted =
                    event.tensors().stream().anyMatch(tensor -> tensor.recipe().equals(recipe.name()));
            require(converted == (event.sequence() % recipe.every() == 0), "wrongly chosen or passed over", event);
        }
    }

    void tensor(Tensor tensor) {
        Long expected = checksums.get(placeOf(tensor));
        if (expected != null) {
            require(
                    expected == Expected.checksum(tensor.data()),
                    "not the CPU's tensor",
                    tensor.streamId() + " " + tensor.sequence() + " " + placeOf(tensor));
            tensorsCompared.incrementAndGet();
        }
    }

    void prediction(Prediction prediction) {
        detections.addAndGet(prediction.detections().size());
        predictionsRead.incrementAndGet();
    }

    long answered() {
        return answered.get();
    }

    /** For when every topic has been read to its end. */
    void requireComplete() {
        System.out.printf(
                "%d events; %d tensors, of which %d were compared with the CPU's; %d predictions with %d boxes;"
                        + " warnings %s; %d cameras fell back to software%n",
                answered(),
                tensorsListed.get(),
                tensorsCompared.get(),
                predictionsRead.get(),
                detections.get(),
                warnings,
                inSoftware.cardinality());
        assertThat(answered()).as("events").isEqualTo(fleet.records());
        assertThat(predictionsRead.get()).as("predictions").isEqualTo(predictionsListed.get());
        assertThat(tensorsListed.get() + predictionsListed.get()).as("results").isPositive();
        if (!exact.isEmpty()) {
            assertThat(tensorsCompared.get()).as("tensors compared").isPositive();
        }
    }

    private Place placeOf(Tensor tensor) {
        int index = LiveCameras.indexOf(tensor.streamId(), tensor.sequence());
        return new Place(tensor.recipe(), tensor.region(), index % fleet.clip().size());
    }

    private static void require(boolean right, String fault, Object what) {
        if (!right) {
            throw new AssertionError(fault + ": " + what);
        }
    }
}
