package io.tensorfeed.cuda.schedule;

import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Span;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Rect;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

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

    /** A tile at its place in a whole tensor, which starts at {@code out}. */
    public static Tile inPlace(int task, Plan plan, Rect area, int out) {
        int origin = plan.indexOf(0, 0, 0);
        return new Tile(
                task,
                area,
                out + plan.indexOf(0, area.x(), area.y()),
                plan.indexOf(1, 0, 0) - origin,
                plan.indexOf(0, 0, 1) - origin);
    }

    /** The strips of padding above, below and beside the picture. */
    static List<Rect> padding(Plan plan) {
        Span x = plan.geometry().across();
        Span y = plan.geometry().down();
        return Stream.of(
                        new Rect(-x.before(), -y.before(), x.total(), y.before()),
                        new Rect(-x.before(), y.kept(), x.total(), y.after()),
                        new Rect(-x.before(), 0, x.before(), y.kept()),
                        new Rect(x.kept(), 0, x.after(), y.kept()))
                .filter(strip -> strip.width() > 0 && strip.height() > 0)
                .toList();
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
