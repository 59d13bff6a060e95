#include "passes/launch/Roles.h"

#include "passes/Guesses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

static bool isArithmetic(const Value &V) {
  return isa<BinaryOperator, CastInst, SelectInst, PHINode, MinMaxIntrinsic,
             GetElementPtrInst, FreezeInst>(V);
}

static void spread(const Value &From, DenseSet<const Value *> &Reached) {
  SmallVector<const Value *> Pending{&From};
  while (!Pending.empty())
    if (const Value *Next = Pending.pop_back_val(); Reached.insert(Next).second)
      for (const User *U : Next->users())
        if (isArithmetic(*U))
          Pending.push_back(U);
}

Roles::Roles(const KernelModel &Kernel) : Kernel(Kernel) {
  SmallVector<const Value *> Sources(make_pointer_range(Kernel.body().args()));
  for (const Instruction &I : instructions(Kernel.body())) {
    if (std::optional<SpecialRegister> Register = specialRegisterOf(I)) {
      Registers.push_back(*Register);
      if (Register->Is == SpecialRegister::ThreadIndex ||
          Register->Is == SpecialRegister::BlockIndex)
        spread(I, PerThread);
      if (Register == SpecialRegister{SpecialRegister::ThreadIndex, 2})
        NumbersThreads = all_of(I.users(), [](const User *Use) {
          return any_of(Use->operand_values(),
                        [](const Value *Operand) {
                          auto Factor = specialRegisterOf(*Operand);
                          return Factor &&
                                 Factor->Is == SpecialRegister::BlockSize;
                        }) &&
                 cast<Instruction>(Use)->getOpcode() == Instruction::Mul;
        });
      if (Register->Is == SpecialRegister::BlockIndex)
        noteTile(I, Register->Axis);
    } else if (isa<PHINode>(I) &&
               Kernel.flow().loops().isLoopHeader(I.getParent())) {
      spread(I, PerIteration);
    } else if (isa<LoadInst>(I)) {
      Sources.push_back(&I);
    }
  }
  for (const Value *V : Sources)
    if (const KernelInput *Input = Kernel.inputOf(*V);
        Input && isInteger(Input->Type) && Kernel.slice().contains(*V))
      ByInput[Input] = stronger(ByInput[Input], findRole(*V));
}

/// Finds the 32 in blockIdx.x * 32 + threadIdx.x.
void Roles::noteTile(const Instruction &Index, unsigned Axis) {
  using namespace PatternMatch;
  for (const User *Scaled : Index.users()) {
    uint64_t Factor = 0;
    if (match(Scaled, m_c_Mul(m_Value(), m_ConstantInt(Factor))) &&
        Factor <= static_cast<uint64_t>(MaxBlock[Axis]))
      Tile[Axis] = static_cast<int64_t>(Factor);
  }
}

/// Whether a carried value falls by a constant, and so starts at a loop's
/// length.
static bool countsDown(const Instruction &Carried) {
  using namespace PatternMatch;
  return any_of(Carried.operand_values(), [&](const Value *Next) {
    return match(Next, m_Add(m_Specific(&Carried), m_Negative())) ||
           match(Next, m_Sub(m_Specific(&Carried), m_StrictlyPositive()));
  });
}

/// A size that is divided into tiles is an extent, even if it only bounds a
/// loop.
static bool dividesIntoTiles(const Instruction &I) {
  using namespace PatternMatch;

  uint64_t Tile = 0;
  return match(&I, m_IDiv(m_Value(), m_ConstantInt(Tile))) &&
         Tile >= guess::SmallestTile;
}

