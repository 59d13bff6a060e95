#include "passes/symbolic/Tracer.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace roofline {

/// Iterations followed one by one: when there is no other way, and when that
/// only makes addresses exact or data also end the loop.
constexpr size_t MaxUnrolled = 1024, FewUnrolled = 64;

bool Tracer::isEmpty(const Region &Where) {
  return all_of(Where.Pieces,
                [&](const Piece &P) { return Vars.neverHolds(P.When); });
}

void Tracer::enter(Frame &Body, Frame &Parent, const Loop &L, Region Domain) {
  Body.Parent = &Parent;
  Body.Level = &L;
  Body.Domain = std::move(Domain);
  Body.Counters = Parent.Counters;
}

static const Value &startOf(const PHINode &Phi, const Loop &L) {
  return *Phi.getIncomingValueForBlock(L.getLoopPreheader());
}

static const Value &nextOf(const PHINode &Phi, const Loop &L) {
  return *Phi.getIncomingValueForBlock(L.getLoopLatch());
}

Piecewise Tracer::carried(Frame &F, const PHINode &Phi) {
  if (F.Solution)
    if (auto Step = F.Solution->Steps.find(&Phi);
        Step != F.Solution->Steps.end())
      return sum(Vars, value(*F.Parent, startOf(Phi, *F.Level)),
                 arithmetic(F, Phi).multiply(F.Iteration, Step->second));
  if (Kernel.slice().dependsOnData(Phi))
    return varyingUnknown(F, Phi, Cause::Data);
  Piecewise Result =
      arithmetic(F, Phi).unknown({value(*F.Parent, startOf(Phi, *F.Level)),
                                  varyingUnknown(F, Phi, Cause::Nonlinear)},
                                 Cause::Nonlinear);
  if (!Phi.getType()->isPointerTy())
    return Result;
  // A pointer that moves unevenly stays in its array.
  return sum(Vars, value(*F.Parent, startOf(Phi, *F.Level)), Result);
}

/// Guesses the step of each carried value that matters. False if one that the
/// launch decides has none.
bool Tracer::findSteps(Frame &Parent, const Loop &L, LoopSolution &Into) {
  Frame Probe;
  enter(Probe, Parent, L, Into.Domain);
  auto Phis = make_filter_range(L.getHeader()->phis(), [&](const PHINode &Phi) {
    return Followed.contains(Phi) && Phi.getType()->isIntOrPtrTy() &&
           widthOf(Phi) > 1;
  });
  for (const PHINode &Phi : Phis)
    Probe.Values[&Phi] =
        Affine::of(Vars.add({Variable::Placeholder, &L}, {0, 1 << 30}));

  auto IsInvariant = [&](const Affine &Form) {
    return !Vars.any(Form,
                     [&](const Variable &V) { return L.contains(V.Scope); });
  };
  auto Wrapped = [&](Piecewise Value, const PHINode &Phi) {
    for (Piece &P : Value.Pieces)
      P.Form = P.Form.wrapped(widthOf(Phi));
    return Value;
  };
  for (const PHINode &Phi : Phis) {
    Piecewise Change = Wrapped(
        sum(Vars, value(Probe, nextOf(Phi, L)), Probe.Values[&Phi], -1), Phi);
    if (const Affine *Step = Change.uniqueForm(); Step && IsInvariant(*Step))
      (Into.Steps[&Phi] = *Step).RestsOn = Change.RestsOn;
  }

  // Rotation carries the i + 3 of a loop's test beside i. Such a value moves as
  // those that it is made of do, if it also starts in step with them.
  bool AllEven = true;
  for (const PHINode &Phi : Phis) {
    if (Into.Steps.contains(&Phi) || Kernel.slice().dependsOnData(Phi))
      continue;
    Piecewise Second = value(Probe, nextOf(Phi, L)), Step = Affine();
    const Affine Next = Second.Pieces.front().Form;
    for (const PHINode &Other : Phis) {
      const Piecewise &Stand = Probe.Values[&Other];
      Integer Share = Next.coeff(Stand.Pieces[0].Form.terms()[0].V);
      if (Share == 0 || !Into.Steps.contains(&Other))
        continue;
      Step = sum(Vars, Step, Into.Steps[&Other], Share);
      Second =
          sum(Vars, Second,
              sum(Vars, value(Parent, startOf(Other, L)), Stand, -1), Share);
    }
    Piecewise Lag =
        sum(Vars, Second, sum(Vars, value(Parent, startOf(Phi, L)), Step), -1);
    if (Wrapped(Lag, Phi).constant() == Integer(0))
      (Into.Steps[&Phi] = Step).RestsOn |= Lag.RestsOn;
    else if (Kernel.slice().contains(Phi))
      AllEven = false;
  }
  return AllEven;
}

