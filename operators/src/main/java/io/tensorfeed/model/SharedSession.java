package io.tensorfeed.model;

import io.tensorfeed.model.onnx.OnnxException;
import io.tensorfeed.model.onnx.OnnxSession;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.settings.InvalidSettingException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** The process's one session for a file's content and a place. It closes when its last user lets go. Thread-safe. */
final class SharedSession {
    private record Key(String digest, Place place) {}

    private static final Map<Key, SharedSession> OPEN = new HashMap<>();

    final OnnxSession onnx;
    final SteadyBatch steadyBatch = new SteadyBatch();
    private final Key key;
    private int users;

    private SharedSession(Key key, OnnxSession onnx) {
        this.key = key;
        this.onnx = onnx;
    }

    /** Each call needs one of {@link #release}. */
    static SharedSession acquire(Path file, Place place) {
        ByteBuffer bytes = map(file);
        Key key = new Key(sha256(bytes.duplicate()), place);
        synchronized (OPEN) {
            SharedSession session = OPEN.computeIfAbsent(key, absent -> new SharedSession(key, load(bytes, place)));
            session.users++;
            return session;
        }
    }

    void release() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(key);
                onnx.close();
            }
        }
    }

    /** The SHA-256 of the file, in hex. */
    String digest() {
        return key.digest;
    }

    static String sha256(ByteBuffer bytes) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(bytes);
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** Mapped, since every slot reads the file at once and it may be larger than the heap. */
    private static ByteBuffer map(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new InvalidSettingException(
                    "model", "there is no such file; it must be at this path on every machine that runs the job");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() == 0 || channel.size() > Integer.MAX_VALUE) {
                throw new InvalidSettingException(
                        "model", "the file has " + channel.size() + " bytes; an ONNX file has from 1 byte to 2 GiB");
            }
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        } catch (IOException e) {
            throw new InvalidSettingException("model", "the file cannot be read: " + e);
        }
    }

    private static OnnxSession load(ByteBuffer bytes, Place place) {
        try {
            return OnnxSession.open(bytes, place);
        } catch (OnnxException e) {
            if (e.isOutOfMemory()) {
                throw new ModelMemoryException("there is too little memory to load a model: " + e.getMessage());
            }
            throw new InvalidSettingException(
                    "model", "the file is not a whole ONNX model, with its weights in it: " + e.getMessage());
        }
    }
}
