#include "Instances.h"
#include "Emitter.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace roofline::reference {

LoopInstances::LoopInstances(Emitter &Out, Function &F, Register OfCall)
    : Out(Out), Loops(DominatorTree(F)) {
  Holders[nullptr] = OfCall;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    Holders[Each] = Out.Registers.temporary();
}

void LoopInstances::takeEdge(const BasicBlock *From, const BasicBlock *To) {
  if (!Loops.isLoopHeader(To))
    return;
  const Loop *Entered = Loops.getLoopFor(To);
  const Loop *Source =
      Entered->contains(From) ? Entered : Entered->getParentLoop();
  // Lanes that reach the header by different edges must meet, so the step names
  // the loop and not the edge. It is negative to differ from any call's.
  Out.emit({.Code = Opcode::DeriveInstance,
            .Result = Holders.at(Entered),
            .A = Holders.at(Source),
            .Immediate = -int64_t(Holders.at(Entered))});
}

} // namespace roofline::reference
