// Stored samples to colour. PixelReader.java is the same arithmetic on the CPU.
#pragma once
#include "tables.cuh"

struct Frame {
    const unsigned char* buffer;
    Header h;
};

__device__ __forceinline__ int clampTo(int value, int least, int most) {
    return max(least, min(most, value));
}

__device__ __forceinline__ const unsigned char* rowOf(const Frame& f, const Component& c, int row) {
    return f.buffer + f.h.origin + c.base + (c.rowTable ? at<int>(f.buffer, c.rowTable)[row] : row * c.pitch);
}

__device__ __forceinline__ int wordAt(const unsigned char* bytes) {
    return bytes[0] | bytes[1] << 8;
}

template <bool DEEP> __device__ __forceinline__ int sample(const Frame& f, const Component& c, int x, int y) {
    const unsigned char* row = rowOf(f, c, y >> c.shiftY);
    const unsigned char* own = row + (x >> c.shiftX) * c.step;
    if (!DEEP) return *own;
    const int bits = f.h.bits, mask = (1 << bits) - 1;
    switch (f.h.packing) {
        case LOW_BITS:
            return wordAt(own) & mask;
        case HIGH_BITS:
            return wordAt(own) >> (16 - bits);
        case BIT_STREAM:
            return wordAt(row + (x * bits >> 3)) >> (x * bits & 7) & mask;
        case PACKED_12:
            row += (x >> 1) * 3;
            return row[2 * (x & 1)] << 4 | (row[1] >> (4 * (x & 1)) & 15);
        case MIPI_12:
            row += (x >> 1) * 3;
            return row[x & 1] << 4 | (row[2] >> (4 * (x & 1)) & 15);
        case BIG_ENDIAN_WORD:
            return own[0] << 8 | own[1];
        default:
            row += (x >> 2) * 5;
            return row[x & 3] << 2 | (row[4] >> (2 * (x & 3)) & 3);
    }
}

// libjpeg's "fancy" upsampling: three parts of the nearer sample to one of the farther, with its alternating biases.
// Like libjpeg, it replicates at other ratios, and across planes of two samples or fewer.
__device__ __forceinline__ int jpegChroma(const Frame& f, const Component& c, int x, int y) {
    const int lastX = (f.h.width - 1) >> c.shiftX, lastY = (f.h.height - 1) >> c.shiftY;
    const int nearX = x >> c.shiftX, nearY = y >> c.shiftY;
    const unsigned char* nearRow = rowOf(f, c, nearY);
    if (c.shiftX + c.shiftY == 0 || c.shiftX > 1 || (c.shiftX == 1 && lastX < 2)) return nearRow[nearX];
    const int farX = clampTo(nearX + (x & 1 ? 1 : -1), 0, lastX);
    if (c.shiftY == 0) return (3 * nearRow[nearX] + nearRow[farX] + 1 + (x & 1)) >> 2;
    const unsigned char* farRow = rowOf(f, c, clampTo(nearY + (y & 1 ? 1 : -1), 0, lastY));
    const int nearColumn = 3 * nearRow[nearX] + farRow[nearX];
    if (c.shiftX == 0) return (nearColumn + 1 + (y & 1)) >> 2;
    return (3 * nearColumn + 3 * nearRow[farX] + farRow[farX] + 8 - (x & 1)) >> 4;
}

template <bool DEEP> __device__ __forceinline__ int3 demosaic(const Frame& f, int x, int y) {
    x = clampTo(x, 1, f.h.width - 2);
    y = clampTo(y, 1, f.h.height - 2);
    const auto s = [&](int dx, int dy) { return sample<DEEP>(f, f.h.first, x + dx, y + dy); };
    const bool redColumn = (x & 1) == (f.h.redSite & 1), redRow = (y & 1) == f.h.redSite >> 1;
    const int own = s(0, 0), beside = s(-1, 0) + s(1, 0), aboveAndBelow = s(0, -1) + s(0, 1);
    int ofThisRow = (beside + 1) >> 1, green = own, ofOtherRows = (aboveAndBelow + 1) >> 1;
    if (redColumn == redRow) {
        ofThisRow = own;
        green = (beside + aboveAndBelow + 2) >> 2;
        ofOtherRows = (s(-1, -1) + s(1, -1) + s(-1, 1) + s(1, 1) + 2) >> 2;
    }
    return redRow ? make_int3(ofThisRow, green, ofOtherRows) : make_int3(ofOtherRows, green, ofThisRow);
}

