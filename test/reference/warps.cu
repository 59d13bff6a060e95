// The reference executor counts requests, sectors and wavefronts as worked out by hand.
// Each line lists reads and writes: the requests, then their sectors or wavefronts.
//
// clang-format off
// RUN: %clang %builtin --cuda-device-only -S -emit-llvm -O0 -g -fno-discard-value-names %s -o %t.ll
// RUN: sed -n 's|^// LAUNCH: ||p' %s | paste -sd, | sed 's/.*/[&]/' > %t.json
// RUN: roofline-reference %t.ll %t.json | sed -E 's/\{"read":([0-9]+),"write":([0-9]+)\}/\1+\2/g; s/"//g' > %t.out
// RUN: sed -E 's/.*global_requests:(.*),global_sectors:(.*),kernel:(\w+),.*shared_requests:(.*),shared_wavefronts:(.*),unique.*/\3: global \1 \2, shared \4 \5/' %t.out | FileCheck --match-full-lines %s

#define SHARED(pointer) (unsigned)(size_t)(__attribute__((address_space(3))) void *)(pointer)

// Coalesced: three full warps of 4 sectors, and 5 lanes in one.
// LAUNCH: {"kernel": "copy", "grid": [2], "block": [64], "args": {"n": 101, "stride": 1, "offset": 0}}
// CHECK: copy: global 4+4 13+13, shared 0+0 0+0
// Strides of 2 and 9 spread a warp over 8 and 32 sectors, and one of 0 is a broadcast.
// LAUNCH: {"kernel": "copy", "grid": [1], "block": [32], "args": {"n": 32, "stride": 2, "offset": 0}}
// CHECK-NEXT: copy: global 1+1 8+4, shared 0+0 0+0
// LAUNCH: {"kernel": "copy", "grid": [1], "block": [32], "args": {"n": 32, "stride": 9, "offset": 0}}
// CHECK-NEXT: copy: global 1+1 32+4, shared 0+0 0+0
// LAUNCH: {"kernel": "copy", "grid": [1], "block": [32], "args": {"n": 32, "stride": 0, "offset": 7}}
// CHECK-NEXT: copy: global 1+1 1+4, shared 0+0 0+0
// Misaligned: each warp reads into a fifth sector.
// LAUNCH: {"kernel": "copy", "grid": [1], "block": [64], "args": {"n": 64, "stride": 1, "offset": -1}}
// CHECK-NEXT: copy: global 2+2 10+8, shared 0+0 0+0
// A warp ends with its block: elements 0..31, 32..35, 36..67 and 68..71.
// LAUNCH: {"kernel": "copy", "grid": [2], "block": [36], "args": {"n": 72, "stride": 1, "offset": 0}}
// CHECK-NEXT: copy: global 4+4 11+11, shared 0+0 0+0
__global__ void copy(float *out, const float *in, int n, int stride, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i * stride + offset];
}

// Each of 2 warps has 4 values of x and 8 of y: it reads 8 rows and writes 4 columns.
// LAUNCH: {"kernel": "transpose", "grid": [1], "block": [4, 8, 2]}
// CHECK-NEXT: transpose: global 2+2 16+8, shared 0+0 0+0
__global__ void transpose(float *out, const float *in) {
  out[threadIdx.x * 64 + threadIdx.y] = in[threadIdx.y * 64 + threadIdx.x];
}

// Trip i has the lanes above i, in 4 - (i + 1) / 8 sectors: 7 * 4 + 8 * (3 + 2 + 1).
// All lanes meet again for the store.
// LAUNCH: {"kernel": "triangle", "grid": [1], "block": [32]}
// CHECK-NEXT: triangle: global 31+1 76+4, shared 0+0 0+0
__global__ void triangle(float *out, const float *in) {
  float sum = 0;
  for (int i = 0; i < threadIdx.x; ++i) sum += in[32 * i + threadIdx.x];
  out[threadIdx.x] = sum;
}

// Even and odd lanes take turns, so a lane's first load is not always in the first request.
// They also come back to the header by different edges, and still read together there.
// LAUNCH: {"kernel": "turns", "grid": [1], "block": [32]}
// CHECK-NEXT: turns: global 6+6 24+24, shared 0+0 0+0
__global__ void turns(float *data) {
  int i = 0;
  while (i++ < 6) {
    float value = data[threadIdx.x];
    if ((i + threadIdx.x) % 2) continue;
    data[threadIdx.x] = value;
  }
}

// The inner loop takes 1 or 3 trips, and starts afresh for all lanes on each of 2 outer ones.
// LAUNCH: {"kernel": "nest", "grid": [1], "block": [32]}
// CHECK-NEXT: nest: global 0+6 0+16, shared 0+0 0+0
__global__ void nest(float *out) {
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < (threadIdx.x / 16 == i ? 3 : 1); ++j) out[threadIdx.x] = 0;
}

