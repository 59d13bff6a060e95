#ifndef ROOFLINE_SPECS_MULTIPROCESSOR_H
#define ROOFLINE_SPECS_MULTIPROCESSOR_H

#include "specs/Gpu.h"

namespace roofline {

/// What one SM holds, and how long it waits. The GPU's file gives these, or
/// else its compute capability does.
struct Multiprocessor {
  explicit Multiprocessor(const Gpu &Of);

  /// Whether the capability is in the table, so that the limits are facts.
  bool IsKnown = false;
  /// How many there are. For a file that lacks them, these give its fp32 peak.
  double Count, ClockHz;
  int64_t Threads, Blocks, Registers;
  /// Shared memory: the most for all blocks, what each takes beyond its own,
  /// and the unit in which it is given out.
  int64_t SharedBytes, ReservedSharedBytes, SharedUnit;
  /// The registers that a warp is given at a time.
  int64_t RegisterUnit;
  /// The clocks for which an instruction holds up its own warp, if there are
  /// several.
  double IssueClocks;
  /// The lanes that the load and store units take each clock.
  double MemoryLanes;
  /// In clocks, from a load to its use.
  double SharedLatency, L1Latency, L2Latency, DramLatency;
};

} // namespace roofline

#endif
