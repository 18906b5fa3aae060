package io.tensorfeed.cli.send;

/** A source and its stream id. */
record Camera(String name, Origin origin) {
    boolean isLive() {
        return origin instanceof Origin.Live;
    }

    /** HTTP may well serve a recording, of which no frame should be dropped. */
    boolean cannotWait() {
        return origin instanceof Origin.Live live && !Origin.Live.mayBeRecording(live.input());
    }
}
