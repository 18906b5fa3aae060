package io.tensorfeed.schemas.status;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A status as JSON. A reader skips the fields that it does not know. Any thread may call it. */
public final class StatusCodec {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private StatusCodec() {}

    public static byte[] encode(Status status) {
        try {
            return JSON.writeValueAsBytes(status);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Status decode(byte[] value) throws IOException {
        return JSON.readValue(value, Status.class);
    }
}
