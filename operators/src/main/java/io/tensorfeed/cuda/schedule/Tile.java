package io.tensorfeed.cuda.schedule;

import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Rect;
import java.nio.ByteBuffer;

/**
 * A rectangle of one task that a kernel makes, and where its elements go.
 *
 * @param task an index among the frame's tasks
 * @param out from the start of the frame's outputs
 */
public record Tile(int task, Rect area, int out, int channelBytes, int rowBytes) {
    /** A tile with no gaps between its rows or its planes. */
    public static Tile packed(int task, Plan plan, Rect area, int out) {
        int rowBytes = area.width() * plan.pixelBytes();
        return new Tile(
                task,
                area,
                out,
                plan.planes() > 1
                        ? rowBytes * area.height()
                        : plan.values().dtype().bytes(),
                rowBytes);
    }

    /** Copies a packed tile from the downloaded outputs to its place in the tensor. */
    void copyOut(ByteBuffer host, int outputs, Plan plan, ByteSlice tensor) {
        int rowsAtOnce = area.width() == plan.geometry().across().total() ? area.height() : 1;
        for (int plane = 0; plane < plan.planes(); plane++) {
            for (int row = 0; row < area.height(); row += rowsAtOnce) {
                host.get(
                        outputs + out + plane * channelBytes + row * rowBytes,
                        tensor.array(),
                        tensor.offset() + plan.indexOf(plane, area.x(), area.y() + row),
                        rowsAtOnce * rowBytes);
            }
        }
    }
}
