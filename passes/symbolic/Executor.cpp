#include "passes/symbolic/Executor.h"

#include "passes/Budgets.h"
#include "passes/symbolic/TileGuesses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace roofline {

static void executeOnce(Execution &Out, const Launch &Call, Budget &Steps,
                        raw_ostream *Log) {
  // An index that can only be 0 stays out of the forms.
  auto AddIndex = [&](Variable Index, int64_t Size) {
    Out.Indices.push_back(Out.Vars.add(std::move(Index), {0, Size - 1}));
    return Size > 1 ? Affine::of(Out.Indices.back()) : Affine();
  };
  Executor::Indices Thread, Block;
  for (unsigned Axis = 0; Axis < Thread.size(); ++Axis)
    Thread[Axis] = AddIndex(var::Thread{Axis}, Call.Block[Axis]);
  for (unsigned Axis = 0; Axis < Block.size(); ++Axis)
    Block[Axis] = AddIndex(var::Block{Axis}, Call.Grid[Axis]);
  Executor(Out, Call, Thread, Block, Log).run(Steps);
}

/// \p Out says how. What it leaves open of tiles takes a second execution.
static Execution executeAllThreads(Execution Out, const Launch &Call,
                                   Budget &Steps, raw_ostream *Log = nullptr) {
  Out.HasGuessedSizes = !Call.Assumed.empty();
  Out.HasSampledData =
      Call.Sample && Call.Sample->HadData && !Call.Sample->Regions.empty();
  if (Out.Kernel.copiesTiles()) {
    Execution First = Out;
    Budget Spare = Steps;
    executeOnce(First, Call, Spare, nullptr);
    std::optional<TileGuesses> Guessed = guessTiles(First, Call);
    if (!Guessed && !Log) {
      Steps = Spare;
      return First;
    }
    Out.Tiles = Guessed.value_or(TileGuesses());
  }
  executeOnce(Out, Call, Steps, Log);
  return Out;
}

Execution executeLaunch(const KernelModel &Kernel, const Launch &Call,
                        Scenario Data, Budget &Steps, raw_ostream *Log) {
  return executeAllThreads({Kernel, Data}, Call, Steps, Log);
}

Execution executeWithLanes(const KernelModel &Kernel, const Launch &Call,
                           Scenario Data, Budget &Steps) {
  Execution Out(Kernel, Data);
  Out.FollowsLanes = true;
  return executeAllThreads(std::move(Out), Call, Steps);
}

Execution executeForSizing(const KernelModel &Kernel, const Launch &Call,
                           Budget *Allowance) {
  Budget Steps(budget::SizingSteps, Allowance);
  Execution Out(Kernel, Scenario::Typical);
  Out.IgnoresWrap = true;
  return executeAllThreads(std::move(Out), Call, Steps);
}

void executeThread(const Launch &Call, Integer Number, Budget &Steps,
                   Execution &Into) {
  assert(Into.Indices.empty() && "it already stands for all threads");
  auto Digits = [&](const Dim3 &Sizes) {
    Executor::Indices Result;
    for (auto [Index, Size] : zip(Result, Sizes)) {
      Index = Integer(Number % Size);
      Number /= Size;
    }
    return Result;
  };
  Executor::Indices Thread = Digits(Call.Block), Block = Digits(Call.Grid);
  assert(Number == 0 && "the launch has no such thread");
  Executor(Into, Call, Thread, Block).run(Steps);
}

void Executor::run(Budget &Steps) {
  SaveAndRestore Metered(Vars.Steps, &Steps);
  Root.Domain = everywhere();
  Root.Domain.RestsOn |= assumeSize(GridKey, "grid", toString(Call.Grid));
  Root.Domain.RestsOn |= assumeSize(BlockKey, "block", toString(Call.Block));
  walk(Root);
}

Arithmetic Executor::arithmetic(const Frame &F, const Instruction &At) {
  return {Out, At, F.SeeksWrap};
}

Affine Executor::lastOfShared(const Integer &Trips) {
  Affine Number =
      Block[0] + (Block[1] + Block[2] * Call.Grid[1]) * Call.Grid[0];
  return Vars.quotient(Affine(Trips - 1) - Number, Call.blocks());
}

LoopSolution &Executor::solve(Frame &Parent, const Loop &L) {
  assert(L.getParentLoop() == Parent.Level && "the loop is not of this frame");
  std::shared_ptr<LoopSolution> &Known = Parent.Children[&L];
  if (!Known) {
    Known = std::make_shared<LoopSolution>();
    Known->Entry = reach(Parent, *L.getLoopPreheader());
    Known->Domain = domain(Parent, *L.getLoopPreheader());
    LoopSolver(*this, Out, Parent, L, *Known).solve();
  }
  return *Known;
}

