#include "passes/KernelModel.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

/// Where each parameter starts in the buffer that the driver packs them into.
static SmallVector<uint64_t> packedOffsets(const Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  SmallVector<uint64_t> Offsets;
  uint64_t End = 0;
  for (const Argument &Each : Kernel.args()) {
    Type *T = Each.hasByValAttr() ? Each.getParamByValType() : Each.getType();
    MaybeAlign Declared =
        Each.hasByValAttr() ? Each.getParamAlign() : std::nullopt;
    Offsets.push_back(
        alignTo(End, Declared.value_or(Layout.getABITypeAlign(T))));
    End = Offsets.back() + Layout.getTypeAllocSize(T);
  }
  return Offsets;
}

std::vector<Parameter> parametersOf(const KernelModel &Kernel) {
  // A load that is not of one whole member may be of any.
  SmallPtrSet<const void *, 16> Deciding;
  for (const Instruction &I : instructions(Kernel.body()))
    if (const auto *Load = dyn_cast<LoadInst>(&I);
        Load && Kernel.sharedSlice().contains(I)) {
      if (const KernelInput *Whole = Kernel.inputOf(I))
        Deciding.insert(Whole);
      else
        Deciding.insert(getUnderlyingObject(Load->getPointerOperand(), 0));
    }

  SmallVector<uint64_t> Packed = packedOffsets(Kernel.body());
  std::vector<Parameter> All;
  for (const KernelInput &Input : Kernel.inputs()) {
    const auto *Holder = dyn_cast<Argument>(Input.Holder);
    if (!Holder || Input.Bytes > sizeof(uint64_t))
      continue;

    All.push_back(
        {Input.Name, Input.Type, Input.Bytes, Holder->getArgNo(),
         static_cast<int64_t>(Input.Offset),
         static_cast<int64_t>(Packed[Holder->getArgNo()] + Input.Offset),
         Holder->hasByValAttr()
             ? Deciding.contains(&Input) || Deciding.contains(Holder)
             : Kernel.sharedSlice().contains(*Holder)});
  }
  return All;
}

} // namespace roofline
