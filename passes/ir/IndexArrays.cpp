#include "passes/ir/IndexArrays.h"

#include "passes/Budgets.h"
#include "passes/ir/PassRunner.h"
#include "passes/ir/Slice.h"
#include "passes/ir/Work.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

static SmallPtrSet<const Value *, 4> indexArraysOf(const Function &Kernel) {
  Slice Decisive;
  for (const Instruction &I : instructions(Kernel)) {
    if (const auto *Branch = dyn_cast<BranchInst>(&I);
        Branch && Branch->isConditional())
      Decisive.include(*Branch->getCondition());
    if (isa<LoadInst, StoreInst, AtomicRMWInst, CallBase>(I))
      for (const Value *Operand : I.operand_values())
        if (Operand->getType()->isPointerTy() &&
            is_contained({Memory::Global, Memory::Generic},
                         Target::of(I).memoryOf(*Operand)))
          Decisive.include(*Operand);
  }
  SmallPtrSet<const Value *, 4> Arrays;
  for (const Instruction &I : instructions(Kernel))
    if (isa<LoadInst>(I) && I.getType()->isIntOrPtrTy() && Decisive.contains(I))
      if (const Value *Object = getUnderlyingObject(I.getOperand(0), 0);
          isa<AllocaInst>(Object))
        Arrays.insert(Object);
  return Arrays;
}

bool unrollOverIndexArrays(Function &Kernel,
                           FunctionAnalysisManager &Analyses) {
  SmallPtrSet<const Value *, 4> Arrays = indexArraysOf(Kernel);
  if (Arrays.empty())
    return false;
  Slice Subscripts;
  for (const Instruction &I : instructions(Kernel))
    if (isa<GetElementPtrInst>(I) &&
        Arrays.contains(getUnderlyingObject(&I, 0)))
      Subscripts.include(I);

  auto &Loops = Analyses.getResult<LoopAnalysis>(Kernel);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(Kernel);
  SmallVector<std::pair<Loop *, unsigned>> Chosen;
  unsigned Size = Kernel.getInstructionCount();
  SmallVector<Loop *, 4> OutermostFirst = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(OutermostFirst)) {
    if (none_of(L->getHeader()->phis(),
                [&](PHINode &Phi) { return Subscripts.contains(Phi); }) ||
        any_of(Chosen, [&](auto Inner) { return L->contains(Inner.first); }))
      continue;
    unsigned Trips = Evolution.getSmallConstantTripCount(L), Body = 0;
    for (const BasicBlock *Block : L->blocks())
      Body += Block->size();
    if (Trips == 0 || Trips > budget::IndexArrayTrips ||
        Size + (Trips - 1) * Body > budget::FunctionInstructions)
      continue;
    Size += (Trips - 1) * Body;
    Chosen.emplace_back(L, Trips);
  }

  bool Changed = false;
  for (auto [L, Trips] : Chosen)
    Changed |= unrollFully(*L, Trips, Analyses);
  return Changed;
}

} // namespace roofline
