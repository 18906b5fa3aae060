package io.tensorfeed.video;

import io.tensorfeed.layout.Presentation;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The saved forms of the values in a stream's state that belong to other packages. */
final class Saved {
    private Saved() {}

    static void writeBytes(ByteSlice bytes, DataOutput out) throws IOException {
        out.writeInt(bytes.length());
        out.write(bytes.array(), bytes.offset(), bytes.length());
    }

    static ByteSlice readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return ByteSlice.of(bytes);
    }

    /** Reads parameter sets that were saved in Annex B. */
    static AccessUnit readSets(VideoCodec codec, DataInput in) throws IOException {
        ByteSlice bytes = readBytes(in);
        try {
            return bytes.length() == 0
                    ? new AccessUnit(ParameterSets.NONE, null, null, false)
                    : AccessUnit.read(codec, bytes, ParameterSets.NONE);
        } catch (MalformedVideoException e) {
            throw new IOException("a video stream's saved parameter sets cannot be read: " + e.reason(), e);
        }
    }

    static void writePresentation(Presentation presentation, DataOutput out) throws IOException {
        Rect crop = presentation.crop();
        out.writeBoolean(crop != null);
        if (crop != null) {
            out.writeInt(crop.x());
            out.writeInt(crop.y());
            out.writeInt(crop.width());
            out.writeInt(crop.height());
        }
        out.writeInt(presentation.rotation());
        out.writeBoolean(presentation.mirror());
        writeName(presentation.colorMatrix(), out);
        writeName(presentation.colorRange(), out);
    }

    static Presentation readPresentation(DataInput in) throws IOException {
        Rect crop = in.readBoolean() ? new Rect(in.readInt(), in.readInt(), in.readInt(), in.readInt()) : null;
        return new Presentation(crop, in.readInt(), in.readBoolean(), readName(in), readName(in));
    }

    /** A valid name is short once the spaces around it are gone. */
    private static void writeName(@Nullable String name, DataOutput out) throws IOException {
        out.writeUTF(name == null ? "" : name.strip());
    }

    private static @Nullable String readName(DataInput in) throws IOException {
        String name = in.readUTF();
        return name.isEmpty() ? null : name;
    }
}