// Follows the input until it meets an index or a loop counter.
Role Roles::findRole(const Value &Input) const {
  // In n - radius, both meet the index, but only one of them is large.
  if (any_of(Input.users(), [&](const User *U) {
        const auto *Margin = dyn_cast<SubOperator>(U);
        return Margin && Margin->getOperand(1) == &Input &&
               !isa<Constant>(Margin->getOperand(0)) &&
               !PerThread.contains(Margin) && !PerIteration.contains(Margin);
      }))
    return Role::Repeats;

  Role Found = Role::None;
  SmallSetVector<const Value *, 16> Derived;
  SmallPtrSet<const Value *, 8> InTiles;
  Derived.insert(&Input);
  for (size_t Next = 0; Next < Derived.size(); ++Next)
    for (const User *U : Derived[Next]->users()) {
      const auto *I = cast<Instruction>(U);
      auto Meets = [&](const DenseSet<const Value *> &Set) {
        return any_of(I->operand_values(), [&](const Value *Operand) {
          return Operand != Derived[Next] && Set.contains(Operand);
        });
      };
      bool Index = Meets(PerThread), Counter = Meets(PerIteration);
      bool Scaled = PerIteration.contains(Derived[Next]);
      bool Carried =
          Kernel.flow().loops().isLoopHeader(I->getParent()) && isa<PHINode>(I);
      Role Length =
          InTiles.contains(Derived[Next]) ? Role::Extent : Role::Repeats;
      Role Here = Role::None;
      if (!Kernel.slice().contains(*I))
        continue;
      if (isa<ICmpInst, MinMaxIntrinsic>(I) && (Index || Counter))
        Here = Index ? Role::Extent : Length;
      else if ((I->isShift() && I->getOperand(1) == Derived[Next]) ||
               (I->isBitwiseLogicOp() && Index))
        Here = Role::Repeats;
      else if (I->isIntDivRem() && !Index && !Counter &&
               I->getOperand(1) == &Input && !isa<Constant>(I->getOperand(0)))
        Here = Role::Divisor;
      else if (Index &&
               (I->isIntDivRem() || I->getOpcode() == Instruction::Mul))
        Here = Role::Extent;
      else if (Counter && !Scaled && !Carried &&
               any_of(I->users(), [&](const User *After) {
                 return is_contained(I->operand_values(), After);
               }))
        Here = Index || I->getType()->isPointerTy() ? Role::Extent : Role::Step;
      else if (Index)
        Here = Scaled
                   ? Role::Extent
                   : (any_of(I->users(), IsaPred<ICmpInst>) ? Role::Start
                                                            : Role::Distance);
      else if (Carried)
        Here = countsDown(*I) ? Length : Role::Start;
      else if (isArithmetic(*I))
        Derived.insert(I);
      else if (isa<LoadInst, StoreInst>(I))
        Here = Role::Distance;
      if (isa<GetElementPtrInst>(I) && Here == Role::None)
        Here = Role::Distance;
      if (InTiles.contains(Derived[Next]) || dividesIntoTiles(*I))
        InTiles.insert(I);
      Found = stronger(Found, Here);
    }
  return Found;
}

Dim3 Roles::likelyBlock() const {
  Dim3 Block = guess::Block1D;
  bool HasRows = reads(SpecialRegister::ThreadIndex, 1) && !NumbersThreads;
  if (reads(SpecialRegister::ThreadIndex, 2) && !NumbersThreads)
    Block = guess::Block3D;
  else if (HasRows)
    Block = guess::Block2D;
  else if (!reads(SpecialRegister::ThreadIndex, 0) &&
           !reads(SpecialRegister::Lane))
    Block = {1, 1, 1};

  // __launch_bounds__ is usually the size itself.
  if (int64_t Bound = Kernel.target().launchBoundOf(Kernel.body());
      !HasRows && isLaunchable({Bound, 1, 1}, true))
    return {Bound, 1, 1};
  Dim3 Tiled = Block;
  for (auto [Extent, Seen] : zip(Tiled, Tile))
    if (Seen >= Extent / 8 && Seen > 1 && Extent > 1)
      Extent = Seen;
  return isLaunchable(Tiled, true) ? Tiled : Block;
}

} // namespace roofline
