package io.tensorfeed.bench.nvdec;

import io.tensorfeed.schemas.ByteSlice;
import java.util.Objects;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.nvcodec.global.nvcuvid;
import org.bytedeco.nvcodec.nvcuvid.CUVIDDECODECREATEINFO;
import org.bytedeco.nvcodec.nvcuvid.CUVIDEOFORMAT;
import org.bytedeco.nvcodec.nvcuvid.CUVIDPARSERPARAMS;
import org.bytedeco.nvcodec.nvcuvid.CUVIDPICPARAMS;
import org.bytedeco.nvcodec.nvcuvid.CUVIDPROCPARAMS;
import org.bytedeco.nvcodec.nvcuvid.CUVIDSOURCEDATAPACKET;
import org.bytedeco.nvcodec.nvcuvid.CUvideodecoder;
import org.bytedeco.nvcodec.nvcuvid.CUvideoparser;
import org.bytedeco.nvcodec.nvcuvid.PFNVIDDECODECALLBACK;
import org.bytedeco.nvcodec.nvcuvid.PFNVIDSEQUENCECALLBACK;

/**
 * Decodes one 8-bit stream, in the current context. It waits for a picture only before the stream's
 * next packet, so one thread with several streams keeps all of a GPU's engines busy. For one thread at a time.
 */
public final class NvdecStream implements AutoCloseable {
    private static final int NO_PICTURE = -1;

    /** The parser calls back on the thread that feeds it. */
    private static final ThreadLocal<NvdecStream> PARSING = new ThreadLocal<>();

    /** One of each serves all streams, since JavaCPP allows only a few. They return 0 to stop the parser. */
    private static final class Callbacks {
        static final PFNVIDSEQUENCECALLBACK SEQUENCE = new PFNVIDSEQUENCECALLBACK() {
            @Override
            public int call(Pointer user, CUVIDEOFORMAT format) {
                return parsing().open(format);
            }
        };

        static final PFNVIDDECODECALLBACK DECODE = new PFNVIDDECODECALLBACK() {
            @Override
            public int call(Pointer user, CUVIDPICPARAMS picture) {
                parsing().decoding = picture.CurrPicIdx();
                return parsing().note(nvcuvid.cuvidDecodePicture(parsing().decoder, picture));
            }
        };

        private static NvdecStream parsing() {
            return Objects.requireNonNull(PARSING.get());
        }
    }

    /** A stream that JCuda owns, as JavaCPP wants it. */
    private static final class BorrowedStream extends CUstream_st {
        BorrowedStream(long address) {
            this.address = address;
        }
    }

    private final CUvideoparser parser = new CUvideoparser();
    private final CUvideodecoder decoder = new CUvideodecoder();
    private final CUVIDSOURCEDATAPACKET packet = new CUVIDSOURCEDATAPACKET().zero();
    private final CUVIDPROCPARAMS mapping = new CUVIDPROCPARAMS().zero();
    private BytePointer bytes = new BytePointer(1);
    private int decoding = NO_PICTURE;
    private int failure;

    /** {@code stream} is the address of the {@code CUstream} on which pictures are taken out of the decoder. */
    public NvdecStream(boolean hevc, long stream) {
        mapping.progressive_frame(1).output_stream(new BorrowedStream(stream));
        try (CUVIDPARSERPARAMS settings = new CUVIDPARSERPARAMS().zero()) {
            settings.CodecType(hevc ? nvcuvid.cudaVideoCodec_HEVC : nvcuvid.cudaVideoCodec_H264)
                    .ulMaxNumDecodeSurfaces(1)
                    .pfnSequenceCallback(Callbacks.SEQUENCE)
                    .pfnDecodePicture(Callbacks.DECODE);
            require(nvcuvid.cuvidCreateVideoParser(parser, settings));
        }
    }

    /** Throws {@link LinkageError} where the driver has no NVDEC library. */
    public static void load() {
        Loader.load(nvcuvid.class);
    }

    /** Starts to decode an access unit, which must give a picture. */
    public void decode(ByteSlice unit) {
        awaitPicture();
        if (bytes.capacity() < unit.length()) {
            bytes.close();
            bytes = new BytePointer((long) unit.length());
        }
        bytes.put(unit.array(), unit.offset(), unit.length());
        packet.flags(nvcuvid.CUVID_PKT_ENDOFPICTURE).payload(bytes).payload_size(unit.length());
        PARSING.set(this);
        int result = nvcuvid.cuvidParseVideoData(parser, packet);
        require(failure);
        require(result);
        if (decoding == NO_PICTURE) {
            throw new IllegalStateException("NVDEC gave no picture for a packet");
        }
    }

    /** Waits until the last packet's picture is decoded. */
    public void awaitPicture() {
        if (decoding != NO_PICTURE) {
            long[] address = {0};
            require(nvcuvid.cuvidMapVideoFrame64(decoder, decoding, address, new int[1], mapping));
            require(nvcuvid.cuvidUnmapVideoFrame64(decoder, address[0]));
            decoding = NO_PICTURE;
        }
    }

    @Override
    public void close() {
        require(nvcuvid.cuvidDestroyVideoParser(parser));
        if (!decoder.isNull()) {
            require(nvcuvid.cuvidDestroyDecoder(decoder));
        }
        bytes.close();
    }

    /** Returns how many surfaces the parser may use. */
    private int open(CUVIDEOFORMAT format) {
        int surfaces = format.min_num_decode_surfaces() + 1;
        if (!decoder.isNull()) {
            return surfaces;
        }
        try (CUVIDDECODECREATEINFO settings = new CUVIDDECODECREATEINFO().zero()) {
            settings.CodecType(format.codec())
                    .ChromaFormat(format.chroma_format())
                    .OutputFormat(nvcuvid.cudaVideoSurfaceFormat_NV12)
                    .ulWidth(format.coded_width())
                    .ulHeight(format.coded_height())
                    .ulTargetWidth(format.coded_width())
                    .ulTargetHeight(format.coded_height())
                    .ulNumDecodeSurfaces(surfaces)
                    .ulNumOutputSurfaces(2)
                    .ulCreationFlags(nvcuvid.cudaVideoCreate_PreferCUVID);
            return surfaces * note(nvcuvid.cuvidCreateDecoder(decoder, settings));
        }
    }

    /** Keeps an error for later, since no exception can pass through the parser. */
    private int note(int result) {
        failure = failure == 0 ? result : failure;
        return result == 0 ? 1 : 0;
    }

    private static void require(int result) {
        if (result != 0) {
            throw new IllegalStateException("NVDEC failed with CUDA error " + result);
        }
    }
}
