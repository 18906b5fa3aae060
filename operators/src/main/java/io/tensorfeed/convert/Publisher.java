package io.tensorfeed.convert;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Tensor;
import java.util.function.BiConsumer;

/** The last stage. It owns the buffers that tensors are written to. It is called on the converter's thread. */
@Internal
public interface Publisher {
    /**
     * Reserves a buffer, before any work on the frame. A claim that is never committed costs nothing.
     *
     * @param tensor complete but for its data
     * @throws RejectedFrameException if the tensor could not be published
     */
    TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) throws RejectedFrameException;

    /**
     * Publishes a result, whose tensors' data are the buffers of their claims.
     *
     * @return what was published: the result, or a rejection in its place
     */
    FrameResult commit(Ticket ticket, FrameResult result);

    /** Hands results on as they are. Where {@code buffers} recycles, their data is valid only during the call. */
    static Publisher to(TensorBuffers buffers, BiConsumer<Ticket, FrameResult> out) {
        return new Publisher() {
            @Override
            public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) {
                return buffers.claim(plan);
            }

            @Override
            public FrameResult commit(Ticket ticket, FrameResult result) {
                out.accept(ticket, result);
                return result;
            }
        };
    }
}
