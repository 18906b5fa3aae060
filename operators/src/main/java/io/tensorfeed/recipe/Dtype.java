package io.tensorfeed.recipe;

/** The type of a tensor's elements. */
public enum Dtype {
    FLOAT32(4),
    FLOAT16(2),
    BFLOAT16(2),
    UINT8(1);

    private final int bytes;

    Dtype(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
