// What a Planner takes for the sizes that nobody gave.

#include "passes/launch/Planner.h"

using namespace llvm;

namespace roofline {

using Nodes = SmallPtrSet<const SizeExpr *, 8>;

static Nodes unknownsIn(const Size &Root, const SizeBindings &Given) {
  Nodes Found;
  visitSize(Root, [&](const SizeExpr &Node) {
    if (Node.isUnknown() && !Given.contains(&Node))
      Found.insert(&Node);
    return !Given.contains(&Node);
  });
  return Found;
}

/// The unknowns that are taken off another size, as lo is in hi - lo + 1.
static Nodes originsIn(const Size &Root, const SizeBindings &Given) {
  Nodes Found;
  visitSize(Root, [&](const SizeExpr &Node) {
    if (Node.Op != SizeExpr::Subtract || Given.contains(&Node))
      return !Given.contains(&Node);
    Nodes Taken = unknownsIn(Node.Operands[1], Given);
    if (Taken.empty())
      return true;
    Nodes From = unknownsIn(Node.Operands[0], Given);
    // A number may be no bound: 0 - n is a negation.
    if (From.empty() && constantValue(Node.Operands[0]))
      return true;
    for (const SizeExpr *Each : Taken)
      if (!From.contains(Each))
        Found.insert(Each);
    return true;
  });
  return Found;
}

/// The unknown that \p Root is, if it is no more than that.
static const SizeExpr *bareUnknown(const Size &Root) {
  const SizeExpr *Node = Root.get();
  while (Node->Operands.size() == 1)
    Node = Node->Operands[0].get();
  return Node->isUnknown() ? Node : nullptr;
}

/// Whether it is a choice that looks at a variable which starts below zero.
static bool replacesPlaceholder(const SizeExpr &Node) {
  bool Found = false;
  if (Node.Op == SizeExpr::Choose)
    visitSize(Node.Operands[0], [&](const SizeExpr &Each) {
      Found |= Each.isUnknown() && Each.Value && toDouble(*Each.Value) < 0;
      return true;
    });
  return Found;
}

void Planner::claim(const Size &Root, Role As, unsigned Degree) {
  Nodes Origins = As == Role::BlockSize ? Nodes() : originsIn(Root, Given);
  if (As == Role::Extent && !Origins.empty())
    Ranges.push_back(Root);
  Subtracted.insert(Origins.begin(), Origins.end());
  if (const SizeExpr *Bare = bareUnknown(Root); Bare && As == Role::Extent)
    Degrees[Bare] = std::max(Degrees.lookup(Bare), Degree);
  visitSize(Root, [&](const SizeExpr &Node) {
    if (Given.contains(&Node))
      return false;
    if (Node.isUnknown())
      Unknowns[&Node] = stronger(Unknowns[&Node],
                                 Origins.contains(&Node) ? Role::Origin : As);
    return true;
  });
  // What divides or shifts a size is small, whatever the size is. But in
  // n < 0 ? all / m : n, one side stands in for another.
  visitSize(Root, [&](const SizeExpr &Node) {
    if (Given.contains(&Node) || replacesPlaceholder(Node))
      return false;
    if ((As == Role::Extent || isPartition(As)) &&
        is_contained({SizeExpr::Divide, SizeExpr::ShiftLeft,
                      SizeExpr::ShiftRight, SizeExpr::Power},
                     Node.Op))
      visitSize(Node.Operands[1], [&](const SizeExpr &Small) {
        if (Small.isUnknown() && !Given.contains(&Small))
          Unknowns[&Small] = stronger(Unknowns[&Small], Role::Divisor);
        return Small.Op != SizeExpr::Log2;
      });
    return true;
  });
}

/// An unknown that only the grid has is tied to nothing, and the kernel's
/// guards say more about the grid than a guess at it would.
void Planner::claimGrid() {
  for (const Size &Axis : *Plan.Grid) {
    Nodes Origins = originsIn(Axis, Given);
    Subtracted.insert(Origins.begin(), Origins.end());
    visitSize(Axis, [&](const SizeExpr &Node) {
      if (Node.isUnknown() && !Given.contains(&Node) &&
          (Unknowns.contains(&Node) || defaultOf(Node, Role::Extent)))
        Unknowns[&Node] =
            stronger(Unknowns[&Node],
                     Origins.contains(&Node) ? Role::Origin : Role::Extent);
      return !Given.contains(&Node);
    });
  }
}

void Planner::claimBlock() {
  constexpr int64_t Large = 1 << 20;
  for (auto [Index, Axis] : enumerate(*Plan.Block))
    if (const SizeExpr *Bare = bareUnknown(Axis);
        Bare && !Bare->Value && !Given.contains(Bare) &&
        !Unknowns.contains(Bare) && Uses.likelyBlock()[Index] == 1)
      Axis = untiedSize();
  BlockSide = guess::BlockSideByAxes[count_if(
      enumerate(*Plan.Block), [&](const auto &Axis) {
        std::optional<SizeValue> Fixed = evaluate(Axis.value(), Given);
        return Fixed ? toDouble(Fixed->Value) > 1
                     : Uses.likelyBlock()[Axis.index()] > 1;
      })];
  for (const Size &Axis : *Plan.Block) {
    // min(n, 1024) leaves n free to be large.
    std::optional<SizeValue> AtLarge =
        evaluate(Axis, bind({Large, Large, false}));
    if (!AtLarge || toDouble(AtLarge->Value) > MaxBlockThreads)
      claim(Axis, Role::BlockSize);
  }
  SizeBindings Defaults = bind({});
  BlockIsPlaceholder = all_of(*Plan.Block, [&](const Size &Axis) {
    std::optional<SizeValue> Found = evaluate(Axis, Defaults);
    return Found && toDouble(Found->Value) == 1;
  });
  chooseBlockSide();
}

/// Takes the multipliers and shifts that nobody knows out of the plan.
std::vector<FastDivisor> Planner::takeOpenDivisors() {
  auto IsOpen = [&](const KernelInput *Input) {
    auto Tree = Plan.Args.find(Input->Name);
    return Tree == Plan.Args.end() || !evaluate(Tree->second, Given);
  };
  std::vector<FastDivisor> Open = findFastDivisors(Kernel);
  erase_if(Open, [&](const FastDivisor &Each) {
    return !IsOpen(Each.Multiplier) || !IsOpen(Each.Shift);
  });
  for (const FastDivisor &Each : Open) {
    Plan.Args.erase(Each.Multiplier->Name);
    Plan.Args.erase(Each.Shift->Name);
  }
  return Open;
}

void Planner::tieToDivisor(const FastDivisor &Open) {
  Size By = Open.Divisor
                ? Plan.Args.try_emplace(Open.Divisor->Name, unknownSize())
                      .first->second
                : unknownSize();
  // One that only divides is a ratio, such as that of two numbers of heads.
  if (!Open.Divisor || Uses.of(*Open.Divisor) == Role::None)
    for (const SizeExpr *Each : unknownsIn(By, Given))
      Unknowns.insert({Each, Role::Divisor});
  Plan.Args[Open.Multiplier->Name] = FastDivisor::multiplierFor(By);
  Plan.Args[Open.Shift->Name] = FastDivisor::shiftFor(By);
}

void Planner::assignRoles(Role Offsets) {
  std::vector<FastDivisor> Open = takeOpenDivisors();
  for (const KernelInput &Input : Kernel.inputs()) {
    Role As = Uses.of(Input) == Role::Distance ? Offsets : Uses.of(Input);
    if (As != Role::None && none_of(Open, [&](const FastDivisor &Each) {
          return &Input == Each.Multiplier || &Input == Each.Shift;
        }))
      claim(Plan.Args.try_emplace(Input.Name, unknownSize()).first->second,
            Input.Bytes == 1 && As != Role::Start ? Role::Repeats : As,
            Uses.mesh().degreeOf(Input));
  }
  // One that is a factor of another size is a side.
  for (const Size &Tree : make_second_range(Plan.Args))
    if (!bareUnknown(Tree))
      for (const SizeExpr *Factor : unknownsIn(Tree, Given))
        if (Degrees.lookup(Factor) == 0)
          Degrees.erase(Factor);
  if (Plan.Grid)
    claimGrid();
  for (auto &[Node, As] : Unknowns)
    if (As == Role::Extent && Subtracted.contains(Node))
      As = Role::Margin;
  if (Plan.Block)
    claimBlock();
  for (const FastDivisor &Each : Open)
    tieToDivisor(Each);
}

/// The usual side may suit neither the other axes nor the site's arithmetic, as
/// in dim3(32, threads / 32).
void Planner::chooseBlockSide() {
  int64_t Usual = BlockSide;
  if (Plan.Before) {
    const Dim3 &Wanted = Plan.Before->Block;
    for (int64_t Side :
         {Wanted[0], Wanted[1], Wanted[0] * Wanted[1] * Wanted[2]}) {
      BlockSide = Side;
      if (Launch Trial; setBlock(bind({}), Trial) && Trial.Block == Wanted)
        return;
    }
  }
  SmallVector<int64_t> Sides{Usual};
  append_range(Sides, guess::OtherBlockSides);
  for (int64_t Side : Sides) {
    BlockSide = Side;
    if (Launch Trial; setBlock(bind({}), Trial))
      return;
  }
  BlockSide = Usual;
}

/// What the program starts it with, or else what the file's kernels agree on.
std::optional<Scalar> Planner::defaultOf(const SizeExpr &Node, Role As) const {
  double Least =
      As == Role::Extent || (As == Role::BlockSize && BlockIsPlaceholder) ? 2
                                                                          : 1;
  if (Node.Value && toDouble(*Node.Value) >= Least)
    return Node.Value;
  auto Agreed = Plan.Host.Agreed.empty() || As == Role::BlockSize
                    ? Plan.Host.Agreed.end()
                    : Plan.Host.Agreed.find(Node.identity());
  if (Agreed == Plan.Host.Agreed.end() ||
      (Agreed->second == 0 && As == Role::Extent))
    return std::nullopt;
  return Integer(Agreed->second);
}

SizeBindings Planner::bind(const Sizing &With) const {
  SizeBindings Values = Given;
  for (auto [Node, As] : Unknowns) {
    Integer Guess = With.Scale;
    if (As == Role::Start || As == Role::Origin || As == Role::Step) {
      Guess = As == Role::Step ? 1 : 0;
    } else if (As == Role::Repeats) {
      Guess = With.Repeats;
    } else if (As == Role::Divisor || As == Role::Margin) {
      Guess = guess::Repeats;
    } else if (As == Role::BlockSize) {
      Guess = BlockSide;
    } else if (auto Degree = Degrees.find(Node); Degree != Degrees.end()) {
      Guess = 1;
      for (unsigned Side = 0; Side < Degree->second; ++Side)
        Guess *= With.Scale;
    }
    std::optional<Scalar> Default = With.UsesDefaults || isPartition(As)
                                        ? defaultOf(*Node, As)
                                        : std::nullopt;
    Values[Node] = {Default.value_or(Guess), true};
  }
  liftOrigins(With, Values);
  fitRanges(With, Values);
  return Values;
}

/// Raises a lower bound from 0 where the margin before it would wrap an
/// unsigned argument.
void Planner::liftOrigins(const Sizing &With, SizeBindings &Values) const {
  for (const Size &Tree : make_second_range(Plan.Args)) {
    std::optional<SizeValue> Found = Tree->Signed || Tree->Width == 0
                                         ? std::nullopt
                                         : evaluate(Tree, Values);
    Integer Below =
        Found ? toInteger(Found->Value).value_or(0).wrapped(Tree->Width, true)
              : Integer(0);
    if (Below >= 0)
      continue;
    Nodes Margins = originsIn(Tree, Given);
    for (const SizeExpr *Node : unknownsIn(Tree, Given))
      if (Unknowns.lookup(Node) == Role::Origin && !Margins.contains(Node) &&
          !(With.UsesDefaults && defaultOf(*Node, Role::Origin)))
        Values[Node].Value =
            Integer(toInteger(Values[Node].Value).value_or(0) - Below);
  }
}

/// Lowers an upper bound so that its range, with any margins, is no longer than
/// the pitch of its arrays.
void Planner::fitRanges(const Sizing &With, SizeBindings &Values) const {
  for (const Size &Range : Ranges) {
    SmallVector<const SizeExpr *> Bounds;
    copy_if(unknownsIn(Range, Given), std::back_inserter(Bounds),
            [&](const SizeExpr *Node) {
              return Unknowns.lookup(Node) == Role::Extent;
            });
    std::optional<SizeValue> Length = evaluate(Range, Values);
    if (Bounds.size() != 1 || !Length ||
        (With.UsesDefaults && defaultOf(*Bounds[0], Role::Extent)))
      continue;
    Scalar &Bound = Values[Bounds[0]].Value;
    if (Integer Excess = toInteger(Length->Value).value_or(0) - With.Scale;
        Excess > 0 && Excess * 2 < With.Scale)
      Bound = Integer(toInteger(Bound).value_or(0) - Excess);
  }
}

std::map<std::string, HostGuess> Planner::guesses() const {
  std::map<std::string, HostGuess> All;
  // A size that only the grid has, in tiles, is one more side of the problem.
  // Left untied, it would fill the arrays at a smaller scale.
  Planner Tied = *this;
  Tied.Launches.clear();
  for (const Size &Axis : Plan.Grid ? ArrayRef(*Plan.Grid) : ArrayRef<Size>())
    visitSize(Axis, [&](const SizeExpr &Node) {
      if (Node.Op == SizeExpr::Divide &&
          toDouble(constantValue(Node.Operands[1]).value_or(0.0)) >=
              guess::SmallestTile)
        for (const SizeExpr *Side : unknownsIn(Node.Operands[0], Given))
          Tied.Unknowns.insert({Side, Role::Extent});
      return true;
    });
  SizeBindings Values = Tied.bind({Tied.largeScale(true)});
  for (auto [Node, As] : Unknowns)
    if (std::optional<Integer> Whole = toInteger(Values[Node].Value);
        Whole && Whole->fitsInt64() && !Node->Name.empty() &&
        As != Role::BlockSize)
      All[Node->identity()] = {As, Whole->toInt64()};
  return All;
}

bool Planner::hasUnknown(Role Wanted) const {
  return is_contained(make_second_range(Unknowns), Wanted);
}

bool Planner::hasDefaults() const {
  return any_of(Unknowns, [&](auto Entry) {
    return !isPartition(Entry.second) && defaultOf(*Entry.first, Entry.second);
  });
}

} // namespace roofline