Frame &Tracer::addCountedBody(Frame &Parent, const Loop &L,
                              const Piecewise &LastIteration,
                              LoopSolution &Into) {
  Integer Most = 0;
  for (const Piece &P : LastIteration.Pieces)
    Most = greater(Most, Vars.range(P.Form).Hi);
  Var Counter = Vars.add({Variable::Counter, &L}, {0, Most});
  Affine Iteration = Most == 0 ? Affine() : Affine::of(Counter);

  Region Runs;
  Runs.RestsOn = LastIteration.RestsOn;
  for (const Piece &P : LastIteration.Pieces)
    addPiece(Vars, Runs, P.When, P.Form - Iteration, 0, std::nullopt, {});
  Runs = restrictTo(Vars, Into.Domain, Runs);
  prune(Vars, Runs);
  limit(Runs, *L.getHeader()->getTerminator());

  Frame &Body = Into.Bodies.emplace_back();
  enter(Body, Parent, L, std::move(Runs));
  Body.Counters.push_back(Counter);
  Body.Solution = &Into;
  Body.Iteration = Iteration;
  return Body;
}

bool Tracer::stepsHold(Frame &Body, const Region &Continues) {
  for (const PHINode &Phi : Body.Level->getHeader()->phis()) {
    auto Step = Body.Solution->Steps.find(&Phi);
    if (Step == Body.Solution->Steps.end())
      continue;
    Piecewise Error = sum(Vars, value(Body, nextOf(Phi, *Body.Level)),
                          sum(Vars, value(Body, Phi), Step->second), -1);
    unsigned Width = widthOf(Phi);
    erase_if(Error.Pieces,
             [&](const Piece &P) { return P.Form.wrapped(Width) == Affine(); });
    if (!isEmpty(
            restrictTo(Vars, restrictTo(Vars, Continues, Error), Body.Domain)))
      return false;
  }
  return true;
}

// The guess assumed even steps and no wrap-around. It is right, by induction,
// if with true arithmetic the steps hold and the loop leaves in the last
// iteration and in no earlier one.
bool Tracer::solveInClosedForm(Frame &Parent, const Loop &L,
                               const TripGuess &Guess, LoopSolution &Into) {
  if (!Guess.LastIteration || Guess.Coin)
    return false;
  const Piecewise &LastIteration = *Guess.LastIteration;
  Frame &Body = addCountedBody(Parent, L, LastIteration, Into);
  Region Early, Last;
  for (const Piece &P : sum(Vars, LastIteration, Body.Iteration, -1).Pieces) {
    addPiece(Vars, Early, P.When, P.Form, 1, std::nullopt, {});
    addPiece(Vars, Last, P.When, P.Form, 0, 0, {});
  }
  Region Continues = edge(Body, *L.getLoopLatch(), *L.getHeader());
  Region Wrong = restrictTo(Vars, Early, exits(Body));
  Wrong.append(restrictTo(Vars, Last, Continues));
  if (!isEmpty(restrictTo(Vars, Wrong, Into.Domain)) ||
      !stepsHold(Body, Continues)) {
    Into.Bodies.clear();
    return false;
  }

  Into.Final = std::make_unique<Frame>();
  enter(*Into.Final, Parent, L, Into.Domain);
  Into.Final->Solution = &Into;
  Into.Final->Iteration = LastIteration;
  Into.Last.emplace_back(Into.Final.get(), Into.Entry);
  Into.Last.back().second.RestsOn |= LastIteration.RestsOn;
  return true;
}

bool Tracer::unroll(Frame &Parent, const Loop &L, size_t MaxIterations,
                    LoopSolution &Into) {
  // A failed attempt must leave enough for the rest of the kernel.
  Budget Attempt(Vars.Steps->left() / 3, Vars.Steps);
  SaveAndRestore Limited(Vars.Steps, &Attempt);
  std::deque<Frame> Bodies;
  std::vector<std::pair<Frame *, Region>> Last;
  Region Runs = Into.Entry;
  while (!Runs.empty()) {
    if (Bodies.size() == MaxIterations || !Attempt.spend())
      return false;
    Frame *Before = Bodies.empty() ? nullptr : &Bodies.back();
    Frame &Body = Bodies.emplace_back();
    enter(Body, Parent, L, restrictTo(Vars, Parent.Domain, Runs));
    for (const PHINode &Phi : L.getHeader()->phis())
      if (Followed.contains(Phi))
        Body.Values[&Phi] = Before ? value(*Before, nextOf(Phi, L))
                                   : value(Parent, startOf(Phi, L));
    Last.emplace_back(&Body, Runs);

    Runs =
        restrictTo(Vars, Runs, edge(Body, *L.getLoopLatch(), *L.getHeader()));
    prune(Vars, Runs, Parent.Domain);
    constexpr size_t MaxBands = 128;
    size_t Bands = 0;
    for (const Piece &P : Runs.Pieces)
      Bands += P.When.size();
    if (Bands > MaxBands ||
        Out.Assumptions.anySampleable(Runs.RestsOn) >
            Out.Assumptions.anySampleable(Into.Entry.RestsOn))
      return false;
    if (isEmpty(restrictTo(Vars, Runs, Parent.Domain)))
      Runs.Pieces.clear();
  }
  if (Attempt.exhausted())
    return false;
  Into.NoMore = Runs.RestsOn;
  Into.Bodies = std::move(Bodies);
  Into.Last = std::move(Last);
  return true;
}

