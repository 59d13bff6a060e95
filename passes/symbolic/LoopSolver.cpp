#include "passes/symbolic/LoopSolver.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"
#include "passes/symbolic/Arithmetic.h"
#include "passes/symbolic/TileGuesses.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace roofline {

const Piecewise &LoopSolver::start(const PHINode &Phi) {
  return Eval.value(Parent,
                    *Phi.getIncomingValueForBlock(L.getLoopPreheader()));
}

const Piecewise &LoopSolver::next(Frame &Body, const PHINode &Phi) {
  return Eval.value(Body, *Phi.getIncomingValueForBlock(L.getLoopLatch()));
}

Region LoopSolver::backEdge(Frame &Body) {
  return Eval.edge(Body, *L.getLoopLatch(), *L.getHeader());
}

Region LoopSolver::exits(Frame &Body) {
  SmallVector<Loop::Edge> Edges;
  L.getExitEdges(Edges);
  Region Where;
  for (auto [From, To] : Edges)
    Where.append(Eval.edge(Body, *From, *To));
  return Where;
}

/// Guesses the step of each carried value that matters. False if one that the
/// launch decides has none.
bool LoopSolver::findSteps() {
  Frame Probe(Parent, L, Into.Domain);
  auto Phis = make_filter_range(L.getHeader()->phis(), [&](const PHINode &Phi) {
    return Out.followed().contains(Phi) && Phi.getType()->isIntOrPtrTy() &&
           widthOf(Phi) > 1;
  });
  for (const PHINode &Phi : Phis)
    Probe.Values[&Phi] =
        Affine::of(Vars.add(var::Placeholder{&L}, {0, 1 << 30}));

  auto IsInvariant = [&](const Affine &Form) {
    return !Vars.anyVar(Form,
                        [&](Var V) { return L.contains(Vars.scopeOf(V)); });
  };
  auto Wrapped = [&](Piecewise Value, const PHINode &Phi) {
    for (Piece &P : Value.Pieces)
      P.Form = P.Form.wrapped(widthOf(Phi));
    return Value;
  };
  for (const PHINode &Phi : Phis) {
    Piecewise Change =
        Wrapped(sum(Vars, next(Probe, Phi), Probe.Values[&Phi], -1), Phi);
    if (const Affine *Step = Change.uniqueForm(); Step && IsInvariant(*Step))
      (Into.Steps[&Phi] = *Step).RestsOn = Change.RestsOn;
  }

  // Loop rotation makes a second phi of a test's i + 3, beside that of i. A phi
  // that is a sum of others has the sum of their steps, if its start agrees.
  SmallVector<const PHINode *> Uneven;
  for (const PHINode &Phi : Phis) {
    if (Into.Steps.contains(&Phi) || Out.Kernel.slice().dependsOnData(Phi))
      continue;
    Piecewise Second = next(Probe, Phi), Step = Affine();
    const Affine Next = Second.Pieces.front().Form;
    for (const PHINode &Other : Phis) {
      const Piecewise &Placeholder = Probe.Values[&Other];
      Integer Share = Next.coeff(Placeholder.Pieces[0].Form.firstVar());
      if (Share == 0 || !Into.Steps.contains(&Other))
        continue;
      Step = sum(Vars, Step, Into.Steps[&Other], Share);
      Second =
          sum(Vars, Second, sum(Vars, start(Other), Placeholder, -1), Share);
    }
    Piecewise Lag = sum(Vars, Second, sum(Vars, start(Phi), Step), -1);
    if (Wrapped(Lag, Phi).constant() == Integer(0))
      (Into.Steps[&Phi] = Step).RestsOn |= Lag.RestsOn;
    else
      Uneven.push_back(&Phi);
  }

  SmallDenseSet<Var> Stepless;
  for (const PHINode &Phi : Phis)
    if (!Into.Steps.contains(&Phi))
      Stepless.insert(Probe.Values[&Phi].Pieces[0].Form.firstVar());
  std::function<bool(Var)> IsIrregular = [&](Var V) {
    const Uncertainty *Why = Vars.worstCause(Affine::of(V));
    return Stepless.contains(V) || (Why && Why->Because != Cause::Nonlinear) ||
           any_of(Vars.variesWith(V), [&](Var Source) {
             return Vars.anyVar(Affine::of(Source), IsIrregular);
           });
  };
  bool AllEven = true;
  for (const PHINode *Phi : Uneven)
    if (none_of(next(Probe, *Phi).Pieces, [&](const Piece &P) {
          return Vars.anyVar(P.Form, IsIrregular) ||
                 any_of(P.When, [&](const Constraint &B) {
                   return Vars.anyVar(B.Form, IsIrregular);
                 });
        }))
      Into.Delayed.insert(Phi);
    else if (Out.Kernel.slice().contains(*Phi))
      AllEven = false;
  return AllEven;
}