// A pixel's three stored components, or its demosaiced colours.
template <bool DEEP> __device__ __forceinline__ int3 load(const Frame& f, int x, int y) {
    if (f.h.family == FAMILY_BAYER) return demosaic<DEEP>(f, x, y);
    const int first = sample<DEEP>(f, f.h.first, x, y);
    if (f.h.family == FAMILY_GRAY) return make_int3(first, first, first);
    if (!DEEP && f.h.family == FAMILY_JPEG_PLANES) {
        return make_int3(first, jpegChroma(f, f.h.second, x, y), jpegChroma(f, f.h.third, x, y));
    }
    return make_int3(first, sample<DEEP>(f, f.h.second, x, y), sample<DEEP>(f, f.h.third, x, y));
}

// In units of 2^-20 of a level, and not yet clamped.
__device__ __forceinline__ int3 yuvToRgb(const Header& h, int3 yuv, int bias) {
    const int luma = (max(yuv.x, h.lumaFloor) - h.lumaZero) * h.luma + bias;
    const int u = yuv.y - (1 << (h.bits - 1)), v = yuv.z - (1 << (h.bits - 1));
    return make_int3(luma + h.redV * v, luma + h.greenU * u + h.greenV * v, luma + h.blueU * u);
}

// The levels of the 8-bit pixel at (u, v) of the task's view, in output order. Gray is repeated.
__device__ __forceinline__ int3 levels(const Frame& f, const TensorTask& task, int u, int v) {
    u = task.across.origin + u * task.across.step;
    v = task.down.origin + v * task.down.step;
    int3 p = load<false>(f, task.transposed ? v : u, task.transposed ? u : v);
    if (f.h.family == FAMILY_YUV || f.h.family == FAMILY_JPEG_PLANES) {
        p = yuvToRgb(f.h, p, 1 << 19);
        p = make_int3(clampTo(p.x >> 20, 0, 255), clampTo(p.y >> 20, 0, 255), clampTo(p.z >> 20, 0, 255));
    } else if (f.h.packing == RGB_565) {
        // The first two components are the pixel's high byte, and the third is its low one.
        p = make_int3(p.x & 0xf8, (p.y << 5 | p.z >> 3) & 0xfc, p.z << 3 & 0xf8);
    }
    if (task.channels == GRAY) p.x = p.y = p.z = (9798 * p.x + 19235 * p.y + 3735 * p.z + (1 << 14)) >> 15;
    return task.channels == BGR ? make_int3(p.z, p.y, p.x) : p;
}

// The same as floats, for input of any depth. Deep levels keep their fractions.
__device__ __forceinline__ float3 floatLevels(const Frame& f, const TensorTask& task, int u, int v) {
    if (f.h.bits == 8) {
        const int3 p = levels(f, task, u, v);
        return make_float3(p.x, p.y, p.z);
    }
    u = task.across.origin + u * task.across.step;
    v = task.down.origin + v * task.down.step;
    int3 stored = load<true>(f, task.transposed ? v : u, task.transposed ? u : v);
    float3 p;
    if (f.h.family == FAMILY_YUV) {
        stored = yuvToRgb(f.h, stored, 0);
        const auto level = [](int fixed) { return (float)clampTo(fixed, 0, 255 << 20) / (1 << 20); };
        p = make_float3(level(stored.x), level(stored.y), level(stored.z));
    } else {
        const float most = (1 << f.h.bits) - 1;
        p = make_float3((float)(stored.x * 255) / most, (float)(stored.y * 255) / most, (float)(stored.z * 255) / most);
    }
    if (task.channels == GRAY && f.h.family != FAMILY_GRAY) {
        p.x = p.y = p.z = (9798.f * p.x + 19235.f * p.y + 3735.f * p.z) / (1 << 15);
    }
    return task.channels == BGR ? make_float3(p.z, p.y, p.x) : p;
}