// The store before the break is outside the natural loop, so lanes of all trips share it.
// LAUNCH: {"kernel": "leave", "grid": [1], "block": [32]}
// CHECK-NEXT: leave: global 0+1 0+4, shared 0+0 0+0
__global__ void leave(float *out) {
  for (int i = 0; i < 4; ++i)
    if (i == threadIdx.x % 4) { out[threadIdx.x] = 0; break; }
}

// A cycle with two entries is no natural loop; each lane's 3 visits make 3 requests.
// LAUNCH: {"kernel": "tangle", "grid": [1], "block": [32]}
// CHECK-NEXT: tangle: global 0+3 0+12, shared 0+0 0+0
__global__ void tangle(float *out) {
  int i = 0;
  if (threadIdx.x % 2) goto test;
store:
  out[threadIdx.x] = i++;
test:
  if (i < 3) goto store;
}

// Two call sites make 2 requests of 2 sectors, and the loop around a third makes 4 of 1.
// LAUNCH: {"kernel": "calls", "grid": [1], "block": [32]}
// CHECK-NEXT: calls: global 0+6 0+8, shared 0+0 0+0
__device__ void clear(float *out) { out[threadIdx.x] = 0; }
__device__ void forward(float *out) { clear(out); }
__global__ void calls(float *out) {
  if (threadIdx.x < 16) forward(out);
  else forward(out);
  for (int i = 0; i < 4; ++i)
    if (threadIdx.x / 8 == i) forward(out);
}

// One request for each memory. Two arrays share no sector, and their first words share a bank.
// LAUNCH: {"kernel": "generic", "grid": [1], "block": [32]}
// CHECK-NEXT: generic: global 0+1 0+2, shared 0+1 0+2
__device__ char flag;
__global__ void generic(char *out) {
  __shared__ char first, second;
  char local, *targets[] = {out, &flag, &first, &second, &local};
  *targets[threadIdx.x % 5] = 0;
}

// Each atomic is one write, of 4, 8 and 1 sectors; the shared one has 2 words in a bank.
// LAUNCH: {"kernel": "atomics", "grid": [1], "block": [32]}
// CHECK-NEXT: atomics: global 0+3 0+13, shared 0+1 0+2
__global__ void atomics(float *sums, double *wide, int *lock) {
  __shared__ int bins[64];
  atomicAdd(sums + threadIdx.x, 1.0f);
  atomicAdd(wide + threadIdx.x, 1.0);
  atomicCAS(lock, 0, 1);
  atomicAdd(bins + 2 * threadIdx.x, 1);
}

// Triples move as 3 requests of 12 sectors, and 32 aligned bytes as 2 of 32.
// The fill is 16 + 4 + 2 + 1 bytes at one address.
// LAUNCH: {"kernel": "pieces", "grid": [1], "block": [32]}
// CHECK-NEXT: pieces: global 5+9 100+104, shared 0+0 0+0
struct Triple { float x, y, z; };
struct alignas(32) Octet { float items[8]; };
__global__ void pieces(Triple *triples, Octet *octets) {
  triples[threadIdx.x] = triples[32 + threadIdx.x];
  octets[threadIdx.x] = octets[32 + threadIdx.x];
  __builtin_memset(octets, 0, 23);
}

// Each side of a copy has its own alignment: 1 read and 4 writes, of 16 sectors each.
// LAUNCH: {"kernel": "sides", "grid": [1], "block": [32]}
// CHECK-NEXT: sides: global 1+4 16+64, shared 0+0 0+0
__global__ void sides(float *out, const float4 *in) { __builtin_memcpy(out + 4 * threadIdx.x, in + threadIdx.x, 16); }

// 32 warps write a row and read a column, which lies in one bank unless padded or swizzled.
// LAUNCH: {"kernel": "tiles", "grid": [1], "block": [32, 32], "args": {"pitch": 32, "mask": 0}}
// CHECK-NEXT: tiles: global 0+0 0+0, shared 32+32 1024+32
// LAUNCH: {"kernel": "tiles", "grid": [1], "block": [32, 32], "args": {"pitch": 33, "mask": 0}}
// CHECK-NEXT: tiles: global 0+0 0+0, shared 32+32 32+32
// LAUNCH: {"kernel": "tiles", "grid": [1], "block": [32, 32], "args": {"pitch": 34, "mask": 0}}
// CHECK-NEXT: tiles: global 0+0 0+0, shared 32+32 64+32
// LAUNCH: {"kernel": "tiles", "grid": [1], "block": [32, 32], "args": {"pitch": 32, "mask": 31}}
// CHECK-NEXT: tiles: global 0+0 0+0, shared 32+32 32+32
// LAUNCH: {"kernel": "tiles", "grid": [1], "block": [32, 32], "args": {"pitch": 32, "mask": 7}}
// CHECK-NEXT: tiles: global 0+0 0+0, shared 32+32 128+32
__global__ void tiles(int pitch, int mask) {
  extern __shared__ float tile[];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y * pitch + (x ^ (y & mask))] = tile[x * pitch + (y ^ (x & mask))];
}