TripGuess LoopSolver::guessTrips(bool SeeksWrap) {
  // A loop that ends repeats no state, so its carried values bound its length.
  unsigned Widest = 32;
  for (const auto &[Phi, Step] : Into.Steps)
    Widest = std::max(Widest, widthOf(*Phi));
  Var Counter =
      Vars.add(var::OpenCounter{&L}, {0, Integer::powerOfTwo(Widest)});
  Frame Open(Parent, L, Into.Domain);
  Open.Counters.push_back(Counter);
  Open.Solution = &Into;
  Open.Iteration = Affine::of(Counter);
  Open.SeeksWrap = SeeksWrap;
  return findFirstExit(Vars, Counter, exits(Open), Into.Domain);
}

Frame &LoopSolver::addCountedBody(const Piecewise &LastIteration) {
  Integer Most = 0;
  for (const Piece &P : LastIteration.Pieces)
    Most = greater(Most, Vars.range(P.Form).Hi);
  Var Counter = Vars.add(var::Counter{&L}, {0, Most});
  Affine Iteration = Most == 0 ? Affine() : Affine::of(Counter);

  Region Runs;
  Runs.RestsOn = LastIteration.RestsOn;
  for (const Piece &P : LastIteration.Pieces)
    addPiece(Vars, Runs, P.When, P.Form - Iteration, 0, std::nullopt, {});
  Runs = restrictTo(Vars, Into.Domain, Runs);
  prune(Vars, Runs);
  Arithmetic(Out, *L.getHeader()->getTerminator()).limit(Runs);

  Frame &Body = Into.Bodies.emplace_back(Parent, L, std::move(Runs));
  Body.Counters.push_back(Counter);
  Body.Solution = &Into;
  Body.Iteration = Iteration;
  return Body;
}

bool LoopSolver::stepsHold(Frame &Body, const Region &Continues) {
  for (const PHINode &Phi : L.getHeader()->phis()) {
    auto Step = Into.Steps.find(&Phi);
    if (Step == Into.Steps.end())
      continue;
    Piecewise Error = sum(Vars, next(Body, Phi),
                          sum(Vars, Eval.value(Body, Phi), Step->second), -1);
    unsigned Width = widthOf(Phi);
    erase_if(Error.Pieces,
             [&](const Piece &P) { return P.Form.wrapped(Width) == Affine(); });
    if (!neverHolds(Vars, restrictTo(Vars, restrictTo(Vars, Continues, Error),
                                     Body.Domain)))
      return false;
  }
  return true;
}

// The guess assumed even steps and no wrap-around. It is right, by induction,
// if with true arithmetic the steps hold and the loop leaves in the last
// iteration and in no earlier one.
bool LoopSolver::solveInClosedForm(const TripGuess &Guess) {
  if (!Guess.LastIteration || Guess.RandomExit)
    return false;
  const Piecewise &LastIteration = *Guess.LastIteration;
  Frame &Body = addCountedBody(LastIteration);
  Region Early, Last;
  for (const Piece &P : sum(Vars, LastIteration, Body.Iteration, -1).Pieces) {
    addPiece(Vars, Early, P.When, P.Form, 1, std::nullopt, {});
    addPiece(Vars, Last, P.When, P.Form, 0, 0, {});
  }
  Region Continues = backEdge(Body);
  Region Wrong = restrictTo(Vars, Early, exits(Body));
  Wrong.append(restrictTo(Vars, Last, Continues));
  if (!neverHolds(Vars, restrictTo(Vars, Wrong, Into.Domain)) ||
      !stepsHold(Body, Continues)) {
    Into.Bodies.clear();
    return false;
  }

  Into.How = LoopSolution::ClosedForm;
  Into.Final = std::make_unique<Frame>(Parent, L, Into.Domain);
  Into.Final->Solution = &Into;
  Into.Final->Iteration = LastIteration;
  Into.Last.emplace_back(Into.Final.get(), Into.Entry);
  Into.Last.back().second.RestsOn |= LastIteration.RestsOn;
  return true;
}

