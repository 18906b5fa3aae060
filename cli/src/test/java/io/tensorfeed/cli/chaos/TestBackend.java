package io.tensorfeed.cli.chaos;

import io.tensorfeed.cli.chaos.agent.Hooks;
import java.util.Locale;

/** The backend that this run tests. */
final class TestBackend {
    /** "cpu" or "cuda". */
    static final String NAME =
            System.getProperty("tensorfeed.test.backend", "cpu").strip().toLowerCase(Locale.ROOT);

    /** "green" or "plain". */
    static final String CONTEXT = System.getProperty("tensorfeed.test.context", "green");

    static final boolean CUDA = NAME.equals("cuda");

    static final String VIDEO_DECODER = CUDA ? "nvdec" : "software";

    /** What the message of a lost device holds, once the agent has planted its fault. */
    static final String FAULT = CUDA ? "ILLEGAL_ADDRESS" : Hooks.PLANTED_FAILURE;

    private TestBackend() {}
}
