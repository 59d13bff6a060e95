#include "specs/Ceilings.h"

#include <cmath>

using namespace llvm;

namespace roofline {

Ceilings::Ceilings(const Gpu &Of) {
  // For each SM and clock, on NVIDIA's GPUs from Volta on.
  constexpr double BankBytes = 32 * 4, SpecialUnits = 16, L2PortBytes = 32;
  // Empty kernels of a graph have been seen to follow each other in 1 us, which
  // includes the gap between them.
  constexpr double UsualLaunch = 2e-6, ShortestKernel = 0.5e-6;
  double Clocks = Of.Sms * Of.ClockHz;
  bool Guessed = !StringRef(Of.Arch).starts_with("sm_") ||
                 Of.isUnverified("sms") || Of.isUnverified("clock-mhz");
  auto Choose = [&](double Given, StringRef Key, Ceiling Derived) {
    return Given > 0 ? Ceiling{Given, Of.isUnverified(Key)} : Derived;
  };
  // No L2 is built so slow that it holds back a stream from DRAM.
  L2Bytes = Choose(Of.L2BytesPerSecond, "l2-gb-per-s",
                   {Clocks == 0 ? 0
                                : std::max(L2PortBytes * Clocks,
                                           2 * Of.DramBytesPerSecond)});
  L1Bytes = Choose(Of.L1BytesPerSecond, "l1-gb-per-s", {BankBytes * Clocks});
  SharedBytes = Choose(Of.SharedBytesPerSecond, "shared-gb-per-s",
                       {BankBytes * Clocks, Guessed});
  WarpInstructions = Choose(Of.WarpInstructionsPerSecond, "warp-gips",
                            {SchedulersPerSm * Clocks, Guessed});
  SpecialFunctions = {SpecialUnits * Clocks, Guessed};
  // Where fp64 is cut down, conversions share its few units. CDNA converts as
  // fast as it adds.
  Fp64Conversions = {
      std::min(Of.isCdna() && Clocks > 0 ? HUGE_VAL : SpecialUnits * Clocks,
               Of.Peak[Fp64] / 2),
      Guessed};
  LaunchSeconds = Choose(Of.LaunchSeconds, "launch-us", {UsualLaunch});
  ShortestKernelSeconds =
      Choose(Of.LaunchSeconds, "launch-us", {ShortestKernel});
  if (Of.ClockHz > 0)
    Boost = std::max(Boost, Of.MaxClockHz / Of.ClockHz);
}

} // namespace roofline