void Executor::walk(Frame &F) {
  SmallDenseMap<const BasicBlock *, size_t> Domains;
  bool ListsBlocks = Out.FollowsLanes || (Call.Sample && !Out.Indices.empty());
  for (const BasicBlock *Node : Flow.nodes(F.Level)) {
    if (const Loop *Child = Flow.childHolding(F.Level, *Node)) {
      LoopSolution &Solution = solve(F, *Child);
      if (Log)
        Solution.print(*Log, Vars, *Child);
      addUnreached(*Child, Solution.NoMore);
      for (Frame &Body : Solution.Bodies)
        walk(Body);
    } else if (const BlockWork *Work = Kernel.workOf(*Node);
               Work || ListsBlocks) {
      auto [Entry, IsNew] = Domains.try_emplace(&Flow.firstEquivalent(*Node));
      if (IsNew)
        Entry->second = addDomain(domain(F, *Node), F.Counters);
      if (ListsBlocks)
        Out.Blocks.emplace_back(Node, Entry->second);
      if (Work)
        addRun(F, *Node, *Work, Entry->second);
    }
  }
}

const Region &Executor::reach(Frame &F, const BasicBlock &Block) {
  const BasicBlock &First = Flow.firstEquivalent(Block);
  if (auto Known = F.Reach.find(&First); Known != F.Reach.end())
    return Known->second;
  Region Where;
  if (&First == Flow.nodes(F.Level).front()) {
    Where = everywhere();
  } else {
    for (const BasicBlock *From : SmallSetVector<const BasicBlock *, 4>(
             pred_begin(&First), pred_end(&First)))
      Where.append(edge(F, *From, First));
    Where.coalesce(Vars);
    if (Where.Pieces.size() > 1)
      prune(Vars, Where, F.Domain);
    Arithmetic(Out, *First.getTerminator()).limit(Where);
  }
  return F.Reach[&First] = std::move(Where);
}

const Region &Executor::domain(Frame &F, const BasicBlock &Block) {
  const BasicBlock &First = Flow.firstEquivalent(Block);
  if (auto Known = F.Domains.find(&First); Known != F.Domains.end())
    return Known->second;
  Region Where = restrictTo(Vars, F.Domain, reach(F, First));
  prune(Vars, Where);
  Arithmetic(Out, *First.getTerminator()).limit(Where);
  return F.Domains[&First] = std::move(Where);
}

/// For a block that is directly in the frame's level.
Region Executor::branch(Frame &F, const BasicBlock &From,
                        const BasicBlock &To) {
  const Region &Here = reach(F, From);
  const auto &Branch = cast<BranchInst>(*From.getTerminator());
  if (Here.empty() || all_equal(successors(&From)))
    return Here;
  Piecewise Condition = condition(F, *Branch.getCondition(), Branch);
  assert(Condition.isPiecewiseConstant() && "a condition is 1 or 0");

  // A random entry or exit would contradict the loop's assumed trip count.
  const BasicBlock *Usual = Flow.guardedEntry(From);
  if (F.IgnoresDataExits)
    for (unsigned Side : {0, 1})
      if (ControlFlow::leaves(*F.Level, From, *Branch.getSuccessor(Side))) {
        Usual = Branch.getSuccessor(1 - Side);
        // The loop's own assumption says all.
        if (Out.Tiles.Trips && is_contained(Out.TileLoops, F.Counters.back()))
          Condition.RestsOn = {};
      }
  if (Usual) {
    for (Piece &P : Condition.Pieces)
      if (any_of(P.When, [&](const Constraint &B) {
            return Vars.has<var::Random>(B.Form);
          }))
        P.Form = Affine(Usual == Branch.getSuccessor(0) ? 1 : 0);
    Condition.coalesce(Vars);
  }
  return restrictTo(Vars, Here,
                    Condition.where(&To == Branch.getSuccessor(0) ? 1 : 0));
}

SmallVector<Executor::EdgePath, 1>
Executor::pathsAlong(Frame &F, const BasicBlock &From, const BasicBlock &To) {
  const Loop *Child = Flow.childHolding(F.Level, From);
  if (!Child)
    return {{branch(F, From, To), &F}};

  LoopSolution &Solution = solve(F, *Child);
  if (Solution.ExitChoice) {
    SmallVector<Loop::Edge> Edges;
    Child->getExitEdges(Edges);
    int64_t Index = find_if(Edges,
                            [&](const Loop::Edge &E) {
                              return E.first == &From && E.second == &To;
                            }) -
                    Edges.begin();
    return {
        {restrictTo(Vars, Solution.Entry, Solution.ExitChoice->where(Index)),
         nullptr}};
  }
  SmallVector<EdgePath, 1> Found{{Region(), nullptr}};
  Found[0].When.RestsOn = Solution.NoMore;
  for (auto &[Last, Runs] : Solution.Last)
    for (EdgePath &Inner : pathsAlong(*Last, From, To))
      Found.push_back({restrictTo(Vars, Runs, Inner.When), Inner.Source});
  return Found;
}

Region Executor::edge(Frame &F, const BasicBlock &From, const BasicBlock &To) {
  Region Where;
  for (EdgePath &Way : pathsAlong(F, From, To))
    Where.append(std::move(Way.When));
  return Where;
}

} // namespace roofline
