#ifndef ROOFLINE_PASSES_IR_MARKERS_H
#define ROOFLINE_PASSES_IR_MARKERS_H

#include "model/TensorMap.h"
#include "passes/ir/Work.h"

#include "llvm/IR/IRBuilder.h"

namespace roofline {

/// A copy of one box of a tensor map, between global and shared memory.
struct TileCopy {
  enum Kind : uint8_t { Load, Prefetch, Store, Reduce, Sum };
  Kind Does = Load;
  llvm::Value *Map = nullptr;
  /// The blocks in whose shared memory a load lands.
  llvm::Value *Receivers = nullptr;
  /// Of the box's first element, innermost first.
  llvm::SmallVector<llvm::Value *, 5> Coordinates;
  /// False if the map alone does not say which elements it moves.
  bool IsPlainBox = true;
  /// If the kernel made the map: its data, type, box, steps, extents and
  /// strides.
  llvm::SmallVector<llvm::Value *, 0> Fields;

  bool writesTensor() const { return Does >= Store; }
};

/// Spells out the work of inline assembly and a target's intrinsics as calls
/// that classify() reads, so that the rest of the analysis sees one kind of IR.
class MarkerBuilder : public llvm::IRBuilder<> {
public:
  explicit MarkerBuilder(llvm::Instruction *Before)
      : IRBuilder(Before), Arch(Target::of(*Before)) {}

  void flops(Precision Of, int64_t Flops, int64_t MachineFlops,
             bool AccumulatesInFp16 = false);
  /// Products on the tensor cores, of \p MachineFlops that may be no constant.
  void products(Precision Of, llvm::Value *MachineFlops, bool IsSparse);
  void unmaskedProduct(Precision Of, int64_t Flops);
  /// The instructions of a math function; see BlockWork.
  void instructions(int64_t Arithmetic, int64_t Overhead, int64_t Special);
  /// One call of a function in the table of math costs.
  void math(llvm::StringRef Name, bool IsDouble, bool Fast);
  /// \p Address is a pointer or an integer; null if it is not known.
  void access(Memory Space, llvm::Value *Address, llvm::Value *Bytes,
              bool IsWrite, Transfer How = Transfer::Whole);
  void access(Memory Space, llvm::Value *Address, uint64_t Bytes, bool IsWrite,
              Transfer How = Transfer::Whole) {
    access(Space, Address, getInt64(Bytes), IsWrite, How);
  }
  /// \p InShared is the box's place there; null if it is not known.
  void tile(const TileCopy &Copy, llvm::Value *InShared);
  void announce(llvm::Value *Bytes);
  /// Whether a barrier's phase is over, which a wait goes on testing.
  llvm::Value *barrierTest();
  void caveat(Assumption::Kind Why, const llvm::Twine &Message,
              MetricSet Affects);
  /// A value that depends on data, and through them on \p Inputs.
  llvm::Value *data(llvm::Type *Of, llvm::ArrayRef<llvm::Value *> Inputs);

  llvm::Value *specialRegister(SpecialRegister Register);

  const Target &target() const { return Arch; }

private:
  llvm::Value *pointerTo(Memory Space, llvm::Value *Address);
  llvm::CallInst *mark(const llvm::Twine &Name, llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Operands);

  const Target &Arch;
};

/// A use of \p Integer that the optimiser must keep. It yields the same value,
/// which only symbolic execution knows.
llvm::CallInst *annotate(llvm::Value *Integer, llvm::Instruction *Before);

/// Adds a marker's work to \p Into. False if \p Call is not a marker.
bool readMarker(const llvm::CallBase &Call, BlockWork &Into);
bool isMarker(const llvm::Value &V);
bool isDataMarker(const llvm::Value &V);
bool isBarrierTest(const llvm::Value &V);
/// Nothing unless \p I is the marker of one.
std::optional<TileCopy> tileCopyAt(const llvm::Instruction &I);

/// Says that markers stand for all the work of \p Call.
void setLowered(llvm::CallBase &Call);
bool isLowered(const llvm::CallBase &Call);

} // namespace roofline

#endif
