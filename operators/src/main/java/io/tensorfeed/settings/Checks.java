package io.tensorfeed.settings;

import java.io.Serializable;

/** What is checked beyond a frame's validity, and what follows from a finding. */
public record Checks() implements Serializable {
    public static final Checks DEFAULT = new Checks();
}
