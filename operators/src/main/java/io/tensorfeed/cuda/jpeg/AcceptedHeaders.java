package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.plan.BoundedCache;
import io.tensorfeed.schemas.ByteSlice;

/**
 * Remembers the headers that each decoder has accepted. A camera's frames usually repeat theirs, and nvJPEG goes through
 * a whole file to answer. A refusal is not remembered, in case its cause was not in the headers. For one thread.
 */
final class AcceptedHeaders {
    /** Usual headers have about 600 bytes, so this is room for over a thousand different ones. */
    private static final long CACHE_BYTES = 1 << 20;

    private record Question(DecoderKind decoder, ByteSlice headers) {}

    private static final class Answer {
        final int bytes;
        boolean accepted;

        Answer(int bytes) {
            this.bytes = bytes;
        }
    }

    private final BoundedCache<Question, Answer> answers = new BoundedCache<>(CACHE_BYTES, answer -> answer.bytes);

    /** {@code image} is {@code jpeg} in pinned memory. */
    boolean accepts(JpegDecoder decoder, JpegFile jpeg, JpegDecoder.Image image) {
        if (jpeg.scans().size() > 1) {
            return decoder.accepts(image);
        }
        byte[] headers = new byte[jpeg.headerLength()];
        image.source().bytes().get(image.from(), headers);
        Answer answer =
                answers.get(new Question(decoder.kind(), ByteSlice.of(headers)), () -> new Answer(headers.length));
        answer.accepted = answer.accepted || decoder.accepts(image);
        return answer.accepted;
    }
}
