package io.tensorfeed.cuda.jcuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.engine.FatalDeviceException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be checked of the real driver's wrapper without a GPU. */
class DriverFactsTest {
    private static final String SMI = "0, 00000000:0A:00.0\n1, 00000000:3B:00.0\n10, 00000001:0A:00.0\n";

    @Test
    void smiIndexesBecomeOrdinalsByPciAddress() {
        assertThat(SmiIndexes.toOrdinals(
                        List.of(0, 1, 10), SMI, List.of("0000:3b:00.0", "0001:0A:00.0", "0000:0A:00.0")))
                .containsExactly(2, 0, 1);
    }

    @Test
    void aGpuHiddenFromCudaIsNamed() {
        assertThatThrownBy(() -> SmiIndexes.toOrdinals(List.of(1), SMI, List.of("0000:0A:00.0")))
                .hasMessageContainingAll("GPU 1", "CUDA_VISIBLE_DEVICES");
    }

    @ParameterizedTest
    @ValueSource(ints = {214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911, 999})
    void aStickyErrorIsFatal(int code) {
        assertThatThrownBy(() -> Calls.check("cuCall", code))
                .isInstanceOf(FatalDeviceException.class)
                .hasMessageContainingAll("cuCall", "" + code);
    }

    @Test
    void otherErrorsAreNot() {
        assertThatThrownBy(() -> Calls.check("cuInit", 999)).isExactlyInstanceOf(DriverException.class);
        assertThatThrownBy(() -> Calls.check("cuCall", 1)).isExactlyInstanceOf(DriverException.class);
        assertThatThrownBy(() -> Calls.check("cuCall", 2)).isInstanceOf(OutOfGpuMemoryException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "cuMemAlloc, 2, fewer slots",
        "cuMemHostAlloc, 2, memory to pin",
        "cuInit, 100, CUDA_VISIBLE_DEVICES",
        "cuInit, 803, restart the host",
        "cuModuleLoadData, 222, driver to 560"
    })
    void aShortageOrAWrongDriverIsToldItsCure(String call, int code, String cure) {
        assertThatThrownBy(() -> Calls.check(call, code)).hasMessageContainingAll(call, cure);
    }

    @Test
    void aMissingDriverIsToldApartFromAnOldOne() {
        assertThat(NativeLibrary.explain(new UnsatisfiedLinkError("libcuda.so.1: cannot open shared object file")))
                .contains("install one", "backend: cpu");
        assertThat(NativeLibrary.explain(new UnsatisfiedLinkError("undefined symbol: cuCtxCreate_v4")))
                .contains("too old", "560");
    }
}
