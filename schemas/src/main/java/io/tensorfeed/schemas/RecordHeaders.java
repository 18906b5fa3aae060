package io.tensorfeed.schemas;

/** The names of the Kafka headers that Tensorfeed reads and writes. Their values are UTF-8 text. */
public final class RecordHeaders {
    /** The W3C trace context, copied from a frame to its tensors and its event. */
    public static final String TRACEPARENT = "traceparent";

    /** On a tensor or a prediction, the name of its recipe, so that a consumer can filter without decoding. */
    public static final String RECIPE = "tensorfeed.recipe";

    /** On a segment, text that is the same for all segments of a record and unique to that record. */
    public static final String SEGMENT_ID = "tensorfeed.segment.id";

    /** On a segment, its place in the record, from 0. */
    public static final String SEGMENT_INDEX = "tensorfeed.segment.index";

    /** On a segment, how many segments the record has. */
    public static final String SEGMENT_COUNT = "tensorfeed.segment.count";

    /** On a segment, the bytes of the whole record's value. */
    public static final String SEGMENT_LENGTH = "tensorfeed.segment.length";

    private RecordHeaders() {}
}