template <class Element> __device__ void touch(int mask, int stride) {
  __shared__ Element row[1024];
  row[(threadIdx.x & mask) * stride] = Element();
}

// Bytes of one word do not conflict; 8 bytes apart, they fill 16 banks twice.
// LAUNCH: {"kernel": "bytes1", "grid": [1], "block": [32], "args": {"mask": 31, "stride": 1}}
// CHECK-NEXT: bytes1: global 0+0 0+0, shared 0+1 0+1
// LAUNCH: {"kernel": "bytes1", "grid": [1], "block": [32], "args": {"mask": 31, "stride": 8}}
// CHECK-NEXT: bytes1: global 0+0 0+0, shared 0+1 0+2
__global__ void bytes1(int mask, int stride) { touch<char>(mask, stride); }

// Two phases, of 1 wavefront, or 2 with a stride of 2. Half a warp leaves one phase empty.
// LAUNCH: {"kernel": "bytes8", "grid": [1], "block": [32], "args": {"mask": 31, "stride": 1}}
// CHECK-NEXT: bytes8: global 0+0 0+0, shared 0+1 0+2
// LAUNCH: {"kernel": "bytes8", "grid": [1], "block": [32], "args": {"mask": 31, "stride": 2}}
// CHECK-NEXT: bytes8: global 0+0 0+0, shared 0+1 0+4
// LAUNCH: {"kernel": "bytes8", "grid": [1], "block": [16], "args": {"mask": 31, "stride": 1}}
// CHECK-NEXT: bytes8: global 0+0 0+0, shared 0+1 0+1
// The phases merge if lanes 1 or 2 apart agree, but not if lanes 4 apart do.
// LAUNCH: {"kernel": "bytes8", "grid": [1], "block": [32], "args": {"mask": 14, "stride": 1}}
// CHECK-NEXT: bytes8: global 0+0 0+0, shared 0+1 0+1
// LAUNCH: {"kernel": "bytes8", "grid": [1], "block": [32], "args": {"mask": 13, "stride": 1}}
// CHECK-NEXT: bytes8: global 0+0 0+0, shared 0+1 0+1
// LAUNCH: {"kernel": "bytes8", "grid": [1], "block": [32], "args": {"mask": 11, "stride": 1}}
// CHECK-NEXT: bytes8: global 0+0 0+0, shared 0+1 0+2
__global__ void bytes8(int mask, int stride) { touch<double>(mask, stride); }

// Four phases, of 1 wavefront, or 8 with a stride of 8. Even a broadcast takes two.
// LAUNCH: {"kernel": "bytes16", "grid": [1], "block": [32], "args": {"mask": 31, "stride": 1}}
// CHECK-NEXT: bytes16: global 0+0 0+0, shared 0+1 0+4
// LAUNCH: {"kernel": "bytes16", "grid": [1], "block": [32], "args": {"mask": 31, "stride": 8}}
// CHECK-NEXT: bytes16: global 0+0 0+0, shared 0+1 0+32
// LAUNCH: {"kernel": "bytes16", "grid": [1], "block": [32], "args": {"mask": 0, "stride": 1}}
// CHECK-NEXT: bytes16: global 0+0 0+0, shared 0+1 0+2
__global__ void bytes16(int mask, int stride) { touch<float4>(mask, stride); }

// An idle partner lets phases merge: 1. Pairing by 1 in one half and by 2 in the other does not: 2.
// LAUNCH: {"kernel": "partners", "grid": [1], "block": [32]}
// CHECK-NEXT: partners: global 0+0 0+0, shared 0+2 0+3
__global__ void partners() {
  __shared__ double row[16];
  int t = threadIdx.x;
  if (t % 2) row[t / 2] = 0;
  row[t & (t < 16 ? 14 : 13)] = 0;
}

// The load has 16 sectors and the reduction 1. Only 4 lanes of the copy read, 2 sectors in all,
// but every lane writes. The store is 8 bytes with a stride of 2.
// LAUNCH: {"kernel": "ptx", "grid": [1], "block": [32]}
// CHECK-NEXT: ptx: global 2+1 18+1, shared 0+2 0+8
__global__ void ptx(const float4 *in, float *sum) {
  __shared__ float4 row[32];
  asm volatile("{ .reg .f32 v<4>; ld.global.v4.f32 {v0, v1, v2, v3}, [%0]; red.global.add.f32 [%1], v0;"
               "cp.async.cg.shared.global [%2], [%0], 16, %3; st.shared.v2.f32 [%2], {v0, v1}; }"
               :: "l"(in + threadIdx.x), "l"(sum), "r"(SHARED(row + threadIdx.x)), "r"(threadIdx.x < 4 ? 12 : 0));
}
