#include "passes/ir/FirstArrival.h"

#include "passes/KernelModel.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

static const Access *findAccess(const KernelModel &Kernel,
                                function_ref<bool(const Access &)> Wanted) {
  for (const BasicBlock &Block : Kernel.body())
    if (const BlockWork *Work = Kernel.workOf(Block))
      for (const Access &Each : Work->Accesses)
        if (Each.Space != Memory::Shared && Wanted(Each))
          return &Each;
  return nullptr;
}

const Value *firstArrivalFlagOf(const ICmpInst &Test,
                                const KernelModel &Kernel) {
  const auto &Loops = Kernel.flow().loops();
  const auto &Dominators = Kernel.flow().dominators();
  const auto *Seen = dyn_cast<Instruction>(Test.getOperand(0));
  const Instruction *Branch = Test.getParent()->getTerminator();
  if (!Test.isEquality() ||
      !PatternMatch::match(Test.getOperand(1), PatternMatch::m_ZeroInt()) ||
      !Seen || !Seen->mayReadFromMemory() || Loops.empty() ||
      Loops.getLoopFor(Test.getParent()) || Branch->getNumSuccessors() != 2 ||
      Branch->getOperand(0) != &Test)
    return nullptr;
  // The marker of inline assembly's access stands just before it.
  const Access *Read = findAccess(Kernel, [&](const Access &Each) {
    return Each.At == (isa<LoadInst>(Seen) ? Seen : Seen->getPrevNode()) &&
           !Each.IsWrite;
  });
  auto Sets = [&](const Access &Each) {
    return Each.IsWrite &&
           Each.Pointer->stripPointerCasts() ==
               Read->Pointer->stripPointerCasts() &&
           Dominators.dominates(
               BasicBlockEdge(
                   Test.getParent(),
                   Branch->getSuccessor(Test.isTrueWhenEqual() ? 0 : 1)),
               Each.At->getParent());
  };
  auto Locks = [&](const Access &Each) {
    return Each.How == Transfer::AtomicRead &&
           Loops.getLoopFor(Each.At->getParent()) &&
           isPotentiallyReachable(Each.At, Seen);
  };
  return Read && findAccess(Kernel, Sets) && findAccess(Kernel, Locks)
             ? Read->Pointer
             : nullptr;
}

} // namespace roofline
