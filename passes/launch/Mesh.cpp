#include "passes/launch/Mesh.h"

#include "passes/Budgets.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace roofline {

class Mesh::Finder {
public:
  Finder(const KernelModel &Kernel, const Values &PerThread,
         const Values &PerIteration, Mesh &Into)
      : Kernel(Kernel), PerThread(PerThread), PerIteration(PerIteration),
        Into(Into) {}

  void run() {
    for (const Instruction &I : instructions(Kernel.body()))
      if (Kernel.slice().contains(I))
        noteBound(I);
    SmallPtrSet<const Value *, 32> Seen;
    for (const BasicBlock &Block : Kernel.body())
      if (const BlockWork *Work = Kernel.workOf(Block))
        for (const Access &Each : Work->Accesses)
          if ((Each.Space == Memory::Global || Each.Space == Memory::Generic) &&
              Seen.size() < budget::MeshAddresses &&
              Seen.insert(Each.Pointer).second)
            notePitches(*Each.Pointer);
  }

private:
  using Factors = std::vector<const KernelInput *>;
  /// The sides of a mesh, and one for its components.
  static constexpr unsigned HighestDegree = 4;

  bool varies(const Value &V) const {
    return PerThread.contains(&V) || PerIteration.contains(&V);
  }

  static const Value &bare(const Value &V) {
    const Value *Inner = &V;
    while (isa<CastInst, FreezeInst>(Inner))
      Inner = cast<User>(Inner)->getOperand(0);
    return *Inner;
  }

  /// The inputs in a product such as (nx + 2) * ny.
  void addFactors(const Value &V, Factors &Found) const {
    const Value &Bare = bare(V);
    const auto *Operation = dyn_cast<BinaryOperator>(&Bare);
    if (const KernelInput *Input = Kernel.inputOf(Bare))
      Found.push_back(Input);
    else if (Operation && Found.size() < HighestDegree &&
             (isa<MulOperator>(Operation) ||
              isa<Constant>(Operation->getOperand(1))))
      for (const Value *Operand : Operation->operand_values())
        addFactors(*Operand, Found);
  }

  Factors factorsOf(const Value &V) const {
    Factors Found;
    addFactors(V, Found);
    return Found;
  }

  void raise(const Factors &Of, unsigned Degree) {
    for (const KernelInput *Each : Of)
      Into.Degrees[Each] =
          std::max(Into.Degrees.lookup(Each),
                   Of.size() == 1 ? std::min(Degree, HighestDegree) : 1);
  }

  /// The sides that a division takes off an index; 0 if it is by a constant.
  unsigned degreeOfDivision(const Instruction &Division) {
    const Value &Index = bare(*Division.getOperand(0)),
                &By = bare(*Division.getOperand(1));
    auto Degree = static_cast<unsigned>(factorsOf(By).size());
    if (Degree == 0)
      return 0;
    // Its remainder may be divided further.
    for (const Instruction *Use : usesOf(Index)) {
      bool IsRemainder = isRemainder(*Use) && &bare(*Use->getOperand(1)) == &By;
      if (const auto *Product =
              dyn_cast<MulOperator>(&bare(*Use->getOperand(1)));
          Product && isa<SubOperator>(Use))
        IsRemainder =
            any_of(Product->operand_values(),
                   [&](const Value *Factor) { return &bare(*Factor) == &By; });
      if (IsRemainder)
        Degree = std::max(Degree, sidesOf(*Use));
    }
    return Degree;
  }

  static bool isRemainder(const Instruction &I) {
    return I.getOpcode() == Instruction::SRem ||
           I.getOpcode() == Instruction::URem;
  }

  /// The operations on an index, also after a loop has stepped it.
  static SmallVector<const Instruction *> usesOf(const Value &Index) {
    SmallVector<const Instruction *> Uses;
    SmallSetVector<const Value *, 8> Forms;
    Forms.insert(&Index);
    for (size_t Next = 0; Next < Forms.size(); ++Next)
      for (const User *Use : Forms[Next]->users())
        if (isa<CastInst, FreezeInst, PHINode>(Use))
          Forms.insert(Use);
        else if (isa<BinaryOperator>(Use) && Use->getOperand(0) == Forms[Next])
          Uses.push_back(cast<Instruction>(Use));
    return Uses;
  }

  /// How many coordinates a flat index is taken apart into.
  unsigned sidesOf(const Value &Index) {
    if (auto [Known, IsNew] = Sides.try_emplace(&Index, 1); !IsNew)
      return Known->second;
    unsigned Most = 1;
    for (const Instruction *Use : usesOf(Index))
      if (Use->isIntDivRem() && !varies(*Use->getOperand(1)))
        Most = std::max(Most, degreeOfDivision(*Use) +
                                  (isRemainder(*Use) ? 1 : sidesOf(*Use)));
    return Sides[&Index] = Most;
  }

