// The timed loops. They are inline PTX, so that the front end keeps every
// instruction. ptxas is not bound by `volatile`: against it, every result is
// used, and addresses and operands are known only at run time.

#include "runtime/measure/Benchmarks.h"

using namespace roofline::measure;

#define KERNEL(Name)                                                           \
  extern "C" __global__ __launch_bounds__(BlockThreads) void Name(Arguments In)

namespace {

/// Independent dependency chains in a thread, to cover the pipeline's latency.
constexpr unsigned FmaChains = 8, MmaChains = 4;

__device__ void keep(const Arguments &In, unsigned Result) {
  In.Sink[blockIdx.x * BlockThreads + threadIdx.x] = Result;
}

template <int Arch> __device__ constexpr bool compiledFor() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__ >= Arch * 10;
#else
  return false;
#endif
}

template <typename Load> __device__ void read(const Arguments &In, Load Do) {
  unsigned Chunk = blockIdx.x % In.Chunks, Sum = 0;
#pragma unroll 1
  for (unsigned I = 0; I < In.Iterations; ++I) {
    size_t First = Chunk * (ChunkBytes / sizeof(uint4)) + threadIdx.x;
    uint4 Got[Loads];
#pragma unroll
    for (unsigned J = 0; J < Loads; ++J)
      Do(Got[J], First + J * BlockThreads);
#pragma unroll
    for (const uint4 &Each : Got)
      Sum ^= Each.x ^ Each.y ^ Each.z ^ Each.w;
    Chunk += In.Step;
    Chunk -= Chunk >= In.Chunks ? In.Chunks : 0;
  }
  keep(In, Sum);
}

/// Applies \p Do \p Count times an iteration, to \p Chains accumulators of
/// \p Width registers in turn.
template <int Arch, typename T, unsigned Width, unsigned Chains, unsigned Count,
          typename Step>
__device__ void compute(const Arguments &In, Step Do) {
  static_assert(Count % Chains == 0);
  if constexpr (compiledFor<Arch>()) {
    T Sums[Chains][Width];
    // Chains that start alike could be merged.
#pragma unroll
    for (unsigned J = 0; J < Chains * Width; ++J)
      Sums[J / Width][J % Width] = T(threadIdx.x + J);
#pragma unroll 1
    for (unsigned I = 0; I < In.Iterations; ++I)
#pragma unroll
      for (unsigned J = 0; J < Count; ++J)
        Do(Sums[J % Chains], Sums[(J + 1) % Chains]);
    unsigned Result = 0;
#pragma unroll
    for (unsigned J = 0; J < Chains * Width; ++J)
      Result ^= unsigned(Sums[J / Width][J % Width]);
    keep(In, Result);
  } else {
    // An empty loop would pass for a very fast one.
    __trap();
  }
}

} // namespace

#define LOAD(Opcode, Constraint, Address)                                      \
  asm volatile(Opcode ".v4.u32 {%0, %1, %2, %3}, [%4];"                        \
               : "=r"(To.x), "=r"(To.y), "=r"(To.z), "=r"(To.w)                \
               : Constraint(Address)                                           \
               : "memory")

#define READ_GLOBAL(Name, Opcode)                                              \
  KERNEL(Name) {                                                               \
    auto *Data = static_cast<const uint4 *>(In.Data);                          \
    read(In, [=](uint4 &To, size_t At) { LOAD(Opcode, "l", Data + At); });     \
  }

// .cg caches in L2 alone.
READ_GLOBAL(readDram, "ld.global.cg")
READ_GLOBAL(readL2, "ld.global.cg")
READ_GLOBAL(readL1, "ld.global.ca")

KERNEL(readShared) {
  __shared__ uint4 Tile[Loads * BlockThreads];
  for (unsigned J = 0; J < Loads; ++J)
    Tile[J * BlockThreads + threadIdx.x] = {In.Seed, J, threadIdx.x, 0};
  __syncthreads();
  unsigned Base = __cvta_generic_to_shared(Tile);
  read(In, [=](uint4 &To, unsigned At) {
    LOAD("ld.volatile.shared", "r", Base + At * 16);
  });
}

// Where there are 64 fp32 lanes, FMAs alone fill every other issue slot. Logic
// takes the rest, and mixes in the next chain so that it cannot be simplified.
KERNEL(issue) {
  unsigned A = In.Seed + threadIdx.x;
  compute<0, unsigned, 2, FmaChains, Fmas / 2>(
      In, [=](unsigned *X, unsigned *Next) {
        asm volatile("fma.rn.f32 %0, %0, %1, %1;" : "+r"(X[0]) : "r"(A));
        asm volatile("lop3.b32 %0, %0, %1, %2, 0x6a;"
                     : "+r"(X[1])
                     : "r"(Next[1]), "r"(A));
      });
}

#define FMA(Name, Arch, T, Constraint, Type)                                   \
  KERNEL(Name) {                                                               \
    T A = T(In.Seed + threadIdx.x);                                            \
    compute<Arch, T, 1, FmaChains, Fmas>(In, [=](T *X, T *) {                  \
      asm volatile("fma.rn." Type " %0, %0, %1, %1;"                           \
                   : "+" Constraint(X[0])                                      \
                   : Constraint(A));                                           \
    });                                                                        \
  }

