package io.tensorfeed.model.onnx;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.StringArray;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls into ONNX Runtime, from any thread. Pass a {@code size_t} as a long: every supported platform has 64 bits. */
final class OrtApi {
    static final int LOG_WARNINGS = 2;

    /** Any other error comes back from the call that met it. */
    private static final int LOG_FATAL_ERRORS = 4;

    private static final int VERSION = 17;
    private static final String UTF_8 = "UTF-8";

    private static @Nullable OrtApi loaded;

    private final Map<OrtFunction, Function> functions = new EnumMap<>(OrtFunction.class);
    final Pointer environment;
    final Pointer allocator;

    private OrtApi(NativeLibrary library) {
        Pointer base = library.getFunction("OrtGetApiBase").invokePointer(new Object[0]);
        Pointer table = Function.getFunction(base.getPointer(0)).invokePointer(new Object[] {VERSION});
        for (OrtFunction function : OrtFunction.values()) {
            functions.put(
                    function, Function.getFunction(table.getPointer((long) function.index * Native.POINTER_SIZE)));
        }
        environment = pointer(OrtFunction.CREATE_ENV, LOG_FATAL_ERRORS, text("tensorfeed"));
        call(OrtFunction.DISABLE_TELEMETRY_EVENTS, environment);
        allocator = pointer(OrtFunction.GET_ALLOCATOR_WITH_DEFAULT_OPTIONS);
    }

    /** Loads the library at the first call. */
    static synchronized OrtApi get() {
        if (loaded == null) {
            loaded = new OrtApi(OrtLibrary.load());
        }
        return loaded;
    }

    static byte[] text(String text) {
        return Native.toByteArray(text, UTF_8);
    }

    static Pointer texts(Collection<String> texts) {
        return new StringArray(texts.toArray(String[]::new), UTF_8);
    }

    /** Calls a function that returns a status, and throws {@link OnnxException} if that is an error. */
    void call(OrtFunction function, @Nullable Object... arguments) {
        Pointer status = find(function).invokePointer(arguments);
        if (status != null) {
            String message = find(OrtFunction.GET_ERROR_MESSAGE)
                    .invokePointer(new Object[] {status})
                    .getString(0, UTF_8);
            release(OrtFunction.RELEASE_STATUS, status);
            throw new OnnxException(message);
        }
    }

    /** Calls a function whose last parameter, left out here, receives a pointer. */
    Pointer pointer(OrtFunction function, Object... arguments) {
        return receive(new PointerByReference(), function, arguments).getValue();
    }

    long size(OrtFunction function, Object... arguments) {
        return receive(new LongByReference(), function, arguments).getValue();
    }

    int constant(OrtFunction function, Object... arguments) {
        return receive(new IntByReference(), function, arguments).getValue();
    }

    /** Calls a function that makes a string with {@link #allocator}; empty where it makes none. */
    String string(OrtFunction function, Object... arguments) {
        Pointer text = receive(new PointerByReference(), function, arguments).getValue();
        if (text == null) {
            return "";
        }
        String copy = text.getString(0, UTF_8);
        call(OrtFunction.ALLOCATOR_FREE, allocator, text);
        return copy;
    }

    void release(OrtFunction function, Pointer object) {
        find(function).invokeVoid(new Object[] {object});
    }

    Scope scope() {
        return new Scope();
    }

    private <T> T receive(T result, OrtFunction function, Object[] arguments) {
        Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = result;
        call(function, all);
        return result;
    }

    private Function find(OrtFunction function) {
        return Objects.requireNonNull(functions.get(function));
    }

    /** Owns native objects, and releases them in reverse order when it is closed. For one thread. */
    final class Scope implements AutoCloseable {
        private final Deque<Runnable> releases = new ArrayDeque<>();

        Pointer own(Pointer object, OrtFunction release) {
            releases.push(() -> release(release, object));
            return object;
        }

        @Override
        public void close() {
            releases.forEach(Runnable::run);
            releases.clear();
        }
    }
}
