// The conversion kernels. A launch covers a list of tiles: blockIdx.z picks one, and a thread makes one pixel of it.
// Floats must be multiplied and added apart, as Java does it, so this is compiled with --fmad=false.
#pragma once
#include "pixels.cuh"

constexpr int PILLOW_SHIFT = 22;
constexpr int PILLOW_HALF = 1 << (PILLOW_SHIFT - 1);

struct Taps {
    int first, count;
    const int* weights;

    __device__ Taps(const unsigned char* buffer, const Axis& axis, int output) {
        const int* entry = at<int>(buffer, axis.taps) + output * (axis.stride + 2);
        first = entry[0];
        count = entry[1];
        weights = entry + 2;
    }

    __device__ int last() const { return first + count - 1; }

    // `source` gives the levels at a position.
    template <typename Source> __device__ __forceinline__ float3 sumFloats(Source source) const {
        float3 sum = make_float3(0, 0, 0);
        for (int tap = 0; tap < count; tap++) {
            const float3 p = source(first + tap);
            const float weight = __int_as_float(weights[tap]);
            sum = make_float3(sum.x + p.x * weight, sum.y + p.y * weight, sum.z + p.z * weight);
        }
        return sum;
    }

    template <typename Source> __device__ __forceinline__ int3 sumAsPillow(Source source) const {
        int3 sum = make_int3(PILLOW_HALF, PILLOW_HALF, PILLOW_HALF);
        for (int tap = 0; tap < count; tap++) {
            const auto p = source(first + tap);
            sum = make_int3(sum.x + p.x * weights[tap], sum.y + p.y * weights[tap], sum.z + p.z * weights[tap]);
        }
        const auto level = [](int fixed) { return clampTo(fixed >> PILLOW_SHIFT, 0, 255); };
        return make_int3(level(sum.x), level(sum.y), level(sum.z));
    }
};

// One thread's pixel, and how to store it.
struct Pixel {
    unsigned char* buffer;
    Tile tile;
    int column, row, x, y;

    __device__ Pixel(unsigned char* buffer, int tiles) : buffer(buffer), tile(at<Tile>(buffer, tiles)[blockIdx.z]) {
        column = blockIdx.x * blockDim.x + threadIdx.x;
        row = blockIdx.y * blockDim.y + threadIdx.y;
        x = tile.x + column;
        y = tile.y + row;
    }

    __device__ bool outside() const { return column >= tile.width || row >= tile.height; }

    template <typename T> __device__ __forceinline__ T* scratch(const Header& h, const TensorTask& task, int sourceRow) const {
        return reinterpret_cast<T*>(buffer + h.scratch + task.scratch) + (sourceRow - task.firstRow) * task.width + x;
    }

    __device__ __forceinline__ void storeBits(const Header& h, const TensorTask& task, int channel, unsigned bits) const {
        if (channel > 0 && task.channels == GRAY) return;
        unsigned char* out =
            buffer + h.outputs + tile.out + channel * tile.channelBytes + row * tile.rowBytes + column * tile.pixelBytes;
        if (task.dtype == FLOAT32) {
            *reinterpret_cast<unsigned*>(out) = bits;
        } else if (task.dtype == UINT8) {
            *out = bits;
        } else {
            *reinterpret_cast<unsigned short*>(out) = bits;
        }
    }

    __device__ __forceinline__ void store(const Header& h, const TensorTask& task, int3 levels) const {
        const int* table = at<int>(buffer, task.valueTable);
        storeBits(h, task, 0, table[levels.x]);
        if (task.channels == GRAY) return;
        storeBits(h, task, 1, table[256 + levels.y]);
        storeBits(h, task, 2, table[512 + levels.z]);
    }

    __device__ __forceinline__ void store(const Header& h, const TensorTask& task, float3 sums) const {
        const auto level = [](float sum) { return fmaxf(0.f, fminf(255.f, sum)); };
        const float3 p = make_float3(level(sums.x), level(sums.y), level(sums.z));
        if (h.bits == 8) {
            store(h, task, make_int3(__float2int_rn(p.x), __float2int_rn(p.y), __float2int_rn(p.z)));
        } else {
            storeBits(h, task, 0, valueBits(task, p.x, task.mean[0], task.std[0]));
            storeBits(h, task, 1, valueBits(task, p.y, task.mean[1], task.std[1]));
            storeBits(h, task, 2, valueBits(task, p.z, task.mean[2], task.std[2]));
        }
    }