/// A retry loop round a compare-and-swap seldom runs long.
static bool retries(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Inside) {
    return any_of(*Inside, IsaPred<AtomicCmpXchgInst>);
  });
}

void Tracer::assumeTrips(Frame &Parent, const Loop &L, const TripGuess &Guess,
                         LoopSolution &Into) {
  Location Where = Kernel.locate(L.getStartLoc());
  Doubt Length{{Assumption::Data, Where, "", "// roofline: trips=N",
                formatv("the trip count of the loop at line {0}", Where.Line)}};
  std::string Reason = "depends on data";
  if (L.hasNoExitBlocks()) {
    Reason = "has no end";
  } else if (!Guess.Coin || Guess.Coin->Because == Cause::Nonlinear) {
    Reason = "could not be worked out";
    Length.Sampleable = true;
  } else if (Guess.Coin->Because == Cause::MissingInput) {
    Length.Subject = "'" + Guess.Coin->InputName + "'";
    Reason = "depends on " + Length.Subject + ", which nobody gave";
    Length.Remedy = "// roofline: assume " + Guess.Coin->InputName + "=VALUE";
  }

  // By scenario: typical, lean, heavy.
  constexpr std::array<int64_t, 3> OpenTrips{16, 1, 1024}, Retries{1, 1, 4};
  Integer Trips = (retries(L) ? Retries : OpenTrips)[static_cast<size_t>(Data)];
  Piecewise LastIteration = Affine(Trips - 1);
  std::string Taken = Trips.str();
  if (std::optional<Integer> Given = Kernel.hintAt(L.getStartLoc()).Trips) {
    LastIteration = Affine(*Given - 1);
    Length = {{Assumption::Convention, Where}};
    Taken = "the stated " + Given->str();
  } else if (Guess.LastIteration && Data != Scenario::Lean) {
    LastIteration = *Guess.LastIteration;
    if (Data == Scenario::Typical)
      for (Piece &P : LastIteration.Pieces)
        P.Form = Vars.quotient(P.Form, 2);
    Taken = "half of its limit";
  }
  Length.Message = "this loop's trip count " + Reason + "; taken as " + Taken;
  Doubts Assumed = Out.Assumptions.add(std::move(Length), true);
  LastIteration.RestsOn = Assumed;
  for (size_t Place : Guess.RestsOn.set_bits())
    if (Out.Assumptions[Place].Why == Assumption::Size)
      LastIteration.RestsOn |= Doubts(Place + 1).set(Place);
  addCountedBody(Parent, L, LastIteration, Into).IgnoresDataExits = true;

  SmallVector<Loop::Edge> Edges;
  L.getExitEdges(Edges);
  auto Ways = static_cast<int64_t>(Edges.size());
  Variable Die{Variable::Coin, Parent.Level};
  Die.Because = Guess.Coin ? Guess.Coin->Because : Cause::Nonlinear;
  Affine Face = Affine::of(Vars.add(std::move(Die), {0, greater(Ways - 1, 0)}));
  Piecewise &Choice = Into.ExitChoice.emplace();
  Choice.RestsOn = Assumed;
  for (int64_t Way = 0; Way < Ways; ++Way)
    addPiece(Vars, Choice, {}, Face, Way, Way, Affine(Way));
}

LoopSolution &Tracer::solve(Frame &Parent, const Loop &L) {
  std::shared_ptr<LoopSolution> &Known = Parent.Children[&L];
  if (Known)
    return *Known;
  Known = std::make_shared<LoopSolution>();
  LoopSolution &Solution = *Known;
  Solution.Entry = reach(Parent, *L.getLoopPreheader());
  Solution.Domain = domain(Parent, *L.getLoopPreheader());
  if (Solution.Domain.empty()) {
    Solution.NoMore = Solution.Domain.RestsOn;
    return Solution;
  }
  if (Vars.Steps->exhausted()) {
    assumeTrips(Parent, L, {}, Solution);
    return Solution;
  }

  bool AllEven = findSteps(Parent, L, Solution);
  TripGuess Guess = guessTrips(Parent, L, Solution, false);
  bool IsShort =
      Guess.LastIteration &&
      all_of(Guess.LastIteration->Pieces, [&](const Piece &P) {
        return Vars.range(P.Form).Hi < static_cast<int64_t>(FewUnrolled);
      });
  bool OnData = Guess.Coin && Guess.Coin->Because != Cause::Nonlinear;
  if (!AllEven && IsShort && !OnData &&
      unroll(Parent, L, FewUnrolled, Solution))
    return Solution;
  if (solveInClosedForm(Parent, L, Guess, Solution))
    return Solution;
  if (!Guess.Coin &&
      solveInClosedForm(Parent, L, guessTrips(Parent, L, Solution, true),
                        Solution))
    return Solution;
  if ((!OnData || Guess.Nonlinear) && !L.hasNoExitBlocks() &&
      unroll(Parent, L, OnData ? FewUnrolled : MaxUnrolled, Solution))
    return Solution;
  assumeTrips(Parent, L, Guess, Solution);
  return Solution;
}

} // namespace roofline
