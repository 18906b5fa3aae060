package io.tensorfeed.model;

/** A model has too little memory to load, or to run even one input. No frame is to blame, so the task must replay. */
public final class ModelMemoryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ModelMemoryException(String message) {
        super(message);
    }
}
