package io.tensorfeed.stream;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import org.jspecify.annotations.Nullable;

/**
 * The start or the end of a stream's fault, with the numbers of the stream's last frame.
 *
 * @param ended the fault that is over; null at a start
 */
public record StreamNews(
        String streamId,
        long generation,
        long sequence,
        long timeMillis,
        Finding finding,
        @Nullable FindingCode ended) {}
