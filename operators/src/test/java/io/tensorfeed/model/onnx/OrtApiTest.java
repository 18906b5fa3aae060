package io.tensorfeed.model.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Pointer;
import io.tensorfeed.engine.FatalDeviceException;
import org.junit.jupiter.api.Test;

/** Running a model uses every function of the table but those that only a GPU needs, which are called here. */
class OrtApiTest {
    private final OrtApi api = OrtApi.get();

    @Test
    void theFunctionsForAGpuAreAtTheirPlacesInTheTable() {
        try (OrtApi.Scope scope = api.scope()) {
            Pointer options =
                    scope.own(api.pointer(OrtFunction.CREATE_SESSION_OPTIONS), OrtFunction.RELEASE_SESSION_OPTIONS);
            api.call(OrtFunction.DISABLE_MEM_PATTERN, options);
            api.call(OrtFunction.SET_SESSION_LOG_SEVERITY_LEVEL, options, OrtApi.LOG_WARNINGS);

            assertThatThrownBy(() -> api.pointer(OrtFunction.CREATE_CUDA_PROVIDER_OPTIONS))
                    .hasMessageContaining("CUDA execution provider is not enabled");
            assertThatThrownBy(() -> api.call(OrtFunction.UPDATE_CUDA_PROVIDER_OPTIONS, null, null, null, 0L))
                    .hasMessageContaining("CUDA execution provider is not enabled");
            assertThatThrownBy(() ->
                            api.call(OrtFunction.SESSION_OPTIONS_APPEND_EXECUTION_PROVIDER_CUDA_V2, options, null))
                    .hasMessageContainingAll("Failed to load", "shared");
        }
    }

    @Test
    void aShortageOfMemoryIsToldFromOtherFailures() {
        assertThat(new OnnxException("/src/bfc_arena.cc:359 void* onnxruntime::BFCArena::AllocateRawInternal(size_t,"
                                + " bool) Failed to allocate memory for requested buffer of size 52428800")
                        .isOutOfMemory())
                .isTrue();
        assertThat(new OnnxException("CUDA failure 2: out of memory ; GPU=0").isOutOfMemory())
                .isTrue();
        OnnxException other = new OnnxException("CUDNN failure 5000: CUDNN_STATUS_EXECUTION_FAILED ; GPU=0");
        assertThat(other.isOutOfMemory()).isFalse();
        assertThat(other.isFromCuda()).isTrue();
        assertThat(new OnnxException("cuDNN is unavailable for CUDA Execution Provider").isFromCuda())
                .isTrue();
    }

    @Test
    void aFailureIsFatalWhereTheDriverHasAStickyError() {
        OnnxException failure = new OnnxException("CUDNN failure 5000");

        assertThatThrownBy(() -> CudaProvider.requireHarmless(700, failure))
                .isInstanceOf(FatalDeviceException.class)
                .hasMessageContainingAll("700", "CUDNN failure 5000");
        assertThatCode(() -> CudaProvider.requireHarmless(0, failure)).doesNotThrowAnyException();
    }
}