FMA(fmaFp64, 0, double, "d", "f64")
FMA(fmaFp32, 0, float, "f", "f32")
FMA(fmaFp16, 0, unsigned, "r", "f16x2")
FMA(fmaBf16, 80, unsigned, "r", "bf16x2")

// D is a thread's part of the accumulator, and F its parts of A and B.
#define MMA(Name, Arch, Sum, Width, Factor, Opcode, ...)                       \
  KERNEL(Name) {                                                               \
    Factor F[6];                                                               \
    for (unsigned J = 0; J < 6; ++J)                                           \
      F[J] = Factor(In.Seed * (threadIdx.x + J));                              \
    compute<Arch, Sum, Width, MmaChains, Mmas>(In, [&](Sum *D, Sum *) {        \
      asm volatile("mma.sync.aligned." Opcode __VA_ARGS__);                    \
    });                                                                        \
  }
#define D2_A1_B1(S, R)                                                         \
  " {%0, %1}, {%2}, {%3}, {%0, %1};"                                           \
      : "+" S(D[0]), "+" S(D[1]) : R(F[0]), R(F[1])
#define D4_A2_B1(S, R)                                                         \
  " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"                       \
      : "+" S(D[0]), "+" S(D[1]), "+" S(D[2]), "+" S(D[3])                     \
      : R(F[0]), R(F[1]), R(F[2])
#define D4_A4_B2(S, R)                                                         \
  " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"           \
      : "+" S(D[0]), "+" S(D[1]), "+" S(D[2]), "+" S(D[3])                     \
      : R(F[0]), R(F[1]), R(F[2]), R(F[3]), R(F[4]), R(F[5])

MMA(mmaFp64Small, 80, double, 2, double, "m8n8k4.row.col.f64.f64.f64.f64",
    D2_A1_B1("d", "d"))
MMA(mmaFp64, 90, double, 4, double, "m16n8k8.row.col.f64.f64.f64.f64",
    D4_A4_B2("d", "d"))
MMA(mmaTf32, 80, float, 4, unsigned, "m16n8k8.row.col.f32.tf32.tf32.f32",
    D4_A4_B2("f", "r"))
MMA(mmaFp16Small, 75, float, 4, unsigned, "m16n8k8.row.col.f32.f16.f16.f32",
    D4_A2_B1("f", "r"))
MMA(mmaFp16, 80, float, 4, unsigned, "m16n8k16.row.col.f32.f16.f16.f32",
    D4_A4_B2("f", "r"))
MMA(mmaBf16, 80, float, 4, unsigned, "m16n8k16.row.col.f32.bf16.bf16.f32",
    D4_A4_B2("f", "r"))
MMA(mmaFp8, 89, float, 4, unsigned, "m16n8k32.row.col.f32.e4m3.e4m3.f32",
    D4_A4_B2("f", "r"))
MMA(mmaInt8Small, 75, int, 2, unsigned, "m8n8k16.row.col.s32.s8.s8.s32",
    D2_A1_B1("r", "r"))
MMA(mmaInt8, 80, int, 4, unsigned, "m16n8k32.row.col.s32.s8.s8.s32",
    D4_A4_B2("r", "r"))

KERNEL(nothing) { (void)In; }

// The memory holds zeros, so adding a load's value to the next address makes it
// wait and does not move it.
template <typename Load> __device__ void chase(const Arguments &In, Load Do) {
  if (threadIdx.x != 0)
    return;
  unsigned Chunk = In.Seed, Got = 0;
#pragma unroll 1
  for (unsigned I = 0; I < In.Iterations; ++I) {
#pragma unroll
    for (unsigned J = 0; J < Hops; ++J)
      Do(Got, Chunk * ChunkBytes, J * HopBytes);
    Chunk += In.Step;
    Chunk -= Chunk >= In.Chunks ? In.Chunks : 0;
  }
  keep(In, Got);
}

#define HOP(Opcode, Constraint, Address)                                       \
  asm volatile(Opcode ".u32 %0, [%1];"                                         \
               : "=r"(Got)                                                     \
               : Constraint(Address)                                           \
               : "memory")

KERNEL(chaseShared) {
  __shared__ unsigned Zero;
  Zero = In.Seed;
  __syncthreads();
  unsigned Base = __cvta_generic_to_shared(&Zero);
  chase(In, [=](unsigned &Got, size_t, size_t) {
    HOP("ld.volatile.shared", "r", Base + Got);
  });
}

#define CHASE_GLOBAL(Name, Opcode)                                             \
  KERNEL(Name) {                                                               \
    auto *Data = static_cast<const char *>(In.Data);                           \
    chase(In, [=](unsigned &Got, size_t Chunk, size_t Hop) {                   \
      HOP(Opcode, "l", Data + Chunk + Hop + Got);                              \
    });                                                                        \
  }

CHASE_GLOBAL(chaseL1, "ld.global.ca")
CHASE_GLOBAL(chaseFar, "ld.global.cg")

const void *roofline::measure::kernelFor(const Benchmark &Of) {
  void (*const Kernels[])(Arguments) = {
#define BENCHMARK(Kernel, ...) Kernel,
#include "runtime/measure/Benchmarks.def"
  };
  return reinterpret_cast<const void *>(Kernels[&Of - Benchmarks]);
}
