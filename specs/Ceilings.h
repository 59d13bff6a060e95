#ifndef ROOFLINE_SPECS_CEILINGS_H
#define ROOFLINE_SPECS_CEILINGS_H

#include "specs/Gpu.h"

namespace roofline {

/// Each issues one warp instruction a clock, on NVIDIA's GPUs from Volta on.
inline constexpr double SchedulersPerSm = 4;

struct Ceiling {
  /// 0 if the GPU's file gives too little to derive it.
  double Value = 0;
  /// Neither published by the vendor nor given by the user.
  bool IsEstimate = true;
};

/// A GPU's limits besides DRAM and arithmetic, per second and over all SMs.
struct Ceilings {
  explicit Ceilings(const Gpu &Of);

  Ceiling L2Bytes, L1Bytes, SharedBytes, WarpInstructions;
  /// In results of single threads.
  Ceiling SpecialFunctions, Fp64Conversions;
  /// What a kernel that does nothing usually takes, and the least it can.
  Ceiling LaunchSeconds, ShortestKernelSeconds;
  /// The most by which boosting raises all rates but that of DRAM.
  double Boost = 1;
};

} // namespace roofline

#endif
