#include "runtime/measure/Rates.h"

#include <algorithm>
#include <stdexcept>

namespace roofline::measure {

template <typename Timer> static double bestOf(unsigned Runs, Timer Time) {
  double Best = Time();
  for (unsigned I = 1; I < Runs; ++I)
    Best = std::min(Best, Time());
  return Best;
}

constexpr unsigned TimedRuns = 10;

static size_t dramBytes(const DeviceFacts &On) {
  // Whatever L2 keeps of the set inflates the rate by its share.
  size_t Bytes = std::min(64 * On.L2Bytes, On.FreeBytes / 2);
  if (Bytes < 16 * On.L2Bytes)
    throw std::runtime_error(
        "measuring DRAM needs " + std::to_string(32 * On.L2Bytes >> 20) +
        " MiB of free GPU memory, and there are " +
        std::to_string(On.FreeBytes >> 20) + "; wait until the GPU is idle");
  return Bytes;
}

/// Gives each block chunks of its own, so that none finds what another fetched.
static void divide(size_t Bytes, unsigned Sms, Launch &Into) {
  size_t PerSm = std::max<size_t>(Bytes / ChunkBytes / Sms, 1);
  Into.Blocks = std::min<size_t>(Into.Blocks, PerSm * Sms);
  Into.In.Chunks = PerSm * Sms / Into.Blocks * Into.Blocks;
  Into.In.Step = Into.Blocks % Into.In.Chunks;
}

/// Lengthens the run until its start and end do not matter. This also warms up
/// the caches and the clocks.
template <typename Timer> static void calibrate(Launch &Run, Timer Time) {
  constexpr double LongEnough = 0.02;
  while (bestOf(2, Time) < LongEnough) {
    if (Run.In.Iterations >= 1U << 30)
      throw std::runtime_error(std::string("the benchmark for ") + Run.Of->Key +
                               " takes no time, so it cannot be trusted");
    Run.In.Iterations *= 2;
  }
}

static Figure measureLatency(const Benchmark &Of) {
  constexpr unsigned Kernels = 1000;
  double Seconds =
      bestOf(TimedRuns, [&] { return timeChain({&Of, 1, {}}, Kernels); });
  return {&Of, Seconds / Kernels * 1e6};
}

static Figure measureChase(const Benchmark &Of, const DeviceFacts &On) {
  // The addition that makes each address takes this long.
  constexpr double AddressClocks = 4;
  Launch Run{&Of, 1, {}};
  if (Of.What != Kind::NearChase)
    Run.In.Chunks = std::max<size_t>(
        2, (Of.What == Kind::DramChase ? dramBytes(On) : On.L2Bytes / 8) /
               ChunkBytes);
  Run.In.Step = 1 % Run.In.Chunks;
  size_t Bytes = Run.In.Chunks * ChunkBytes;
  Buffer Data(Bytes), Sink(BlockThreads * sizeof(unsigned));
  Run.In.Data = Data.Address;
  Run.In.Sink = static_cast<unsigned *>(Sink.Address);
  // Each run goes on where the last ended, or it would find its lines in L2.
  auto Time = [&] {
    double Seconds = timeLaunch(Run);
    Run.In.Seed = (Run.In.Seed + Run.In.Iterations) % Run.In.Chunks;
    return Seconds;
  };
  calibrate(Run, Time);
  double Clocks = bestOf(TimedRuns, Time) * On.ClockKhz * 1e3;
  return {&Of, Clocks / Run.In.Iterations / Of.Work - AddressClocks,
          Of.What == Kind::NearChase ? 0 : Bytes};
}

Figure measureFigure(const Benchmark &Of, const DeviceFacts &On) {
  if (Of.isChase())
    return measureChase(Of, On);
  if (Of.What == Kind::Latency)
    return measureLatency(Of);
  // One full wave, so that no SM idles at the end.
  Launch Run{&Of, On.Sms * residentBlocks(Of), {}};
  if (Of.What == Kind::Dram)
    divide(dramBytes(On), On.Sms, Run);
  // An L2 in two partitions may hold each line twice.
  if (Of.What == Kind::L2)
    divide(On.L2Bytes / 3, On.Sms, Run);
  size_t Bytes = Run.In.Chunks * ChunkBytes;
  size_t Threads = size_t{Run.Blocks} * BlockThreads;
  Buffer Data(Bytes), Sink(Threads * sizeof(unsigned));
  Run.In.Data = Data.Address;
  Run.In.Sink = static_cast<unsigned *>(Sink.Address);

  auto Time = [&] { return timeLaunch(Run); };
  calibrate(Run, Time);
  double Seconds = bestOf(TimedRuns, Time);
  double Work = Threads / 32.0 * Run.In.Iterations * Of.Work;
  bool ReadsGlobal =
      Of.What == Kind::Dram || Of.What == Kind::L2 || Of.What == Kind::L1;
  return {&Of, Work / Seconds / (Of.isArithmetic() ? 1e12 : 1e9),
          ReadsGlobal ? Bytes : 0};
}

} // namespace roofline::measure
