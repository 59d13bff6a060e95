#include "specs/Multiprocessor.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

struct Generation {
  int Capability;
  int64_t SharedKiB;
  double MemoryLanes, SharedLatency, L1Latency, L2Latency, DramLatency;
};

// Shared memory is the largest carve-out in NVIDIA's table of capabilities.
// The latencies' sources are in docs/gpus.md. A generation of which none was
// found has those of the nearest.
constexpr Generation Generations[] = {
    {70, 96, 32, 29, 33, 206, 551},   {72, 96, 32, 29, 33, 206, 551},
    {75, 64, 16, 29, 33, 250, 547},   {80, 164, 32, 29, 33, 221, 600},
    {86, 100, 16, 29, 33, 250, 547},  {87, 164, 32, 29, 33, 250, 547},
    {89, 100, 16, 29, 37, 285, 630},  {90, 228, 32, 30, 35, 250, 760},
    {100, 228, 32, 30, 40, 295, 860}, {101, 228, 32, 30, 40, 295, 860},
    {103, 228, 32, 30, 40, 295, 860}, {110, 228, 32, 30, 40, 295, 860},
    {120, 100, 16, 30, 40, 295, 860}, {121, 100, 16, 30, 40, 295, 860}};
constexpr Generation OtherGeneration{0, 164, 32, 30, 35, 250, 650};

} // namespace

Multiprocessor::Multiprocessor(const Gpu &Of) {
  constexpr double UsualClockHz = 1.5e9, Fp32FlopsPerClock = 256;
  const auto *Found = find_if(Generations, [&](const Generation &Each) {
    return Each.Capability == Of.capability();
  });
  IsKnown = Found != std::end(Generations);
  const Generation &Usual = IsKnown ? *Found : OtherGeneration;
  auto Choose = [](double Given, double Otherwise) {
    return Given > 0 ? Given : Otherwise;
  };
  auto Whole = [](double Figure) {
    return std::llround(std::clamp(Figure, 1.0, 1e12));
  };
  ClockHz = Choose(Of.ClockHz, UsualClockHz);
  Count =
      std::ceil(Choose(Of.Sms, Of.Peak[Fp32] / (Fp32FlopsPerClock * ClockHz)));
  Threads = Whole(Of.ThreadsPerSm);
  Blocks = Whole(Of.BlocksPerSm);
  Registers = Whole(Of.RegistersPerSm);
  SharedBytes = Of.SharedBytesPerSm > 0 ? Whole(Of.SharedBytesPerSm)
                                        : Usual.SharedKiB << 10;
  ReservedSharedBytes = Of.capability() >= 80 ? 1024 : 0;
  SharedUnit = Of.capability() >= 80 ? 128 : 256;
  // CDNA's units have 16 lanes, and a lane gets its registers in eights.
  RegisterUnit = Of.isCdna() ? 512 : 256;
  IssueClocks = Of.isCdna() ? 4 : 0;
  MemoryLanes = Usual.MemoryLanes;
  SharedLatency = Choose(Of.SharedLatency, Usual.SharedLatency);
  L1Latency = Choose(Of.L1Latency, Usual.L1Latency);
  L2Latency = Choose(Of.L2Latency, Usual.L2Latency);
  DramLatency = Choose(Of.DramLatency, Usual.DramLatency);
}

} // namespace roofline
