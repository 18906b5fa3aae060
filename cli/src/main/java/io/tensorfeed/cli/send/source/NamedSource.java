package io.tensorfeed.cli.send.source;

import io.tensorfeed.cli.media.MediaInput;

/** A source and its stream id. */
public record NamedSource(String name, SourceKind kind) {
    public boolean isLive() {
        return kind instanceof SourceKind.Url || kind instanceof SourceKind.Device;
    }

    /** Whether frames are lost if nobody reads them. An HTTP address may be a recording, which can wait. */
    public boolean cannotWait() {
        return kind instanceof SourceKind.Url url ? !MediaInput.mayBeRecording(url.address()) : isLive();
    }
}
