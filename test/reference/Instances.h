// The dynamic instance of an instruction is its call stack and the iteration of
// every loop in that. It is named by a
// hash of the calls and loop headers passed on the way, so that threads that
// run one after another agree on it without a table.
#ifndef ROOFLINE_TEST_REFERENCE_INSTANCES_H
#define ROOFLINE_TEST_REFERENCE_INSTANCES_H

#include "Program.h"

#include "llvm/Analysis/LoopInfo.h"

namespace roofline::reference {

class Emitter;

/// SplitMix64's output function. Two of a warp's n requests collide with a
/// chance of about n * n / 2^65.
inline uint64_t deriveInstance(uint64_t From, uint64_t Step) {
  uint64_t Mixed = From + (Step + 1) * 0x9e3779b97f4a7c15u;
  Mixed = (Mixed ^ Mixed >> 30) * 0xbf58476d1ce4e5b9u;
  Mixed = (Mixed ^ Mixed >> 27) * 0x94d049bb133111ebu;
  return Mixed ^ Mixed >> 31;
}

/// Keeps a register with the current instance of each loop of a function.
class LoopInstances {
public:
  /// The caller leaves the instance of its call in OfCall.
  LoopInstances(Emitter &Out, llvm::Function &F, Register OfCall);

  Register in(const llvm::BasicBlock *Block) const {
    return Holders.at(Loops.getLoopFor(Block));
  }
  /// Emits the start of an iteration, if the edge leads to a loop's header.
  void takeEdge(const llvm::BasicBlock *From, const llvm::BasicBlock *To);

private:
  Emitter &Out;
  llvm::LoopInfo Loops;
  /// Null stands for the code outside all loops.
  llvm::DenseMap<const llvm::Loop *, Register> Holders;
};

} // namespace roofline::reference

#endif
