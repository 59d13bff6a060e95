#include "passes/symbolic/Tracer.h"

#include "passes/Guesses.h"

using namespace llvm;

namespace roofline {

size_t Tracer::addOccasion(Region Domain, ArrayRef<Var> Counters) {
  Out.Occasions.push_back({std::move(Domain), to_vector<4>(Counters)});
  return Out.Occasions.size() - 1;
}

// Work that does not happen is listed too: its zero may rest on an assumption.
void Tracer::record(Frame &F, const BasicBlock &Block, const BlockWork &Work,
                    size_t OccasionIndex) {
  Out.Runs.push_back({&Block, &Work, OccasionIndex});
  Vars.charge(Work.Accesses.size());
  for (const Access &Op : Work.Accesses) {
    if (!Out.Occasions[OccasionIndex].Points.empty())
      recordAccess(F, Work, Op, OccasionIndex);
    else
      Out.Touches.push_back(
          {&Work, &Op, OccasionIndex,
           Op.Space == Memory::Generic ? Memory::Global : Op.Space});
  }
}

void Tracer::recordUnreached(const Loop &L, const Doubts &RestsOn) {
  if (RestsOn.none())
    return;
  Region Nowhere;
  Nowhere.RestsOn = RestsOn;
  size_t OccasionIndex = addOccasion(std::move(Nowhere), {});
  for (const BasicBlock *Inside : L.blocks())
    if (const BlockWork *Work = Kernel.workOf(*Inside))
      record(Root, *Inside, *Work, OccasionIndex);
}

Doubts Tracer::doubtAddress(const Access &Op, const Piecewise &Address) {
  Doubts Found;
  for (const Piece &P : Address.Pieces) {
    const Uncertainty *Worst = Vars.worstCause(P.Form);
    if (!Worst)
      continue;
    Doubt Guess{{Assumption::Address, Kernel.locate(Op.At->getDebugLoc()),
                 "this address depends on data; the bytes that it reaches are "
                 "a guess"}};
    Guess.Subject = "the addresses at line " + std::to_string(Guess.Where.Line);
    if (Worst->Because == Cause::MissingInput) {
      Guess.Message = "this address depends on '" + Worst->InputName +
                      "', which nobody gave";
      Guess.Remedy = "// roofline: assume " + Worst->InputName + "=VALUE";
    } else if (Worst->Because == Cause::Nonlinear) {
      Guess.Why = Assumption::Approximation;
      Guess.Message = "this address is not affine in the thread's indices; "
                      "the bytes that it reaches are an estimate";
      Guess.Sampleable = true;
    }
    Found |= Out.Assumptions.add(std::move(Guess));
  }
  return Found;
}

bool Tracer::followsAddress(const Access &Op) const {
  return Op.Space == Memory::Global || Op.Space == Memory::Generic ||
         (Op.Space == Memory::Shared && Out.FollowsLanes);
}

void Tracer::recordAccess(Frame &F, const BlockWork &Work, const Access &Op,
                          size_t OccasionIndex) {
  Piecewise Address = Affine();
  if (followsAddress(Op))
    Address = value(F, *Op.Pointer);
  if (const auto *Fixed = dyn_cast<ConstantInt>(Op.Length))
    return recordSized(Work, Op, OccasionIndex,
                       Integer::fromBits(Fixed->getValue(), false), Address);

  Arithmetic Math = arithmetic(F, *Op.At);
  Piecewise Length =
      Math.interpret(value(F, *Op.Length), widthOf(*Op.Length), false);
  for (const Piece &P : Length.Pieces) {
    Occasion Part = Out.Occasions[OccasionIndex];
    Region Here;
    Here.Pieces.push_back({P.When, {}});
    Here.RestsOn = Length.RestsOn;
    Integer Bytes = P.Form.constant();
    Piecewise From = Address;
    if (const Uncertainty *Worst = Vars.worstCause(P.Form)) {

      Bytes = guess::CopyBytes;
      Doubt Guess{{Assumption::Data, Kernel.locate(Op.At->getDebugLoc()),
                   "the length of this copy is not known; taken as " +
                       Bytes.str() + " bytes"}};
      Guess.Subject = "the length at line " + std::to_string(Guess.Where.Line);
      Guess.Sampleable = Worst->Because == Cause::Nonlinear;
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
    recordSized(Work, Op,
                addOccasion(restrictTo(Vars, Part.Points, Here), Part.Counters),
                Bytes, From);
  }
}

void Tracer::recordSized(const BlockWork &Work, const Access &Op,
                         size_t OccasionIndex, const Integer &Bytes,
                         const Piecewise &Address) {
  if (!followsAddress(Op))
    return Out.Touches.push_back({&Work, &Op, OccasionIndex, Op.Space, Bytes});

  Arithmetic Math(Out, *Op.At);
  Doubts Decides = Address.RestsOn;
  std::map<Memory, Piecewise> BySpace;
  for (Piece &P : Math.interpret(Address, 64, true).Pieces) {
    std::optional<Memory> Space;
    for (const Term &T : P.Form.terms())
      if (const auto *V = Vars.as<var::Address>(T.V))
        Space =
            V->Object ? Kernel.target().memoryOf(*V->Object) : Memory::Global;
    if (Op.Space == Memory::Shared)
      Space = Op.Space;
    if (!Space && Op.Space == Memory::Generic)
      Decides |= Math.doubt(Assumption::Convention,
                            "where this pointer leads is not known; taken to "
                            "be global memory");
    BySpace[Space.value_or(Memory::Global)].Pieces.push_back(std::move(P));
  }

  for (auto &[Space, Part] : BySpace) {
    size_t Index = OccasionIndex;
    if (Op.Space == Memory::Generic) {
      Occasion Whole = Out.Occasions[OccasionIndex];
      Region Here = restrictTo(Vars, Whole.Points, Part);
      Here.RestsOn |= Decides;
      Index = addOccasion(std::move(Here), Whole.Counters);
    }
    Part = restrictTo(Vars, Part, Out.Occasions[OccasionIndex].Points);
    if (Part.Pieces.size() > 1)
      prune(Vars, Part);
    Part.RestsOn |= Decides;
    Part.RestsOn |= doubtAddress(Op, Part);
    Out.Touches.push_back(
        {&Work, &Op, Index, Space, Bytes, std::move(Part), Address.RestsOn});
  }
}

} // namespace roofline
