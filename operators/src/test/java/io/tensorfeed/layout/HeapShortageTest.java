package io.tensorfeed.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapShortageTest {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private final OutOfMemoryError full = new OutOfMemoryError();
    private int attempts;

    private String outlast(long bytes, int failures) throws RejectedFrameException {
        return HeapShortage.outlast(bytes, "of pixels", 1, () -> {
            if (attempts++ < failures) {
                throw full;
            }
            return "done";
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1000})
    void aShortageThatPassesLosesNothing(int partOfHeap) throws RejectedFrameException {
        assertThat(outlast(HEAP / partOfHeap, 4)).isEqualTo("done");
    }

    @Test
    void smallWorkThatNeverFindsRoomIsReplayedAndLargeWorkRejected() {
        assertThatThrownBy(() -> outlast(HEAP / 10, 100)).isSameAs(full);
        assertThatThrownBy(() -> outlast(HEAP / 3, 100))
                .isInstanceOf(RejectedFrameException.class)
                .hasMessageContaining("more heap");
    }

    @Test
    void workThatCouldNeverFitIsRejectedAtOnce() {
        assertThatThrownBy(() -> outlast(HEAP, 1)).isInstanceOf(RejectedFrameException.class);
    }

    @Test
    void cancellingEndsTheWait() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> outlast(1, 1)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
