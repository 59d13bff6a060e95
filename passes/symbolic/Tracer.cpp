#include "passes/symbolic/Tracer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace roofline {

static void traceAllThreads(const KernelModel &Kernel, const Launch &Call,
                            Scenario Data, Budget &Steps, Trace &Out) {
  Tracer::Indices Thread, Block;
  for (Variable::Kind Kind : {Variable::Thread, Variable::Block}) {
    bool IsThread = Kind == Variable::Thread;
    for (auto [Index, Size] :
         zip(IsThread ? Thread : Block, IsThread ? Call.Block : Call.Grid)) {
      Out.Indices.push_back(Out.Vars.add({Kind}, {0, Size - 1}));
      if (Size > 1)
        Index = Affine::of(Out.Indices.back());
    }
  }
  Tracer(Kernel, Call, Data, Thread, Block, Out).run(Steps);
}

Trace traceLaunch(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                  Budget &Steps) {
  Trace Out(Kernel, Data);
  traceAllThreads(Kernel, Call, Data, Steps, Out);
  return Out;
}

Trace traceLanes(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                 Budget &Steps) {
  Trace Out(Kernel, Data);
  Out.FollowsLanes = true;
  traceAllThreads(Kernel, Call, Data, Steps, Out);
  return Out;
}

Trace sketchLaunch(const KernelModel &Kernel, const Launch &Call,
                   Budget *Allowance) {
  constexpr int64_t SketchSteps = 20000;
  Budget Steps(SketchSteps, Allowance);
  Trace Out(Kernel, Scenario::Typical);
  Out.IgnoresWrap = true;
  traceAllThreads(Kernel, Call, Scenario::Typical, Steps, Out);
  return Out;
}

void traceThread(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                 Integer Number, Budget &Steps, Trace &Into) {
  auto Digits = [&](const Dim3 &Sizes) {
    Tracer::Indices Result;
    for (auto [Index, Size] : zip(Result, Sizes)) {
      Index = Integer(Number % Size);
      Number /= Size;
    }
    return Result;
  };
  Tracer::Indices Thread = Digits(Call.Block), Block = Digits(Call.Grid);
  Tracer(Kernel, Call, Data, Thread, Block, Into).run(Steps);
}

Tracer::Tracer(const KernelModel &Kernel, const Launch &Call, Scenario Data,
               Indices Thread, Indices Block, Trace &Out)
    : Kernel(Kernel), Flow(Kernel.flow()),
      Followed(Out.FollowsLanes ? Kernel.sharedSlice() : Kernel.slice()),
      Call(Call), Data(Data), Thread(std::move(Thread)),
      Block(std::move(Block)), Out(Out), Vars(Out.Vars) {}

void Tracer::run(Budget &Steps) {
  SaveAndRestore Metered(Vars.Steps, &Steps);
  Root.Domain = everywhere();
  Root.Domain.RestsOn |= doubtSize(GridKey, "grid", toString(Call.Grid));
  Root.Domain.RestsOn |= doubtSize(BlockKey, "block", toString(Call.Block));
  walk(Root);
}

Arithmetic Tracer::arithmetic(const Frame &F, const Instruction &At) {
  return {Out, Kernel, At, F.SeeksWrap};
}

void Tracer::walk(Frame &F) {
  SmallDenseMap<const BasicBlock *, size_t> Occasions;
  for (const BasicBlock *Node : Flow.nodes(F.Level)) {
    if (const Loop *Child = Flow.childHolding(F.Level, *Node)) {
      LoopSolution &Solution = solve(F, *Child);
      recordUnreached(*Child, Solution.NoMore);
      for (Frame &Body : Solution.Bodies)
        walk(Body);
    } else if (const BlockWork *Work = Kernel.workOf(*Node);
               Work || Out.FollowsLanes) {
      auto [Entry, IsNew] = Occasions.try_emplace(&Flow.firstTwin(*Node));
      if (IsNew)
        Entry->second = addOccasion(domain(F, *Node), F.Counters);
      if (Out.FollowsLanes)
        Out.Blocks.emplace_back(Node, Entry->second);
      if (Work)
        record(F, *Work, Entry->second);
    }
  }
}

/// Replaces a region that has grown too intricate by a guess.
void Tracer::limit(Region &Where, const Instruction &At) {
  if (Vars.charge(Where.Pieces.size()) && Where.Pieces.size() <= MaxPieces)
    return;
  if (Where.Pieces.size() < 2)
    return;
  Arithmetic Math(Out, Kernel, At);
  Region Guess =
      Math.toss(Math.unknown({}, Cause::Nonlinear).Pieces[0].Form).where(1);
  for (const Band &Shared : Where.Pieces[0].When)
    if (all_of(Where.Pieces,
               [&](const Piece &P) { return is_contained(P.When, Shared); }))
      for (Piece &P : Guess.Pieces)
        narrow(P.When, Shared, Vars.box());
  Guess.RestsOn |= Where.RestsOn;
  Where = std::move(Guess);
}

const Region &Tracer::reach(Frame &F, const BasicBlock &Block) {
  const BasicBlock &First = Flow.firstTwin(Block);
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
    limit(Where, *First.getTerminator());
  }
  return F.Reach[&First] = std::move(Where);
}

const Region &Tracer::domain(Frame &F, const BasicBlock &Block) {
  const BasicBlock &First = Flow.firstTwin(Block);
  if (auto Known = F.Domains.find(&First); Known != F.Domains.end())
    return Known->second;
  Region Where = restrictTo(Vars, F.Domain, reach(F, First));
  prune(Vars, Where);
  limit(Where, *First.getTerminator());
  return F.Domains[&First] = std::move(Where);
}

/// For a block that is directly in the frame's level.
Region Tracer::branch(Frame &F, const BasicBlock &From, const BasicBlock &To) {
  const Region &Here = reach(F, From);
  const auto &Branch = cast<BranchInst>(*From.getTerminator());
  if (Here.empty() || all_equal(successors(&From)))
    return Here;
  Piecewise Condition = condition(F, *Branch.getCondition(), Branch);

  // Tossing for a loop's entry and exits would contradict its assumed length.
  const BasicBlock *Usual = Flow.guardedEntry(From);
  if (F.IgnoresDataExits && F.Level->isLoopExiting(&From))
    Usual =
        Branch.getSuccessor(F.Level->contains(Branch.getSuccessor(0)) ? 0 : 1);
  if (Usual) {
    for (Piece &P : Condition.Pieces)
      if (any_of(P.When, [&](const Band &B) {
            return Vars.has(B.Form, Variable::Coin);
          }))
        P.Form = Affine(Usual == Branch.getSuccessor(0) ? 1 : 0);
    Condition.coalesce(Vars);
  }
  return restrictTo(Vars, Here,
                    Condition.where(&To == Branch.getSuccessor(0) ? 1 : 0));
}

SmallVector<Tracer::Passage, 1>
Tracer::passages(Frame &F, const BasicBlock &From, const BasicBlock &To) {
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
  SmallVector<Passage, 1> Found{{Region(), nullptr}};
  Found[0].When.RestsOn = Solution.NoMore;
  for (auto &[Last, Runs] : Solution.Last)
    for (Passage &Inner : passages(*Last, From, To))
      Found.push_back({restrictTo(Vars, Runs, Inner.When), Inner.Source});
  return Found;
}

Region Tracer::edge(Frame &F, const BasicBlock &From, const BasicBlock &To) {
  Region Where;
  for (Passage &Way : passages(F, From, To))
    Where.append(std::move(Way.When));
  return Where;
}

} // namespace roofline
