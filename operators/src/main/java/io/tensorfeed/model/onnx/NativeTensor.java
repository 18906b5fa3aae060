package io.tensorfeed.model.onnx;

import java.nio.ByteBuffer;
import java.util.List;

/** An output of a run, in the host's memory that ONNX Runtime owns: it may be read only until the run is over. */
public record NativeTensor(Port port, ByteBuffer data) {
    /** One input's part of a batch's output, without the batch dimension. */
    public NativeTensor item(int index) {
        List<Integer> shape = port.shape();
        int bytes = data.capacity() / shape.get(0);
        return new NativeTensor(
                new Port(port.name(), port.type(), shape.subList(1, shape.size())),
                data.slice(index * bytes, bytes).order(data.order()));
    }
}
