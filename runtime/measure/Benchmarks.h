#ifndef ROOFLINE_RUNTIME_MEASURE_BENCHMARKS_H
#define ROOFLINE_RUNTIME_MEASURE_BENCHMARKS_H

#include <cstddef>
#include <cstdint>

namespace roofline::measure {

constexpr unsigned BlockThreads = 256;
/// Instructions in one iteration: enough to hide those of the loop itself.
constexpr unsigned Loads = 4, Fmas = 256, Mmas = 32, Hops = 32;
/// What a block reads in one iteration. It fits the smallest L1 twice.
constexpr size_t ChunkBytes = Loads * BlockThreads * 16;
/// A chase goes through a chunk in one iteration, past any prefetched sector.
constexpr size_t HopBytes = ChunkBytes / Hops;

/// The one parameter of every kernel.
struct Arguments {
  /// Block B starts at chunk B % Chunks and goes round by Step < Chunks. A
  /// chase starts at chunk Seed.
  const void *Data = nullptr;
  unsigned Chunks = 1, Step = 0;
  unsigned Iterations = 1;
  /// Operands that the compiler cannot see, so that it folds nothing.
  unsigned Seed = 0;
  /// A word for each thread, so that no result is dead.
  unsigned *Sink = nullptr;
};

enum class Kind : uint8_t {
  Dram,
  L2,
  L1,
  Shared,
  Issue,
  Peak,
  /// The peak only where no instruction spans several warps.
  WarpPeak,
  Latency,
  /// One thread's loads, each of which needs the one before.
  NearChase,
  L2Chase,
  DramChase
};

struct Benchmark {
  const char *Key;
  Kind What;
  int FirstArch, LastArch;
  /// Of one warp in one iteration.
  unsigned Work;

  bool runsOn(int Arch) const { return FirstArch <= Arch && Arch <= LastArch; }
  bool isArithmetic() const {
    return What == Kind::Peak || What == Kind::WarpPeak;
  }
  bool isChase() const {
    return What == Kind::NearChase || What == Kind::L2Chase ||
           What == Kind::DramChase;
  }
  /// Hopper and data-centre Blackwell reach their peaks by wgmma or tcgen05.
  bool isBelowPeak(int Arch) const {
    return What == Kind::WarpPeak && Arch >= 90 && Arch < 120;
  }
};

constexpr int Any = 9999;
inline constexpr Benchmark Benchmarks[] = {
#define BENCHMARK(Kernel, Key, What, First, Last, Instructions, Work)          \
  {Key, Kind::What, First, Last, (Instructions) * (Work)},
#include "runtime/measure/Benchmarks.def"
};

/// For cudaLaunchKernel. \p Of is an element of Benchmarks.
const void *kernelFor(const Benchmark &Of);

} // namespace roofline::measure

#endif
