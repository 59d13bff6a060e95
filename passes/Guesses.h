#ifndef ROOFLINE_PASSES_GUESSES_H
#define ROOFLINE_PASSES_GUESSES_H

// Every figure that the analysis takes where it cannot know. A count that rests
// on one about data or sizes lists an assumption, and is not `exact`. Those
// about the compiler and the caches bear on estimates only.

#include "passes/Analysis.h"

namespace roofline::guess {

template <typename T> struct ByScenario {
  T Typical, Lean, Heavy;

  constexpr T operator[](Scenario Data) const {
    if (Data == Scenario::Typical)
      return Typical;
    return Data == Scenario::Lean ? Lean : Heavy;
  }
};

// Data.

/// How often a condition on data holds. As in compilers' branch heuristics,
/// error codes, exact matches and indices out of bounds are rare.
inline constexpr double EvenOdds = 0.5, RareOdds = 0.05;
/// In the lean scenario, what such conditions guard runs this much less often.
/// In the heavy one it always runs.
inline constexpr double LeanShare = 1.0 / 8;
/// The trips of a loop that data end: about a row of a sparse matrix, and the
/// plausible extremes.
inline constexpr ByScenario<int64_t> Trips{16, 1, 1024};
/// A retry loop round a compare-and-swap seldom runs long.
inline constexpr ByScenario<int64_t> RetryTrips{1, 1, 4};
/// The length of a copy that data decide: one vector access.
inline constexpr int64_t CopyBytes = 16;
/// An odd multiplier above this is that of a hash: strides are round or small.
inline constexpr int64_t LargestOddStride = 1 << 24;
/// A local array above these sizes has nowhere else to go, and gets no warning:
/// one that data fill and walk is a stack or a list, and a huge one fits no
/// shared memory.
inline constexpr int64_t StackArrayBytes = 256, HugeArrayBytes = 8192;

/// A warp's lanes act as this many that decide a condition on data apart, since
/// neighbours often have like data.
inline constexpr double IndependentLanes = 4;
/// For the same reason, this share of the lanes that could pick different
/// elements of a table do; and this many meet at an address in shared memory.
inline constexpr double DifferingData = 0.5, SharedRivals = 3;

// Tiles whose tensor map is not known.

/// The bytes of an element, where no barrier says what it expects.
inline constexpr double TileElementBytes = 2;
/// Up to this far above a power of two, an element's bytes are that power.
inline constexpr double TileSlack = 1.2;
/// The least that the copy engine moves, and all of an SM's shared memory.
inline constexpr double SmallestTileBytes = 16, LargestTileBytes = 228 << 10;

// Warps.

/// Warps that go through an array together drift this many sectors apart.
inline constexpr double DriftSectors = 4;
/// The turns that one lane takes to update shared memory by compare-and-swap.
inline constexpr double SwapLoopTurns = 2;
/// The trips to L2 for which a lock is held: to take it, read, write and give
/// it back.
inline constexpr double LockedRoundTrips = 4;
/// A warp waits for this many loads at once, or for their neighbours in other
/// warps, so a rare miss delays it more often.
inline constexpr double LoadsAwaited = 4;

// Caches.

/// With the most reuse that is plausible, L2 acts as if it were this much
/// larger, and what overflows it is this much less: L1 helps, and fewer blocks
/// may be in flight.
inline constexpr ByScenario<int64_t> CacheGain{1, 1, 2};
/// And the arrays that indices from data point into are this much smaller.
inline constexpr ByScenario<int64_t> TableShrink{1, 1, 8};
/// Traffic less than one part in this many above the footprint is taken to be
/// the footprint: a window in the middle of a grid overstates it for its edges.
inline constexpr int64_t EdgeParts = 8;

// The user's compiler.

/// With no pragma, nvcc 13 unrolls a loop of about this many instructions in
/// all.
inline constexpr int64_t UnrolledSize = 800;
/// A loop of which only an upper limit is known is unrolled up to this length:
/// with no pragma, and with one.
inline constexpr int64_t UnrolledLimit = 8, UnrolledLimitWithPragma = 255;
/// The copies made of an innermost loop that cannot be unrolled fully.
inline constexpr int64_t PartialUnrolling = 4;
/// A loop with more instructions than this gets no such copies, and no pragma
/// unrolls one fully to more than that.
inline constexpr double PartlyUnrolledSize = 100, LongestUnrolledCode = 8192;
/// The instructions that share such a loop's trips among its copies.
inline constexpr double LoopSetUp = 8;
/// What a product of two 64-bit integers takes beyond any other operation on
/// them: three multiplications, of which one is wide.
inline constexpr double WideProduct = 3;
/// The loads that it starts before it uses the first.
inline constexpr double LoadsInFlight = 16;
/// An arm of a branch with no more instructions than this is predicated.
inline constexpr double PredicatedInstructions = 8;
/// The share of a math function's instructions that wait for the one before.
inline constexpr double DependentShare = 0.6;
/// A thread's registers beyond its live values: those that it cannot do
/// without, those that it takes if it may, and the most for loads in flight.
inline constexpr int64_t ReservedRegisters = 4, WorkingRegisters = 8,
                         MostLoadRegisters = 12;
/// A kernel that moves registers between its warps has fitted them to nvcc's
/// code. LLVM's then spills up to this much where nvcc's does not.
inline constexpr int64_t RaisedSpillBytes = 256;
/// A spilled value is stored before its loop, and about once in it.
inline constexpr int64_t StoresPerSpill = 2;
/// A product that only additions use is repeated in each, as an FMA. No more
/// than this many uses are looked at.
inline constexpr unsigned FusedUses = 16;
/// Math behind this many branches, as in the cases of a switch, is not run
/// early.
inline constexpr int SpeculatedDepth = 3;
/// The negations and choices that are looked through to narrow a double.
inline constexpr unsigned NarrowingDepth = 3;
/// The instructions of an integer division, for which there is no unit. By a
/// constant it takes a multiplication and shifts. By anything else it takes a
/// reciprocal, which can leave a loop, and a correction.
inline constexpr double ConstantDivision = 3, WideConstantDivision = 8,
                        UnsignedDivision = 8, SignedOrWideDivision = 12,
                        Reciprocal = 9;

// Sizes that nobody gave.

/// Extents grow by powers of two until an array would span more than this,
/// which leaves it at 64 MB and so past most L2 caches, or until the grid would
/// have more threads than this.
inline constexpr int64_t ArrayBytes = 96 << 20, Threads = 1 << 26;
/// A side below this that other kernels share is doubled, so its arrays may be
/// this large.
inline constexpr int64_t SmallSide = 256, SharedArrayBytes = 16 * ArrayBytes;
/// Dynamic shared memory that follows from a guess is believed up to this.
inline constexpr int64_t MostSharedBytes = 16 << 10;
/// No assumed launch comes near this many threads or elements.
inline constexpr int64_t ImplausibleSize = int64_t{1} << 28;
/// Nor does any of its loops run more often in all: about twice as often as
/// that of a product of matrices with a side of 4096.
inline constexpr double MostIterations = 0x1p37;
/// A loop length, a radius or a divisor is small. The verdict must also hold at
/// the other two.
inline constexpr int64_t Repeats = 8, FewRepeats = 2, ManyRepeats = 250;
/// It must also hold with the extents divided by this, unless that divides the
/// footprint by more than ToyRatio: such a toy shows nothing.
inline constexpr int64_t ExtentShrink = 4, ToyRatio = 32;
/// The blocks along an axis of the grid that no guard bounds: a small batch.
inline constexpr int64_t Batch = 8;
/// A size that is divided by this much or more is counted in tiles, and so is
/// an extent.
inline constexpr uint64_t SmallestTile = 8;
/// The commonest blocks of kernels that use one, two and three thread indices.
inline constexpr Dim3 Block1D{256, 1, 1}, Block2D{16, 16, 1}, Block3D{8, 8, 4};
/// An unknown side of a block at a launch site, by the number of its axes that
/// are not 1; and the sides to try, likeliest first, if that cannot launch.
inline constexpr std::array<int64_t, 4> BlockSideByAxes{256, 256, 16, 8};
inline constexpr std::array<int64_t, 9> OtherBlockSides{8,  4, 256, 128, 64,
                                                        32, 2, 1,   1024};

// Other sizes, in the search for a crossover.

/// Intensities closer than this ratio count as the same.
inline constexpr double NotableRatio = 1.05;
/// Past this footprint, 32-bit indices are likely to have wrapped.
inline constexpr int64_t LargestFootprint = int64_t{16} << 30;
/// If each byte is written this much more often than at the launch's own size,
/// rows have outgrown their pitch.
inline constexpr double OverwriteRatio = 1.5;

} // namespace roofline::guess

#endif
