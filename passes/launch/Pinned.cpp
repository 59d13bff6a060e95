#include "passes/KernelModel.h"
#include "passes/launch/Roles.h"

using namespace llvm;

namespace roofline {

/// Whether only the pitches and offsets that the site writes have changed,
/// which say how the data are laid out.
static bool isSameSize(const KernelModel &Kernel, const Roles &Uses,
                       const Launch &Now, const Launch &Pin) {
  return Now.Assumed.empty() && Now.threads() == Pin.threads() &&
         any_of(Kernel.inputs(),
                [&](const KernelInput &Input) {
                  return Uses.mesh().isBound(Input);
                }) &&
         all_of(Kernel.inputs(), [&](const KernelInput &Input) {
           auto Then = Pin.Args.find(Input.Name),
                Own = Now.Args.find(Input.Name);
           return (!Uses.mesh().isBound(Input) &&
                   Uses.of(Input) != Role::Repeats) ||
                  Then == Pin.Args.end() ||
                  (Own != Now.Args.end() && Own->second == Then->second);
         });
}

// The sizes say which problem is solved, so they are pinned: the host's
// variables where the arguments follow from those, and else the arguments. The
// grid, the block, flags and pointers say how it is solved, so they follow the
// new code wherever they can.
Expected<LaunchReport> assessPinned(const KernelModel &Kernel, LaunchPlan Plan,
                                    const Launch &Now, const Launch &Pin,
                                    const Gpu &On) {
  std::set<const SizeExpr *> Pinned;
  visitSizes(Plan, [&](const SizeExpr &Node) {
    if (auto Then = Pin.Variables.find(Node.Name);
        Node.isUnknown() && Then != Pin.Variables.end()) {
      Plan.Host.Pinned.insert(*Then);
      Pinned.insert(&Node);
    }
    return true;
  });
  auto Follows = [&](const std::string &Name) {
    bool Found = false;
    if (auto Tree = Plan.Args.find(Name);
        Tree != Plan.Args.end() && !Plan.Given.Args.contains(Name))
      visitSize(Tree->second, [&](const SizeExpr &Node) {
        return !(Found |= Pinned.contains(&Node));
      });
    return Found;
  };
  Roles Uses(Kernel);
  bool HasSizes = !Pinned.empty(), SizesMoved = false,
       KeepsSize = isSameSize(Kernel, Uses, Now, Pin);
  for (const KernelInput &Input : Kernel.inputs()) {
    auto Then = Pin.Args.find(Input.Name), Own = Now.Args.find(Input.Name);
    if (Then == Pin.Args.end() || Follows(Input.Name))
      continue;
    HasSizes |= isInteger(Input.Type);
    bool IsSize = isInteger(Input.Type) && Uses.of(Input) != Role::None &&
                  !KeepsSize,
         IsAtSite =
             !Plan.Given.Args.contains(Input.Name) || Plan.Given.Pointers;
    if (!IsSize && IsAtSite &&
        (Own != Now.Args.end() ||
         (Input.Type == ScalarType::Pointer && !Plan.Site.File.empty())))
      continue;
    Plan.Given.Args[Input.Name] = Then->second;
    SizesMoved |= isInteger(Input.Type) &&
                  (Own == Now.Args.end() || Own->second != Then->second);
  }
  Plan.Before = {Pin.Grid, Pin.Block};
  for (auto [Threads, Width] : zip(Plan.Before->Threads, Pin.Block))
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
