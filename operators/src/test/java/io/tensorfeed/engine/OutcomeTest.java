package io.tensorfeed.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.testing.Works;
import org.junit.jupiter.api.Test;

class OutcomeTest {
    @Test
    void aSmallFrameIsNotBlamedForAFullHeap() {
        OutOfMemoryError full = new OutOfMemoryError();

        assertThatThrownBy(() -> Outcome.noHeapFor(Works.gray(64), full)).isSameAs(full);
    }
}
