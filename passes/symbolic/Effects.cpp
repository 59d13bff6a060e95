#include "passes/symbolic/Executor.h"

#include "passes/Guesses.h"

using namespace llvm;

namespace roofline {

size_t Executor::addDomain(Region Domain, ArrayRef<Var> Counters) {
  Out.Domains.push_back({std::move(Domain), to_vector<4>(Counters)});
  return Out.Domains.size() - 1;
}

// Work that does not happen is listed too: its zero may rest on an assumption.
void Executor::addRun(Frame &F, const BasicBlock &Block, const BlockWork &Work,
                      size_t DomainIndex) {
  size_t FirstAccess = Out.Accesses.size();
  Vars.charge(Work.Accesses.size());
  AssumptionSet FlopsRestOn;
  // A single thread cannot tell what the other lanes do.
  if (const Region &Points = Out.Domains[DomainIndex].Points;
      !Work.Unmasked.empty() && (Out.Indices.empty() ||
                                 Call.Block[0] * Call.Block[1] * Call.Block[2] %
                                         Kernel.sizes().WarpSize !=
                                     0 ||
                                 !all_of(Points.Pieces, [&](const Piece &P) {
                                   return isWarpUniform(P.When);
                                 })))
    FlopsRestOn =
        arithmetic(F, *Work.Unmasked[0].At)
            .assume(
                Assumption::Convention,
                "only some lanes may reach this matrix instruction, which the "
                "whole wave does; a sample says how many waves that is",
                "");
  for (const Access &Op : Work.Accesses) {
    bool Runs = !Out.Domains[DomainIndex].Points.empty();
    if (std::optional<TileCopy> Copy = tileCopyAt(*Op.At); Copy && Runs)
      addTileAccess(F, Work, Op, *Copy, DomainIndex);
    else if (Runs)
      addAccess(F, Work, Op, DomainIndex);
    else
      Out.Accesses.push_back(
          {&Work, &Op, DomainIndex,
           Op.Space == Memory::Generic ? Memory::Global : Op.Space});
  }
  Out.Runs.push_back({&Block, &Work, DomainIndex, FirstAccess,
                      Out.Accesses.size(), nullptr, std::move(FlopsRestOn)});
  for (const Repetition &Each : Work.Repetitions)
    addRepetition(F, Block, Each, DomainIndex);
  if (Kernel.copiesTiles() && !Out.Domains[DomainIndex].Points.empty())
    for (const Use *Bytes : Work.Announced)
      addAnnouncement(F, *Bytes, DomainIndex);
}

void Executor::addRepetition(Frame &F, const BasicBlock &Block,
                             const Repetition &Work, size_t DomainIndex) {
  IterationDomain Part = Out.Domains[DomainIndex];
  if (!Part.Points.empty()) {
    Arithmetic Math = arithmetic(F, *Work.At);
    Piecewise Times =
        Math.interpret(value(F, *Work.Times), widthOf(*Work.Times), false);
    Integer Most = 1;
    for (Piece &P : Times.Pieces) {
      if (const Uncertainty *Worst = Vars.worstCause(P.Form)) {
        bool IsMissing = Worst->Because == Cause::MissingInput;
        Times.RestsOn |= Math.assume(
            Assumption::Unseen,
            "this instruction's work depends on " +
                (IsMissing ? "'" + Worst->InputName + "', which nobody gave"
                           : "data"),
            IsMissing ? "// roofline: assume " + Worst->InputName + "=VALUE"
                      : "");
        P.Form = {};
      }
      Most = greater(Most, Vars.range(P.Form).Hi);
    }
    Part.Counters.push_back(Vars.add(var::Counter{}, {0, Most - 1}));
    Region Each;
    Each.RestsOn = Times.RestsOn;
    for (const Piece &P : Times.Pieces)
      addPiece(Vars, Each, P.When, P.Form - Affine::of(Part.Counters.back()), 1,
               std::nullopt, {});
    Part.Points = restrictTo(Vars, Part.Points, Each);
  }
  Out.Runs.push_back(
      {.Block = &Block,
       .Work = Work.Each,
       .DomainIndex = addDomain(std::move(Part.Points), Part.Counters),
       .Repeats = Work.At});
}

void Executor::addAnnouncement(Frame &F, const Use &Bytes, size_t DomainIndex) {
  for (const Piece &P : value(F, *Bytes).Pieces)
    if (P.Form.isConstant()) {
      IterationDomain Whole = Out.Domains[DomainIndex];
      Region Here;
      Here.Pieces.push_back({P.When, {}});
      Out.Announced.push_back(
          {addDomain(restrictTo(Vars, Whole.Points, Here), Whole.Counters),
           P.Form.constant()});
    }
}

void Executor::addUnreached(const Loop &L, const AssumptionSet &RestsOn) {
  if (RestsOn.none())
    return;
  Region Nowhere;
  Nowhere.RestsOn = RestsOn;
  size_t DomainIndex = addDomain(std::move(Nowhere), {});
  for (const BasicBlock *Inside : L.blocks())
    if (const BlockWork *Work = Kernel.workOf(*Inside))
      addRun(Root, *Inside, *Work, DomainIndex);
}

AssumptionSet Executor::assumeAddress(const Access &Op,
                                      const Piecewise &Address) {
  AssumptionSet Found;
  for (const Piece &P : Address.Pieces) {
    const Uncertainty *Worst = Vars.worstCause(P.Form);
    if (!Worst)
      continue;
    TrackedAssumption Guess{
        {Assumption::Address, Kernel.locate(Op.At->getDebugLoc()),
         "this address depends on data; the bytes that it reaches are "
         "a guess"}};
    Guess.Subject = "the addresses at " + Guess.Where.lineFrom(Kernel.where());
    if (Worst->Because == Cause::MissingInput) {
      Guess.Message = "this address depends on '" + Worst->InputName +
                      "', which nobody gave";
      Guess.Remedy = "// roofline: assume " + Worst->InputName + "=VALUE";
    } else if (Worst->Because == Cause::Nonlinear) {
      Guess.Why = Assumption::Approximation;
      Guess.Message = "this address is not affine in the thread's indices; "
                      "the bytes that it reaches are an estimate";
      Guess.IsSampleable = true;
    }
    Found |= Out.Assumptions.add(std::move(Guess));
  }
  return Found;
}

bool Executor::followsAddress(const Access &Op) const {
  return Op.Space == Memory::Global || Op.Space == Memory::Generic ||
         (Out.FollowsLanes && Kernel.differsByLane(Op));
}

void Executor::addAccess(Frame &F, const BlockWork &Work, const Access &Op,
                         size_t DomainIndex) {
  Piecewise Address = Affine();
  if (followsAddress(Op))
    Address = value(F, *Op.Pointer);
  if (const auto *Fixed = dyn_cast<ConstantInt>(Op.Length))
    return addSizedAccess(Work, Op, DomainIndex,
                          Integer::fromBits(Fixed->getValue(), false), Address);

  Arithmetic Math = arithmetic(F, *Op.At);
  Piecewise Length =
      Math.interpret(value(F, *Op.Length), widthOf(*Op.Length), false);
  for (const Piece &P : Length.Pieces) {
    IterationDomain Part = Out.Domains[DomainIndex];
    Region Here;
    Here.Pieces.push_back({P.When, {}});
    Here.RestsOn = Length.RestsOn;
    Integer Bytes = P.Form.constant();
    Piecewise From = Address;
    if (const Uncertainty *Worst = Vars.worstCause(P.Form)) {

      Bytes = guess::CopyBytes;
      TrackedAssumption Guess{
          {Assumption::Data, Kernel.locate(Op.At->getDebugLoc()),
           "the length of this copy is not known; taken as " + Bytes.str() +
               " bytes"}};
      Guess.Subject = "the length at " + Guess.Where.lineFrom(Kernel.where());
      Guess.IsSampleable = Worst->Because == Cause::Nonlinear;
      Here.RestsOn |= Out.Assumptions.add(std::move(Guess));
    } else if (!P.Form.isConstant()) {
      // A copy whose length varies is a loop over its bytes.
      Bytes = 1;
      Part.Counters.push_back(
          Vars.add(var::Counter{}, {0, greater(Vars.range(P.Form).Hi, 1)}));
      Affine Byte = Affine::of(Part.Counters.back());
      Here.Pieces.clear();
      addPiece(Vars, Here, P.When, P.Form - Byte, 1, std::nullopt, {});
      From = sum(Vars, From, Byte);
    }
    addSizedAccess(
        Work, Op, addDomain(restrictTo(Vars, Part.Points, Here), Part.Counters),
        Bytes, From);
  }
}

void Executor::addSizedAccess(const BlockWork &Work, const Access &Op,
                              size_t DomainIndex, const Integer &Bytes,
                              const Piecewise &Address) {
  if (!followsAddress(Op))
    return Out.Accesses.push_back({&Work, &Op, DomainIndex, Op.Space, Bytes});

  Arithmetic Math(Out, *Op.At);
  AssumptionSet Decides = Address.RestsOn;
  std::map<Memory, Piecewise> BySpace;
  for (Piece &P : Math.interpret(Address, 64, true).Pieces) {
    std::optional<Memory> Space;
    for (const Term &T : P.Form.terms())
      if (const auto *V = Vars.as<var::Address>(T.V))
        Space =
            V->Object ? Kernel.target().memoryOf(*V->Object) : Memory::Global;
    if (Op.Space == Memory::Shared || Op.Space == Memory::Constant)
      Space = Op.Space;
    if (!Space && Op.Space == Memory::Generic)
      Decides |= Math.assumeUsual(
          "where this pointer leads is not known; taken to be global memory");
    BySpace[Space.value_or(Memory::Global)].Pieces.push_back(std::move(P));
  }

  for (auto &[Space, Part] : BySpace) {
    size_t Index = DomainIndex;
    if (Op.Space == Memory::Generic) {
      IterationDomain Whole = Out.Domains[DomainIndex];
      Region Here = restrictTo(Vars, Whole.Points, Part);
      Here.RestsOn |= Decides;
      Index = addDomain(std::move(Here), Whole.Counters);
    }
    Part = restrictTo(Vars, Part, Out.Domains[DomainIndex].Points);
    if (Part.Pieces.size() > 1)
      prune(Vars, Part);
    Part.RestsOn |= Decides;
    Part.RestsOn |= assumeAddress(Op, Part);
    Out.Accesses.push_back(
        {&Work, &Op, Index, Space, Bytes, std::move(Part), Address.RestsOn});
  }
}

} // namespace roofline