/// The most that one piece has. They stand for what could not be worked out.
static ptrdiff_t nonlinearConditions(const Space &Vars, const Region &Where) {
  ptrdiff_t Most = 0;
  for (const Piece &P : Where.Pieces)
    Most = std::max(Most, count_if(P.When, [&](const Constraint &B) {
                      const var::Random *Draw = Vars.randomOf(B);
                      return Draw && Draw->Because == Cause::Nonlinear;
                    }));
  return Most;
}

bool LoopSolver::unroll(size_t MaxIterations) {
  // A failed attempt must leave enough for the rest of the kernel.
  Budget Attempt(std::min(Vars.Steps->left() / 3,
                          Out.HasGuessedSizes ? budget::UnrollingStepsOnGuesses
                                              : INT64_MAX),
                 Vars.Steps);
  SaveAndRestore Limited(Vars.Steps, &Attempt);
  std::deque<Frame> Bodies;
  std::vector<std::pair<Frame *, Region>> Last;
  Region Runs = Into.Entry;
  ptrdiff_t NonlinearAtEntry = nonlinearConditions(Vars, Into.Entry);
  int64_t LastCost = 0, Doublings = 0;
  while (!Runs.empty()) {
    int64_t Left = Attempt.left();
    if (Bodies.size() == MaxIterations || !Attempt.spend() ||
        (Doublings >= budget::SplittingRounds &&
         LastCost > budget::SplittingSteps))
      return false;
    Frame *Before = Bodies.empty() ? nullptr : &Bodies.back();
    Frame &Body =
        Bodies.emplace_back(Parent, L, restrictTo(Vars, Parent.Domain, Runs));
    for (const PHINode &Phi : L.getHeader()->phis())
      if (Out.followed().contains(Phi))
        Body.Values[&Phi] = Before ? next(*Before, Phi) : start(Phi);
    Last.emplace_back(&Body, Runs);

    Runs = restrictTo(Vars, Runs, backEdge(Body));
    prune(Vars, Runs, Parent.Domain);

    size_t Constraints = 0;
    for (const Piece &P : Runs.Pieces)
      Constraints += P.When.size();
    if (Constraints > budget::UnrolledConstraints ||
        nonlinearConditions(Vars, Runs) > NonlinearAtEntry ||
        (Out.Assumptions.anySampleable(Runs.RestsOn) &&
         !Out.Assumptions.anySampleable(Into.Entry.RestsOn)))
      return false;
    if (neverHolds(Vars, restrictTo(Vars, Runs, Parent.Domain)))
      Runs.Pieces.clear();
    int64_t Cost = Left - Attempt.left();
    Doublings = Cost >= 2 * std::exchange(LastCost, Cost) ? Doublings + 1 : 0;
  }
  if (Attempt.exhausted())
    return false;
  Into.How = LoopSolution::Unrolled;
  Into.NoMore = Runs.RestsOn;
  Into.Bodies = std::move(Bodies);
  Into.Last = std::move(Last);
  return true;
}

/// Whether it is a loop round a compare-and-swap.
static bool retries(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Inside) {
    return any_of(*Inside, [](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return isa<AtomicCmpXchgInst>(I) ||
             (Call && Target::of(I).kindOf(*Call) == CallKind::CompareAndSwap);
    });
  });
}

