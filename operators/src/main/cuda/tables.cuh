// What the host writes at the start of a frame's buffer. Tables.java writes these fields in this order, and the
// enums follow the Java enums of the same names. Offsets are in bytes from the start of the buffer unless they say so.
#pragma once

enum Family { FAMILY_GRAY, FAMILY_RGB, FAMILY_YUV, FAMILY_BAYER, FAMILY_JPEG_PLANES };
enum Packing { BYTE, LOW_BITS, HIGH_BITS, BIT_STREAM, PACKED_12, MIPI_10, MIPI_12, BIG_ENDIAN_WORD, RGB_565 };
enum Arithmetic { OPENCV, PILLOW, FLOAT };
enum Channels { RGB, BGR, GRAY };
enum Dtype { FLOAT32, FLOAT16, BFLOAT16, UINT8 };

// Row r starts at base + rowTable[r], or at base + r * pitch where there is no table.
struct Component {
    int rowTable, base, pitch, step, shiftX, shiftY;
};

struct Header {
    int outputs, scratch;
    int family, packing, bits, width, height, redSite;
    int lumaFloor, lumaZero, luma, redV, greenU, greenV, blueU;
    Component first, second, third;
    // What the components' bases count from. A decoded video picture lies outside the buffer.
    long long origin;
};

// For each output, `taps` holds its first source position, its count of taps, and `stride` weights.
struct Axis {
    int origin, step, taps, stride;
};

struct TensorTask {
    int transposed;
    Axis across, down;
    int arithmetic, channels, dtype, valueTable;
    float divisor, mean[3], std[3];
    // Pixels resampled across: from the header's scratch, in rows that start with source row `firstRow`.
    int scratch, firstRow, width;
    // The bits of each channel's padding.
    unsigned padding[3];
};

// A rectangle of a task, and where its elements go, from the header's outputs.
struct Tile {
    int task, x, y, width, height;
    int out, channelBytes, rowBytes, pixelBytes;
};

template <typename T> __device__ __forceinline__ const T* at(const unsigned char* buffer, int offset) {
    return reinterpret_cast<const T*>(buffer + offset);
}
