package io.tensorfeed.cuda.driver;

import io.tensorfeed.settings.ContextKind;
import java.util.List;

/** The way in to the GPUs of this machine. */
public interface Driver {
    /** CUDA's ordinals of the GPUs with these {@code nvidia-smi} indexes, or of all GPUs if there are no indexes. */
    List<Integer> ordinals(List<Integer> indexes);

    /** Makes a context that any thread may use, with the kernels loaded, and leaves it current. */
    Context createContext(int ordinal, ContextKind kind);
}
