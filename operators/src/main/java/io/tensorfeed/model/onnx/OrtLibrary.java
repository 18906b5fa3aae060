package io.tensorfeed.model.onnx;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.tensorfeed.engine.BackendUnavailableException;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import org.bytedeco.javacpp.Loader;

/**
 * Finds ONNX Runtime on the class path and loads it. A process holds one build: the one with the CUDA provider if that
 * is there, since it has the CPU provider too.
 */
final class OrtLibrary {
    static final String ADD_CUDA = "add org.bytedeco:onnxruntime:1.28.0-1.5.14:linux-x86_64-gpu from Maven Central to"
            + " the class path (Flink's lib/), with CUDA 13's runtime, cuBLAS 13 and cuDNN 9 on the library path;"
            + " or set backend: cpu";

    private static final String CUDA_BUILD = "/org/bytedeco/onnxruntime/linux-x86_64-gpu/";
    private static final String CUDA_PROVIDER = CUDA_BUILD + "libonnxruntime_providers_cuda.so";
    private static final Map<String, String> CPU_BUILDS = Map.of(
            "linux-x86-64", "linux-x64/libonnxruntime.so",
            "linux-aarch64", "linux-aarch64/libonnxruntime.so",
            "darwin-aarch64", "osx-aarch64/libonnxruntime.dylib",
            "win32-x86-64", "win-x64/onnxruntime.dll");

    /** Linux's RTLD_LAZY and RTLD_NODELETE: the library keeps its symbols to itself, and outlives a job's classes. */
    private static final int PRIVATE_AND_PERMANENT = 0x1 | 0x1000;

    private OrtLibrary() {}

    static NativeLibrary load() {
        String build = hasCudaBuild() ? CUDA_BUILD + "libonnxruntime.so.1" : cpuBuild();
        Map<String, ?> options =
                Platform.isLinux() ? Map.of(Library.OPTION_OPEN_FLAGS, PRIVATE_AND_PERMANENT) : Map.of();
        try {
            return NativeLibrary.getInstance(unpack(build).getPath(), options);
        } catch (UnsatisfiedLinkError e) {
            throw new BackendUnavailableException("ONNX Runtime does not load: " + e.getMessage(), e);
        }
    }

    /** Puts the CUDA provider beside the library, which is where ONNX Runtime looks for it. */
    static void unpackCudaProvider() {
        if (!hasCudaBuild()) {
            throw new BackendUnavailableException(
                    "a model cannot run on the GPU without ONNX Runtime's CUDA provider; " + ADD_CUDA, null);
        }
        unpack(CUDA_BUILD + "libonnxruntime_providers_shared.so");
        unpack(CUDA_PROVIDER);
    }

    private static boolean hasCudaBuild() {
        return Platform.RESOURCE_PREFIX.equals("linux-x86-64") && OrtLibrary.class.getResource(CUDA_PROVIDER) != null;
    }

    private static String cpuBuild() {
        String build = CPU_BUILDS.get(Platform.RESOURCE_PREFIX);
        if (build == null) {
            throw new BackendUnavailableException(
                    "models run on Linux (x86-64 or ARM64), macOS (ARM64) and Windows (x86-64), not on "
                            + Platform.RESOURCE_PREFIX,
                    null);
        }
        return "/ai/onnxruntime/native/" + build;
    }

    /** The path is the same each time, so jobs that follow each other in a process share one loaded copy. */
    private static File unpack(String resource) {
        var url = OrtLibrary.class.getResource(resource);
        if (url == null) {
            throw new BackendUnavailableException(
                    "ONNX Runtime is not on the class path (" + resource + "); put its jar in Flink's lib/", null);
        }
        try {
            File file = Loader.cacheResource(url);
            if (file == null) {
                throw new IOException("another thread holds the cache's lock");
            }
            return file;
        } catch (IOException e) {
            throw new BackendUnavailableException(
                    "ONNX Runtime cannot be unpacked (" + e + "); set the system property"
                            + " org.bytedeco.javacpp.cachedir to a folder that this process may write to",
                    e);
        }
    }
}
