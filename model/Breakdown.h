#ifndef ROOFLINE_MODEL_BREAKDOWN_H
#define ROOFLINE_MODEL_BREAKDOWN_H

#include "model/Counts.h"
#include "model/Geometry.h"
#include "model/time/Workload.h"

namespace roofline {

enum class Storage : uint8_t { Global, Shared, Local };
inline constexpr std::array<llvm::StringRef, 3> StorageNames{"global", "shared",
                                                             "local"};

inline llvm::StringRef nameOf(Storage Space) {
  return StorageNames[static_cast<size_t>(Space)];
}

/// What the loads, or the stores, at one place do to one array.
struct AccessCost {
  Location Where;
  /// Empty if it has no name in the source.
  std::string Array;
  Storage Space = Storage::Global;
  bool IsWrite = false;
  /// A request is one warp's instruction. Transactions are its sectors, or its
  /// wavefronts in shared memory; Needed, those of the best layout.
  Integer Requests, Transactions, Needed;
  /// The usual distance between neighbouring threads, in bytes.
  std::optional<int64_t> Stride;
  /// The bytes that one thread moves in one request.
  int64_t Width = 0;
  /// The data decide how the lanes' addresses lie.
  bool OnData = false;
  /// Its cost rests on a guess that is too uncertain for a finding.
  bool OnGuess = false;
  /// 4 or 8 if it is known to move floats or doubles; otherwise 0.
  int64_t RealBytes = 0;
  /// In the kernel, if the access is in a function that it calls.
  Location CalledFrom;
  /// The cache lines that hold its sectors, request by request.
  Integer Lines;
  /// Numbers the innermost loop that it is in, from 1 in the order of the
  /// code; 0 if there is none.
  unsigned Loop = 0;

  Integer excess() const { return Transactions - Needed; }
};

/// Only an array in global memory has a footprint.
struct ArrayTraffic : ArrayFootprint {
  std::string Name;
  Storage Space = Storage::Global;
  Traffic Requested;
  /// At L1: sectors, or wavefronts for shared memory.
  Integer L1Bytes, L2Bytes, DramBytes;
};

/// The work of one source line, as reached from one line of the kernel.
struct LineCost {
  Location Where;
  /// Empty if the line is in the kernel itself.
  Location CalledFrom;
  FlopCounts Flops;
  Integer GlobalBytes, SharedBytes, WarpInstructions;
};

/// Replaces the text from Begin up to, but not including, End.
struct Fix {
  Location Begin, End;
  std::string Text;
  bool operator==(const Fix &Other) const = default;
};

/// An expression of float code that C++ evaluates in double.
struct Promotion {
  /// Its first and its last token.
  Location Begin, End;
  /// The operand that makes it double, and that operand's text.
  Location Cause;
  std::string CauseText;
  /// Empty if no edit is safe.
  std::vector<Fix> Fixes;
};

struct PromotionCost {
  Promotion Source;
  Integer MachineFlops, Conversions;
};

/// A per-thread array that cannot stay in registers.
struct LocalArray {
  std::string Name;
  int64_t Bytes = 0;
  /// The first subscript that is not known at compile time; no place if the
  /// array is merely too large.
  Location IndexedAt;
  /// That subscript is in a library, where the user cannot change it.
  bool InLibrary = false;
};

/// An access whose lanes are served in turns.
struct Contention {
  Location Where;
  std::string Array;
  Storage Space = Storage::Global;
  double Requests = 0;
  /// The lanes of a request that wait for each other.
  double Rivals = 1;
  /// Its part of the workload's turns or replays, and of the serial ones.
  double Turns = 0, SerialTurns = 0;
  bool OnData = false;
  /// A compare-and-swap, of whose lanes only some are taken to be rivals.
  bool IsSwap = false;
};

/// The warp instructions of the integer divisions at one place.
struct DivisionCost {
  Location Where;
  double Instructions = 0;
};

/// One launch as its warps run it, and where in the source the work is.
struct Breakdown {
  /// The target's, which its warps, sectors and wavefronts are counted in.
  Geometry Units;
  /// An atomic is one request, which counts as a write.
  Traffic GlobalRequests, GlobalSectors, SharedRequests, SharedWavefronts;
  Accuracy SectorAccuracy{}, WavefrontAccuracy{};
  /// L1 takes the sectors of global and local memory.
  Integer L1Bytes, L2Bytes;
  /// Estimates, per warp. Overhead is all but floating-point arithmetic.
  Integer Instructions, OverheadInstructions;
  /// Per thread.
  Integer SpecialFunctions, Fp64Conversions;
  /// The atomic requests to one sector, which L2 takes one after another.
  Integer SerialAtomics;

  std::vector<AccessCost> Accesses;
  std::vector<ArrayTraffic> Arrays;
  std::vector<LineCost> Lines;
  /// For the rules; not in the report.
  std::vector<PromotionCost> Promotions;
  std::vector<LocalArray> LocalArrays;
  std::vector<Contention> Atomics, ConstantLoads;
  std::vector<DivisionCost> Divisions;
  Workload Load;

  const ArrayTraffic *array(llvm::StringRef Name, Storage Space) const {
    for (const ArrayTraffic &Each : Arrays)
      if (Each.Name == Name && Each.Space == Space)
        return &Each;
    return nullptr;
  }
};

} // namespace roofline

#endif