void LoopSolver::assumeTrips(const TripGuess &Guess) {
  Into.How = LoopSolution::AssumedTrips;
  Location Where = Out.Kernel.locate(L.getStartLoc());
  TrackedAssumption Length{
      {Assumption::Data, Where, "", "// roofline: trips=N",
       "the trip count of the loop at " + Where.lineFrom(Out.Kernel.where())}};
  std::string Reason = "depends on data";
  if (L.hasNoExitBlocks()) {
    Reason = "has no end";
  } else if (!Guess.RandomExit ||
             Guess.RandomExit->Because == Cause::Nonlinear) {
    Reason = "could not be worked out";
    Length.IsSampleable = true;
  } else if (Guess.RandomExit->Because == Cause::MissingInput) {
    Length.Subject = "'" + Guess.RandomExit->InputName + "'";
    Reason = "depends on " + Length.Subject + ", which nobody gave";
    Length.Remedy =
        "// roofline: assume " + Guess.RandomExit->InputName + "=VALUE";
  }

  Integer Trips = (retries(L) ? guess::RetryTrips : guess::Trips)[Out.Data];
  Piecewise LastIteration = Affine(Trips - 1);
  std::string Taken = Trips.str();
  bool WalksTiles = Guess.RandomExit &&
                    Guess.RandomExit->Because == Cause::Data &&
                    isTileLoop(Out.Kernel, L);
  // Producers and consumers must agree, though only one may show a limit.
  bool IgnoresLimit =
      Out.Data == Scenario::Lean ||
      (WalksTiles && Out.Data == Scenario::Typical && Guess.LastIteration &&
       all_of(Guess.LastIteration->Pieces,
              [&](const Piece &P) { return Vars.range(P.Form).Lo >= Trips; }));
  if (std::optional<Integer> Given = Out.Kernel.hintAt(L.getStartLoc()).Trips) {
    LastIteration = Affine(*Given - 1);
    Length = {{Assumption::Convention, Where}};
    Taken = "the stated " + Given->str();
  } else if (WalksTiles && Out.Tiles.Trips) {
    LastIteration = Eval.lastOfShared(*Out.Tiles.Trips);
    Length.Why = Assumption::Convention;
    Taken = "what stores each tile of the result once";
  } else if (Guess.LastIteration && !IgnoresLimit) {
    LastIteration = *Guess.LastIteration;
    if (Out.Data == Scenario::Typical)
      for (Piece &P : LastIteration.Pieces)
        P.Form = Vars.quotient(P.Form, 2);
    Taken = "half of its limit";
  }
  Length.Message = "this loop's trip count " + Reason + "; taken as " + Taken;
  AssumptionSet Assumed = Out.Assumptions.add(std::move(Length), true);
  LastIteration.RestsOn = Assumed;
  for (size_t Place : Guess.RestsOn.set_bits())
    if (Out.Assumptions[Place].Why == Assumption::Size)
      LastIteration.RestsOn |= AssumptionSet(Place + 1).set(Place);
  Frame &Body = addCountedBody(LastIteration);
  Body.IgnoresDataExits = true;
  if (WalksTiles)
    Out.TileLoops.push_back(Body.Counters.back());

  SmallVector<Loop::Edge> Edges;
  L.getExitEdges(Edges);
  auto Ways = static_cast<int64_t>(Edges.size());
  // Each exit edge is taken to be as likely as any other.
  var::Random Exit{
      {Guess.RandomExit ? Guess.RandomExit->Because : Cause::Nonlinear},
      Parent.Level};
  Affine Outcome =
      Affine::of(Vars.add(std::move(Exit), {0, greater(Ways - 1, 0)}));
  Piecewise &Choice = Into.ExitChoice.emplace();
  Choice.RestsOn = Assumed;
  for (int64_t Way = 0; Way < Ways; ++Way)
    addPiece(Vars, Choice, {}, Outcome, Way, Way, Affine(Way));
}

void LoopSolver::solve() {
  assert(L.getLoopPreheader() && L.getLoopLatch() &&
         "the kernel is not normalised");
  if (Into.Domain.empty()) {
    Into.NoMore = Into.Domain.RestsOn;
    return;
  }
  if (Vars.Steps->exhausted())
    return assumeTrips({});

  bool AllEven = findSteps();
  TripGuess Guess = guessTrips(/*SeeksWrap=*/false);
  bool IsShort = Guess.LastIteration &&
                 all_of(Guess.LastIteration->Pieces, [&](const Piece &P) {
                   return Vars.range(P.Form).Hi < budget::FewUnrolledIterations;
                 });
  bool OnData =
      Guess.RandomExit && Guess.RandomExit->Because != Cause::Nonlinear;
  // A closed form would leave the uneven values unknown.
  if (!AllEven && IsShort && !OnData && unroll(budget::FewUnrolledIterations))
    return;
  if (solveInClosedForm(Guess) ||
      (!Guess.RandomExit && solveInClosedForm(guessTrips(/*SeeksWrap=*/true))))
    return;
  if ((!OnData || Guess.HasNonlinearExit) && !L.hasNoExitBlocks() &&
      unroll(OnData ? budget::FewUnrolledIterations
                    : budget::UnrolledIterations))
    return;
  assumeTrips(Guess);
}

} // namespace roofline
