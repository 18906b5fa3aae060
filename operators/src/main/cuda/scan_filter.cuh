// Proves that a sequential JPEG's Huffman-coded data is whole, which nvJPEG does not check.
//
// One block of threads takes one image. Each thread walks its share of the bits from a guessed state, then again from
// the state in which its neighbour ended, until no state changes: Huffman codes fall into step by themselves, so that
// takes few rounds, and the states are then those of one walk from the start. The answer is "whole" or "not proved";
// ScanCheck.java has the last word on the latter, so this may be strict but never lenient.
#pragma once
#include "tables.cuh"

constexpr int FILTER_THREADS = 1024;
constexpr int QUICK_BITS = 10;
constexpr unsigned LEAST_SHARE_BITS = 1024;
constexpr int MOST_ROUNDS = 64;
constexpr int NO_BOUNDARY = -0x40000000;

static_assert(FILTER_THREADS == 1 << QUICK_BITS, "each thread fills one entry of each quick table");

struct Huffman {
    int limit[17], base[17], symbols[256];
};

// ScanFilter.java writes these fields in this order. `ends` and `bits` count bytes from the start of this struct.
struct Scan {
    int whole;
    int blocksPerUnit, units, restartInterval, intervals, ends, bits;
    int componentOfBlock[10];
    Huffman tables[6];  // DC, then AC, for each component
};

struct Place {
    unsigned bit;
    int block, coefficient;
};

struct Walk {
    Place exit;
    int units;
    // How many units must lie before this share, for its restart intervals to end where they should.
    int unitsBefore;
    bool damaged;
};

// length << 8 | symbol of the code at the top of 16 bits, or 0 where none is that short.
__device__ int findCode(const Huffman& table, int window, int shortest, int longest) {
    for (int length = shortest; length <= longest; length++) {
        if (window < table.limit[length]) return length << 8 | table.symbols[table.base[length] + (window >> (16 - length))];
    }
    return 0;
}

__device__ Walk walk(const Scan* scan, const unsigned short (*quick)[FILTER_THREADS], Place p, unsigned stop) {
    const unsigned char* start = reinterpret_cast<const unsigned char*>(scan);
    const int* ends = at<int>(start, scan->ends);
    const unsigned* words = at<unsigned>(start, scan->bits);
    const int intervals = scan->intervals, blocksPerUnit = scan->blocksPerUnit;
    int interval = 0;
    for (int above = intervals - 1; interval < above;) {
        const int middle = (interval + above) / 2;
        if (8u * ends[middle] > p.bit) above = middle; else interval = middle + 1;
    }
    unsigned end = 8u * ends[interval], loaded = ~0u, high = 0, low = 0;
    int component = scan->componentOfBlock[p.block];
    Walk w = {p, 0, NO_BOUNDARY, false};
    while (p.bit < stop) {
        if (p.bit >> 5 != loaded) {
            loaded = p.bit >> 5;
            high = __byte_perm(words[loaded], 0, 0x0123);
            low = __byte_perm(words[loaded + 1], 0, 0x0123);
        }
        const unsigned window = __funnelshift_l(low, high, p.bit & 31), left = end - p.bit;
        if (p.block == 0 && p.coefficient == 0 && left < 8 && ~window >> (32 - left) == 0) {
            p.bit = end;  // Padding: no code is all ones.
        } else {
            const int table = 2 * component + (p.coefficient > 0);
            int code = quick[table][window >> (32 - QUICK_BITS)];
            if (code == 0) code = findCode(scan->tables[table], window >> 16, QUICK_BITS + 1, 16);
            const int size = code & 15, run = code >> 4 & 15;
            w.damaged |= code == 0 || (size > 0 && p.coefficient + run > 63);
            p.bit += max(1, code >> 8) + size;
            p.coefficient = p.coefficient > 0 && size == 0 && run != 15 ? 64 : p.coefficient + run + 1;
            if (p.coefficient > 63) {
                p.coefficient = 0;
                p.block = p.block + 1 == blocksPerUnit ? 0 : p.block + 1;
                w.units += p.block == 0;
                component = scan->componentOfBlock[p.block];
            }
        }
        if (p.bit >= end) {
            const int before = min((interval + 1) * scan->restartInterval, scan->units) - w.units;
            w.damaged |= p.bit > end || p.block != 0 || p.coefficient != 0;
            w.damaged |= w.unitsBefore != NO_BOUNDARY && w.unitsBefore != before;
            w.unitsBefore = before;
            p = {end, 0, 0};
            component = scan->componentOfBlock[0];
            if (++interval < intervals) end = 8u * ends[interval];
        }
    }
    w.exit = p;
    return w;
}

extern "C" __global__ void __launch_bounds__(FILTER_THREADS) scan_filter(unsigned char* buffer, int offset) {
    __shared__ unsigned short quick[6][FILTER_THREADS];
    __shared__ Place exits[FILTER_THREADS];
    __shared__ int units[FILTER_THREADS];
    Scan* scan = reinterpret_cast<Scan*>(buffer + offset);
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    for (int table = 0; table < 6; table++) {
        quick[table][thread] = findCode(scan->tables[table], thread << (16 - QUICK_BITS), 1, QUICK_BITS);
    }
    __syncthreads();

    const unsigned total = 8u * at<int>(buffer + offset, scan->ends)[scan->intervals - 1];
    const unsigned share = max(LEAST_SHARE_BITS, total / FILTER_THREADS + 1);
    const bool active = thread * share < total;
    Place entry = {thread * share, 0, 0};
    Walk w = {entry, 0, NO_BOUNDARY, false};
    bool moved = active, settled = false;
    for (int round = 0; round < MOST_ROUNDS && !settled; round++) {
        if (moved) w = walk(scan, quick, entry, min(total, (thread + 1) * share));
        exits[thread] = w.exit;
        units[thread] = w.units;
        __syncthreads();
        const Place given = active && thread > 0 ? exits[thread - 1] : entry;
        moved = given.bit != entry.bit || given.block != entry.block || given.coefficient != entry.coefficient;
        entry = given;
        settled = !__syncthreads_or(moved);
    }
    if (w.unitsBefore != NO_BOUNDARY) {
        int before = 0;
        for (int other = 0; other < thread; other++) before += units[other];
        w.damaged |= before != w.unitsBefore;
    }
    const bool damaged = __syncthreads_or(w.damaged);
    if (thread == 0) scan->whole = settled && !damaged;
}
