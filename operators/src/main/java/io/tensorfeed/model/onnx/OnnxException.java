package io.tensorfeed.model.onnx;

import java.util.regex.Pattern;

/** ONNX Runtime reported an error. Its codes do not tell causes apart, so they are read from its message. */
public final class OnnxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** cuBLAS and cuDNN say that they are not initialised where there was no room for their handles. */
    private static final Pattern NO_MEMORY = Pattern.compile("Failed to allocate memory|Available memory of|bad.alloc"
            + "|out of memory|ALLOC(ATION)?_FAILED|(CUBLAS|CUDNN)_STATUS_NOT_INITIALIZED");

    private static final Pattern FROM_CUDA =
            Pattern.compile("(?i)(CUDA|cuBLAS|cuDNN|cuDNN_FE|cuFFT) (failure|error|is unavailable)");

    /** A place in ONNX Runtime's own source, with the C++ signature that may follow it. */
    private static final Pattern SOURCE_PLACE = Pattern.compile(
            "\\S+\\.(cc|h):\\d+ ([^()]{0,200}::[^()]{0,200}\\([^()]*\\)( const)? )?" + "(\\[with [^\\]]*\\] )?");

    public OnnxException(String message) {
        super(SOURCE_PLACE
                .matcher(message)
                .replaceAll("")
                .replaceAll("\\s+", " ")
                .strip());
    }

    public boolean isOutOfMemory() {
        return NO_MEMORY.matcher(toString()).find();
    }

    /** Whether one of NVIDIA's libraries failed, rather than an operator of the model. */
    public boolean isFromCuda() {
        return FROM_CUDA.matcher(toString()).find();
    }
}