    static __device__ __forceinline__ unsigned valueBits(const TensorTask& task, float level, float mean, float std) {
        if (task.dtype == UINT8) return __float2int_rn(level);
        const float value = (level / task.divisor - mean) / std;
        const unsigned bits = __float_as_uint(value);
        if (task.dtype == FLOAT32) return bits;
        if (task.dtype == BFLOAT16) return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
        unsigned short half;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
        return half;
    }
};

// Colour, crop, orientation, a resize of at most 2x2 taps, normalisation and layout, in one pass.
extern "C" __global__ void fused(unsigned char* buffer, int tiles) {
    const Pixel pixel(buffer, tiles);
    if (pixel.outside()) return;
    const Frame f = {buffer, *at<Header>(buffer, 0)};
    const TensorTask task = *at<TensorTask>(buffer, pixel.tile.task);
    const Taps tx(buffer, task.across, pixel.x), ty(buffer, task.down, pixel.y);
    if (task.arithmetic == FLOAT) {
        const auto row = [&](int v) { return tx.sumFloats([&](int u) { return floatLevels(f, task, u, v); }); };
        pixel.store(f.h, task, ty.sumFloats(row));
        return;
    }
    const int a0 = tx.weights[0], a1 = tx.weights[1], b0 = ty.weights[0], b1 = ty.weights[1];
    const auto row = [&](int v) {
        const int3 p = levels(f, task, tx.first, v), q = tx.count > 1 ? levels(f, task, tx.last(), v) : p;
        return make_int3((p.x * a0 + q.x * a1) >> 4, (p.y * a0 + q.y * a1) >> 4, (p.z * a0 + q.z * a1) >> 4);
    };
    const int3 upper = row(ty.first), lower = ty.count > 1 ? row(ty.last()) : upper;
    const auto blend = [&](int s, int t) { return min(255, ((b0 * s >> 16) + (b1 * t >> 16) + 2) >> 2); };
    pixel.store(f.h, task, make_int3(blend(upper.x, lower.x), blend(upper.y, lower.y), blend(upper.z, lower.z)));
}

// The first pass of a wide filter, into scratch. A tile's y counts source rows here.
// The bounds keep its registers few enough for three blocks on a multiprocessor.
extern "C" __global__ void __launch_bounds__(256, 3) across(unsigned char* buffer, int tiles) {
    const Pixel pixel(buffer, tiles);
    if (pixel.outside()) return;
    const Frame f = {buffer, *at<Header>(buffer, 0)};
    const TensorTask task = *at<TensorTask>(buffer, pixel.tile.task);
    const Taps taps(buffer, task.across, pixel.x);
    if (task.arithmetic == FLOAT) {
        *pixel.scratch<float3>(f.h, task, pixel.y) = taps.sumFloats([&](int u) { return floatLevels(f, task, u, pixel.y); });
    } else {
        const int3 p = taps.sumAsPillow([&](int u) { return levels(f, task, u, pixel.y); });
        *pixel.scratch<uchar4>(f.h, task, pixel.y) = make_uchar4(p.x, p.y, p.z, 0);
    }
}

// The second pass, from scratch to the tensor's elements.
extern "C" __global__ void down(unsigned char* buffer, int tiles) {
    const Pixel pixel(buffer, tiles);
    if (pixel.outside()) return;
    const Header h = *at<Header>(buffer, 0);
    const TensorTask task = *at<TensorTask>(buffer, pixel.tile.task);
    const Taps taps(buffer, task.down, pixel.y);
    if (task.arithmetic == FLOAT) {
        pixel.store(h, task, taps.sumFloats([&](int v) { return *pixel.scratch<float3>(h, task, v); }));
    } else {
        pixel.store(h, task, taps.sumAsPillow([&](int v) { return *pixel.scratch<uchar4>(h, task, v); }));
    }
}

// The padding of a tensor that stays on the device. The host pads those that are downloaded.
extern "C" __global__ void pad(unsigned char* buffer, int tiles) {
    const Pixel pixel(buffer, tiles);
    if (pixel.outside()) return;
    const Header h = *at<Header>(buffer, 0);
    const TensorTask task = *at<TensorTask>(buffer, pixel.tile.task);
#pragma unroll
    for (int channel = 0; channel < 3; channel++) pixel.storeBits(h, task, channel, task.padding[channel]);
}
