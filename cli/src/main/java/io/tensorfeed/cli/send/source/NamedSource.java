package io.tensorfeed.cli.send.source;

/** A source and its stream id. */
public record NamedSource(String name, SourceKind kind) {
    public boolean isLive() {
        return kind instanceof SourceKind.Live;
    }

    /** Whether frames are lost if nobody reads them. An HTTP address may be a recording, which can wait. */
    public boolean cannotWait() {
        return kind instanceof SourceKind.Live live && !SourceKind.Live.mayBeRecording(live.input());
    }
}
