package io.tensorfeed.video;

import io.tensorfeed.layout.Presentation;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A record that the decoder has had, and whose ticket has no outcome yet. */
final class HeldPicture<T> {
    final long index;
    final T ticket;
    final long sequence;
    final Presentation presentation;
    final boolean entryPoint;
    Lineage lineage;

    /** Whether what the decoder said of it has been taken into account. A replay says it all again. */
    boolean judged;

    boolean damaged;

    /** Null while it is inside the decoder. */
    @Nullable
    DecodedPlanes planes;

    HeldPicture(long index, T ticket, long sequence, Presentation presentation, boolean entryPoint, Lineage lineage) {
        this.index = index;
        this.ticket = ticket;
        this.sequence = sequence;
        this.presentation = presentation;
        this.entryPoint = entryPoint;
        this.lineage = lineage;
    }

    void closePlanes() {
        if (planes != null) {
            planes.close();
            planes = null;
        }
    }

    void save(DataOutput out, TicketCodec<T> tickets) throws IOException {
        out.writeLong(index);
        tickets.write(ticket, out);
        out.writeLong(sequence);
        Saved.writePresentation(presentation, out);
        out.writeBoolean(entryPoint);
        lineage.save(out);
        out.writeBoolean(judged);
        out.writeBoolean(damaged);
    }

    static <T> HeldPicture<T> restore(DataInput in, TicketCodec<T> tickets) throws IOException {
        HeldPicture<T> held = new HeldPicture<>(
                in.readLong(),
                tickets.read(in),
                in.readLong(),
                Saved.readPresentation(in),
                in.readBoolean(),
                Lineage.restore(in));
        held.judged = in.readBoolean();
        held.damaged = in.readBoolean();
        return held;
    }
}
