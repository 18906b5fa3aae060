package io.tensorfeed.cli.chaos;

import java.util.Locale;

/** The backend that this run tests. */
final class TestBackend {
    /** "cpu" or "cuda". */
    static final String NAME =
            System.getProperty("tensorfeed.test.backend", "cpu").strip().toLowerCase(Locale.ROOT);

    static final boolean CUDA = NAME.equals("cuda");

    private TestBackend() {}
}
