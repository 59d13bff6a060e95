#include "passes/KernelModel.h"

using namespace llvm;

namespace roofline {

// The arguments say which problem is solved, so they are pinned. The grid and
// the block say how it is solved, so they follow the new code wherever they
// can.
Expected<LaunchReport> assessPinned(const KernelModel &Kernel, LaunchPlan Plan,
                                    const Launch &Now, const Launch &Pin,
                                    const Gpu &On) {
  bool HasSizes = false, SizesMoved = false;
  for (const KernelInput &Input : Kernel.inputs()) {
    auto Then = Pin.Args.find(Input.Name), Own = Now.Args.find(Input.Name);
    if (Then == Pin.Args.end())
      continue;
    Plan.Given.Args[Input.Name] = Then->second;
    if (isInteger(Input.Type)) {
      HasSizes = true;
      SizesMoved |= Own == Now.Args.end() || Own->second != Then->second;
    }
  }
  Plan.FreeThreads = Pin.Grid;
  for (auto [Threads, Width] : zip(*Plan.FreeThreads, Pin.Block))
    Threads *= Width;
  // A grid that the user wrote is for the user's sizes. A kernel with no
  // size arguments takes its problem size from the grid, which is then pinned.
  if (SizesMoved ? Plan.Given.Grid.has_value()
                 : !HasSizes && Now.Block == Pin.Block &&
                       Now.blocks() != Pin.blocks() &&
                       !Now.Assumed.contains(GridKey)) {
    Plan.Given.Grid = Pin.Grid;
    Plan.Given.Block = Pin.Block;
  }
  return assess(Kernel, Plan, On);
}

} // namespace roofline
