package io.tensorfeed.cli;

/** What a command's exit status means. */
public final class ExitStatus {
    public static final int DONE = 0;

    /** Frames were rejected, or the run failed. */
    public static final int FAILED = 1;

    /** A wrong call or configuration. */
    static final int WRONG_CALL = 2;

    private ExitStatus() {}
}
