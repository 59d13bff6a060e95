#ifndef ROOFLINE_MODEL_TIME_OCCUPANCY_H
#define ROOFLINE_MODEL_TIME_OCCUPANCY_H

#include "specs/Multiprocessor.h"

namespace roofline {

/// What a kernel takes of an SM, besides its threads.
struct Resources {
  /// Of one thread.
  int64_t Registers = 0;
  /// Of one block, static and dynamic together.
  int64_t SharedBytes = 0;
  /// The bytes that the code's spill stores move in a thread, each store
  /// counted once, as ptxas gives them.
  int64_t SpillBytes = 0;
  /// Whether registers and spills come from the IR, and not from ptxas.
  bool IsEstimate = true;
  /// What launch bounds or -maxrregcount hold the registers to; 0 if nothing.
  int64_t RegisterLimit = 0;
  /// Set if ptxas gave it no stack, and so keeps every array in registers.
  bool IsStackless = false;
  /// Set if they come from LLVM's back end, and not from ptxas.
  bool IsFromLlvm = false;
  /// The share of its fp32 arithmetic that the back end does in pairs.
  double PackedFp32 = 0;
};

enum class OccupancyLimit : uint8_t { Threads, Registers, Shared, Blocks };
inline constexpr std::array<llvm::StringRef, 4> OccupancyLimitNames{
    "threads", "registers", "shared", "blocks"};

inline llvm::StringRef nameOf(OccupancyLimit Which) {
  return OccupancyLimitNames[static_cast<size_t>(Which)];
}

/// How much of a launch an SM can hold at once.
struct Occupancy : Resources {
  /// 0 if not even one block fits.
  int64_t BlocksPerSm = 0, WarpsPerSm = 0;
  int64_t MostWarpsPerSm = 0;
  OccupancyLimit LimitedBy = OccupancyLimit::Threads;
  /// Whether a few registers less would let it hold more. Compilers differ by
  /// that much.
  bool IsJustPastStep = false;

  double share() const {
    return static_cast<double>(WarpsPerSm) /
           static_cast<double>(MostWarpsPerSm);
  }
};

Occupancy occupancyOf(const Resources &Uses, int64_t BlockThreads,
                      int64_t WarpSize, const Multiprocessor &Sm);

/// The most registers that a thread can have if an SM is to hold \p Warps.
int64_t registersFor(int64_t Warps, int64_t WarpSize, const Multiprocessor &Sm);

} // namespace roofline

#endif
