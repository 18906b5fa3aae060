package io.tensorfeed.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzTargetTest {
    @ParameterizedTest
    @EnumSource(FuzzTarget.class)
    void aTargetTakesItsSeedsWholeAndCutShort(FuzzTarget target) {
        assertThat(target.seeds())
                .isNotEmpty()
                .allSatisfy(seed -> assertThatNoException().isThrownBy(() -> {
                    target.run(seed);
                    target.run(Arrays.copyOf(seed, seed.length / 2));
                }));
    }
}
