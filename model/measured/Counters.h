#ifndef ROOFLINE_MODEL_MEASURED_COUNTERS_H
#define ROOFLINE_MODEL_MEASURED_COUNTERS_H

#include "model/Geometry.h"
#include "model/Roofs.h"

namespace roofline {

/// The limits that a profile gives, at the clocks of its run.
struct ProfiledCeilings {
  /// By precision.
  Figures FlopsPerSecond;
  std::optional<double> DramBytesPerSecond, L2BytesPerSecond, Sms, ClockHz,
      L2Bytes;
};

/// What a profiler counted in one call. Whatever it did not count is missing.
struct Counters {
  /// The profiler's number for the launch.
  std::optional<int64_t> Id;
  /// By precision, for those that it has counters of.
  std::optional<Figures> Flops;
  /// Why those FLOPs may leave out the kernel's real work.
  std::string FlopsGap;
  std::optional<double> DramBytes, L2Bytes, L1Bytes;
  std::optional<double> ThreadInstructions, WarpInstructions;
  std::optional<double> GlobalSectors, SharedWavefronts;
  /// An atomic counts as a read and a write.
  std::optional<double> L2Transactions;
  /// The precisions whose FLOPs are inferred rather than counted.
  std::vector<std::string> Estimated;
  std::optional<ProfiledCeilings> Ceilings;

  std::optional<double> flops(Precision Of) const {
    if (!Flops || !Flops->contains(PrecisionNames[Of].str()))
      return std::nullopt;
    return Flops->at(PrecisionNames[Of].str());
  }
  /// In full warps, as the instruction roofline counts them.
  std::optional<double> instructions() const {
    return ThreadInstructions ? *ThreadInstructions / ProfilerUnits.WarpSize
                              : WarpInstructions;
  }
  bool hasWork() const {
    return Flops || DramBytes || L2Bytes || L1Bytes || ThreadInstructions ||
           WarpInstructions;
  }
};

/// A profiled launch's place on both rooflines, at one level of memory.
struct CountedLevel {
  Limiter Name = Limiter::Dram;
  /// FLOPs of the dominant precision, per byte.
  std::optional<double> Intensity;
  /// Of 32 bytes.
  std::optional<double> Transactions, InstructionIntensity;
  /// The warp instructions per second that this level and issue allow.
  std::optional<double> InstructionRoof;
};

} // namespace roofline

#endif