  void noteBound(const Instruction &I) {
    if (!isa<ICmpInst, MinMaxIntrinsic>(I) && !I.isIntDivRem())
      return;
    const Value *Index = I.getOperand(0), *Limit = I.getOperand(1);
    if (!I.isIntDivRem() && varies(*Limit))
      std::swap(Index, Limit);
    if (!varies(*Index) || varies(*Limit))
      return;
    Factors Inputs = factorsOf(*Limit);
    Into.Bounds.insert(Inputs.begin(), Inputs.end());
    raise(Inputs,
          I.isIntDivRem() ? degreeOfDivision(I) : sidesOf(bare(*Index)));
  }

  /// Lower for a coordinate that changes sooner from thread to thread.
  unsigned paceOf(const Value &Coordinate, Budget &Steps) {
    constexpr unsigned PerAxis = 8, OfLoop = 3 * PerAxis, OfBlock = OfLoop + 1;
    if (std::optional<SpecialRegister> Register = specialRegisterOf(Coordinate))
      return Register->Is == SpecialRegister::ThreadIndex
                 ? Register->Axis * PerAxis
                 : OfBlock + Register->Axis * PerAxis;
    const auto *I = dyn_cast<Instruction>(&Coordinate);
    if (!I || !PerThread.contains(I) || !Steps.spend())
      return OfLoop;
    if (I->isIntDivRem())
      return paceOf(*I->getOperand(0), Steps) +
             (isRemainder(*I) ? 0 : std::max(degreeOfDivision(*I), 1U));
    if (const Loop *Round = Kernel.flow().loops().getLoopFor(I->getParent());
        Round && isa<PHINode>(I) && Round->getHeader() == I->getParent())
      return paceOf(*cast<PHINode>(I)->getIncomingValueForBlock(
                        Round->getLoopPreheader()),
                    Steps);
    unsigned Pace = UINT_MAX;
    for (const Value *Operand : I->operand_values())
      if (PerThread.contains(Operand))
        Pace = std::min(Pace, paceOf(*Operand, Steps));
    return Pace;
  }

  /// For each pitch in a sum, the pace of what it multiplies.
  void addTerms(const Value &V, Factors Pitch,
                std::map<Factors, unsigned> &Terms, Budget &Steps) {
    if (!varies(V) || !Steps.spend())
      return;
    const Value &Bare = bare(V);
    const auto *Operation = dyn_cast<User>(&Bare);
    // In t - q * row, the product is part of a coordinate.
    if (isa<AddOperator, GEPOperator>(Bare) ||
        (isa<SubOperator>(Bare) && !varies(*Operation->getOperand(1)))) {
      for (const Value *Operand : Operation->operand_values())
        addTerms(*Operand, Pitch, Terms, Steps);
      return;
    }
    if (isa<MulOperator>(Bare))
      for (unsigned Side : {0, 1})
        if (!varies(*Operation->getOperand(Side))) {
          addFactors(*Operation->getOperand(Side), Pitch);
          return addTerms(*Operation->getOperand(1 - Side), Pitch, Terms,
                          Steps);
        }
    sort(Pitch);
    unsigned &Pace = Terms.try_emplace(Pitch, UINT_MAX).first->second;
    Pace = std::min(Pace, paceOf(Bare, Steps));
  }

  /// Each pitch of an address spans one side more than the next faster one.
  void notePitches(const Value &Address) {
    std::map<Factors, unsigned> Terms;
    Budget Steps(budget::MeshSteps);
    addTerms(Address, {}, Terms, Steps);
    bool HasUnitStride = Terms.erase(Factors()) != 0;
    std::map<unsigned, Factors> ByPace;
    for (const auto &[Pitch, Pace] : Terms)
      ByPace[Pace] = Pitch;
    if (ByPace.size() != Terms.size() || Steps.exhausted())
      return;
    unsigned Degree = HasUnitStride || Terms.size() < 2 ? 1 : 0;
    for (const Factors &Pitch : make_second_range(ByPace)) {
      bool IsFree = Pitch.size() == 1 && !Into.isBound(*Pitch[0]);
      if (IsFree)
        raise(Pitch, Degree);
      Degree = (IsFree              ? Degree
                : Pitch.size() == 1 ? Into.degreeOf(*Pitch[0])
                                    : static_cast<unsigned>(Pitch.size())) +
               1;
    }
  }

  const KernelModel &Kernel;
  const Values &PerThread, &PerIteration;
  Mesh &Into;
  DenseMap<const Value *, unsigned> Sides;
};

Mesh::Mesh(const KernelModel &Kernel, const Values &PerThread,
           const Values &PerIteration) {
  Finder(Kernel, PerThread, PerIteration, *this).run();
}

} // namespace roofline
