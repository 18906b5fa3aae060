package io.tensorfeed.model;

import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.OffsetRange;

/** A model has too little memory to load, or to run even one input. The task must replay its frames. */
public final class ModelMemoryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ModelMemoryException(String message) {
        super(message);
    }

    /** The same, with the way past the frame that waited, which may be too large for the model. */
    public ModelMemoryException at(Source source) {
        OffsetRange record = new OffsetRange(source.topic(), source.partition(), source.offset(), source.offset());
        return new ModelMemoryException(
                getMessage() + ". If each restart stops at this record, skip it with quarantine: [\"" + record + "\"]");
    }
}
