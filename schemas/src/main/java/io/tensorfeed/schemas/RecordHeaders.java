package io.tensorfeed.schemas;

/** The names of the Kafka headers that Tensorfeed reads and writes. Their values are UTF-8 text. */
public final class RecordHeaders {
    /** The W3C trace context, copied from a frame to its tensors and its event. */
    public static final String TRACEPARENT = "traceparent";

    /** On a tensor, the name of its recipe, so that a consumer can filter without decoding. */
    public static final String RECIPE = "tensorfeed.recipe";

    private RecordHeaders() {}
}
