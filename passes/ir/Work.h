#ifndef ROOFLINE_PASSES_IR_WORK_H
#define ROOFLINE_PASSES_IR_WORK_H

#include "model/Counts.h"
#include "passes/target/Target.h"

#include "llvm/ADT/SmallVector.h"

#include <bitset>

namespace llvm {
class BasicBlock;
class Instruction;
class Use;
class Value;
} // namespace llvm

namespace roofline {

using MetricSet = std::bitset<MetricNames.size()>;
inline constexpr MetricSet AllMetrics{~0ULL};

/// How a warp carries out an access.
enum class Transfer : uint8_t {
  /// Compilers may split it by its alignment, and join it with its neighbours.
  Plain,
  /// One instruction, as written.
  Whole,
  /// The read of an atomic, whose write stands for the whole request.
  AtomicRead,
  /// A matrix load or store in which the first lanes each name one row, as
  /// wide as the target's widest access.
  MatrixRows,
  /// Each lane's share of a tile of 16-bit operands, which meets the banks as
  /// MatrixRows do.
  OperandTile,
  /// Each lane's share of another tile, which is taken to move efficiently.
  Opaque,
  // The rest take one instruction, whatever their size, and pass no register.
  /// One side of a copy by the copy engine, which goes round L1.
  Bulk,
  /// A read that ends in L2: a prefetch, or that of a bulk reduction.
  InL2,
  /// The tensor cores' read of their operands in shared memory.
  Operands
};

inline bool isAsynchronous(Transfer How) { return How >= Transfer::Bulk; }

struct Access {
  const llvm::Instruction *At;
  const llvm::Value *Pointer;
  /// In bytes.
  const llvm::Value *Length;
  bool IsWrite;
  Memory Space;
  Transfer How = Transfer::Whole;
  uint64_t Alignment = 1;
};

/// An assumption that applies whenever an instruction runs.
struct Caveat {
  const llvm::Instruction *At;
  Assumption::Kind Why;
  std::string Message;
  MetricSet Affects;
};

/// Work whose amount only the launch decides.
struct Repetition {
  const llvm::Instruction *At;
  const llvm::Value *Times;
  const struct BlockWork *Each;
};

/// A lane's share of a product that its whole warp does, whichever lanes are
/// active.
struct UnmaskedProduct {
  const llvm::Instruction *At;
  Precision Of;
  int64_t Flops;
};

/// What one thread does in one pass through a basic block.
struct BlockWork {
  ByPrecision<int64_t> Flops{};
  /// As in Counts. They are for this many passes, since the copies of an
  /// unrolled block can differ.
  ByPrecision<int64_t> MachineFlops{}, Fp16Accumulated{}, Unfused{};
  int64_t Passes = 1;
  /// The instructions inside math functions: those that are FLOPs, the others,
  /// and the special functions among the others.
  int64_t MathArithmetic = 0, MathOverhead = 0, SpecialFunctions = 0;
  llvm::SmallVector<Access, 0> Accesses;
  llvm::SmallVector<Caveat, 0> Caveats;
  llvm::SmallVector<Repetition, 0> Repetitions;
  /// Their FLOPs are among those above.
  llvm::SmallVector<UnmaskedProduct, 0> Unmasked;
  /// The bytes that barriers are told to expect from bulk copies.
  llvm::SmallVector<const llvm::Use *, 0> Announced;

  bool hasFlops() const {
    return Flops != ByPrecision<int64_t>{} ||
           MachineFlops != ByPrecision<int64_t>{};
  }
  bool empty() const {
    return !hasFlops() && Accesses.empty() && Caveats.empty() &&
           Repetitions.empty() && Announced.empty();
  }
};

/// One machine FLOP. On sparse operands it does two as written.
const BlockWork &unitOfWork(Precision Of, bool IsSparse = false);

/// Whether a multiplication becomes part of each addition that uses it.
bool isFused(const llvm::Instruction &I);

/// Applies the counting rules to a block of normalised IR.
BlockWork classify(const llvm::BasicBlock &Block);
BlockWork classify(const llvm::Instruction &I);

} // namespace roofline

#endif
