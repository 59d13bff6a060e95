#ifndef ROOFLINE_PASSES_SYMBOLIC_EXECUTION_H
#define ROOFLINE_PASSES_SYMBOLIC_EXECUTION_H

// Symbolic execution runs a kernel once for all its threads. A value is a
// piecewise-affine function of the thread's indices and the loop counters. For
//
//   int i = blockIdx.x * 256 + threadIdx.x;
//   if (i < 1000)
//     for (int k = 0; k < 8; k++) y[i] += x[8 * i + k];
//
// the result says that the loop's body runs in the domain
//
//   threadIdx.x + 256*blockIdx.x in 0..999, with the counter i8 in 0..7
//
// and there reads x at 32*threadIdx.x + 8192*blockIdx.x + 4*i8. Nothing is
// counted yet. What is not affine becomes an Unknown (Variable.h), and every
// value and domain carries the assumptions that it rests on.

#include "passes/KernelModel.h"
#include "passes/symbolic/Piecewise.h"

namespace roofline {

/// The threads and loop iterations in which something happens.
struct IterationDomain {
  Region Points;
  /// The counters of the loops round it, outermost first.
  llvm::SmallVector<Var, 4> Counters;
};

struct BlockRun {
  const llvm::BasicBlock *Block;
  const BlockWork *Work;
  size_t DomainIndex;
  /// Its accesses in Execution::Accesses, from the first to just past the last.
  size_t FirstAccess = 0, EndAccess = 0;
  /// Set if the work is one instruction's, once for each point of the domain.
  const llvm::Instruction *Repeats = nullptr;
  /// Beside what its domain rests on.
  AssumptionSet FlopsRestOn = {};
};

/// An access, or the part of it that has one size and goes to one memory.
struct SymbolicAccess {
  const BlockWork *Work;
  const Access *Op;
  size_t DomainIndex;
  Memory Space;
  Integer Bytes;
  /// At the points of the domain. For global memory, and for shared memory if
  /// lanes are followed.
  Piecewise Address;
  /// What the address rests on, apart from where the access runs.
  AssumptionSet AddressRestsOn;
  /// The offsets of the tensor that a tile is part of, if they are known.
  std::optional<Range> Tensor;
};

/// The bytes that a barrier is told to expect, at each point of a domain.
struct Announcement {
  size_t DomainIndex;
  Integer Bytes;
};

/// A copy with a tensor map that does not say where the tile lies.
struct OpenTile {
  const llvm::Instruction *At;
  size_t DomainIndex;
  Affine Map;
  llvm::SmallVector<Piecewise, 2> Coordinates;
  Integer Receivers;
  /// Of the box, if the map gives that much.
  std::optional<Integer> Bytes;
};

/// What is taken for such a copy: tiles lie side by side.
struct TileGrid {
  Integer Bytes;
  /// For each coordinate, what takes it to the next tile (0 if it never moves),
  /// and the tiles along it.
  llvm::SmallVector<std::pair<Integer, Integer>, 2> Axes;
};

/// Lanes that store or prefetch one tile together do it once.
enum class TileIssue : uint8_t { ByLane, ByWarp, Unclear };

/// What one execution finds out about tiles for the next; see TileGuesses.h.
struct TileGuesses {
  std::map<const llvm::Instruction *, TileGrid> Grids;
  /// The trips that all blocks together make of each loop over tiles from data.
  std::optional<Integer> Trips;
  /// For single threads, which cannot tell.
  std::map<const llvm::Instruction *, TileIssue> Issues;
};

/// How lanes can compute a value that is not affine.
struct LaneOperation {
  const llvm::Instruction *Operation;
  Piecewise Left, Right;
};

/// What a launch does, as sets of points that are yet to be counted.
struct Execution {
  Execution(const KernelModel &Kernel, Scenario Data)
      : Kernel(Kernel), Data(Data) {}

  const KernelModel &Kernel;
  Scenario Data;
  Space Vars;
  AssumptionTable Assumptions;
  /// The index variables of thread and block in x, y and z. They are absent if
  /// single threads were followed.
  llvm::SmallVector<Var, 6> Indices;
  /// The Address variable of each object (at offset -1), and of each pointer
  /// that is stored in one (at its offset).
  std::map<std::pair<const llvm::Value *, int64_t>, Var> Addresses;
  /// Whether all threads are executed, at sizes of which some are guesses.
  bool HasGuessedSizes = false;
  /// Whether a sample of the program's own data will correct the counts.
  bool HasSampledData = false;
  /// Set by executeForSizing.
  bool IgnoresWrap = false;
  /// Set by executeWithLanes.
  bool FollowsLanes = false;
  /// The domain of every block, if lanes are followed or there is a sample.
  std::vector<std::pair<const llvm::BasicBlock *, size_t>> Blocks;
  /// The largest constant product that rests on an assumption. It shows when
  /// assumed sizes are out of reason.
  Integer LargestProduct;
  std::vector<IterationDomain> Domains;
  std::vector<BlockRun> Runs;
  std::vector<SymbolicAccess> Accesses;

  TileGuesses Tiles;
  std::vector<OpenTile> OpenTiles;
  std::vector<Announcement> Announced;
  /// The counters of the loops that fetch their tiles' places from memory.
  llvm::SmallVector<Var, 2> TileLoops;

  /// The values that are worked out through unrolled iterations.
  const Slice &followed() const {
    return FollowsLanes ? Kernel.sharedSlice() : Kernel.slice();
  }
  /// False for parameters, and for local variables that stay in registers.
  bool isInMemory(const SymbolicAccess &T) const {
    return T.Space == Memory::Local ? Kernel.isSpilled(*T.Op)
                                    : T.Space != Memory::Parameter;
  }
  /// The variables whose values make up the points of \p O.
  llvm::SmallVector<Var> spanned(const IterationDomain &O) const {
    return llvm::to_vector(llvm::concat<const Var>(Indices, O.Counters));
  }
  const TargetSizes &sizes() const { return Kernel.sizes(); }
  Var blockIndex(unsigned Axis) const {
    assert(!Indices.empty() && "single threads have no index variables");
    return Indices[3 + Axis];
  }

  /// "reads 4 bytes of global memory at 256*&x + 4*threadIdx.x (line 7)".
  void printAccess(llvm::raw_ostream &OS, const SymbolicAccess &T) const;
  /// The variables, the domains, and the blocks and accesses in them.
  void print(llvm::raw_ostream &OS) const;
  void dump() const;
};

/// Executes all threads of a launch at once. If there is a \p Log, the solution
/// of each loop is printed to it.
Execution executeLaunch(const KernelModel &Kernel, const Launch &Call,
                        Scenario Data, Budget &Steps,
                        llvm::raw_ostream *Log = nullptr);

/// Likewise, with what it takes to work out each lane's address in a warp.
Execution executeWithLanes(const KernelModel &Kernel, const Launch &Call,
                           Scenario Data, Budget &Steps);

/// A quick execution for choosing sizes, in which indices never wrap.
Execution executeForSizing(const KernelModel &Kernel, const Launch &Call,
                           Budget *Allowance = nullptr);

/// Adds one thread, by its number in the launch, to \p Into.
void executeThread(const Launch &Call, Integer Number, Budget &Steps,
                   Execution &Into);

} // namespace roofline

#endif
