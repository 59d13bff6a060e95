#include "passes/ir/LastBlock.h"

#include "passes/target/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

using Tests = DenseMap<const Value *, LastBlockTest>;

/// The counter from which \p V is a ticket; null if it is none.
static const Value *counterOf(const Value &V) {
  if (const auto *Call = dyn_cast<CallBase>(&V))
    return Target::of(*Call).incrementedBy(*Call);
  const auto *Atomic = dyn_cast<AtomicRMWInst>(&V);
  return Atomic &&
                 Target::of(*Atomic).memoryOf(*Atomic->getPointerOperand()) !=
                     Memory::Shared &&
                 (Atomic->getOperation() == AtomicRMWInst::UIncWrap ||
                  (Atomic->getOperation() == AtomicRMWInst::Add &&
                   PatternMatch::match(Atomic->getValOperand(),
                                       PatternMatch::m_One())))
             ? Atomic->getPointerOperand()
             : nullptr;
}

/// The axes along which \p V is computed from this kind of register.
static std::array<bool, 3> axesIn(const Value &V, SpecialRegister::Kind Kind) {
  std::array<bool, 3> Axes{};
  SmallSetVector<const Value *, 16> Sources;
  Sources.insert(&V);
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    if (std::optional<SpecialRegister> Register =
            specialRegisterOf(*Sources[Next]))
      Axes[Register->Axis] |= Register->Is == Kind;
    else if (const auto *I = dyn_cast<Instruction>(Sources[Next]);
             I && !I->mayReadOrWriteMemory())
      Sources.insert(I->op_begin(), I->op_end());
  return Axes;
}

/// The values through which the rest of the block learns what \p Use is given:
/// loads of a shared variable, a vote at a barrier, a shuffle.
static SmallVector<const Value *> broadcastsBy(const Instruction &Use,
                                               const Value &Given) {
  const Target &Arch = Target::of(Use);
  if (const auto *Call = dyn_cast<CallBase>(&Use))
    return Arch.kindOf(*Call) == CallKind::BlockBarrier ||
                   Arch.shuffledValue(*Call) == &Given
               ? SmallVector<const Value *>{Call}
               : SmallVector<const Value *>();
  const auto *Store = dyn_cast<StoreInst>(&Use);
  if (!Store || Arch.memoryOf(*Store->getPointerOperand()) != Memory::Shared)
    return {};
  SmallVector<const Value *> Loads;
  for (const Instruction &I : instructions(*Use.getFunction())) {
    if (getLoadStorePointerOperand(&I) != Store->getPointerOperand() ||
        &I == Store)
      continue;
    if (isa<LoadInst>(I))
      Loads.push_back(&I);
    else if (!isa<Constant>(I.getOperand(0)))
      return {};
  }
  return Loads;
}

/// Whether \p Use is \p Given in the thread that drew, and a constant in
/// others.
static bool carries(const Instruction &Use, const Value &Given) {
  return isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(Use) ||
         (isa<PHINode, SelectInst>(Use) &&
          all_of(drop_begin(Use.operand_values(), isa<SelectInst>(Use) ? 1 : 0),
                 [&](const Value *Each) {
                   return Each == &Given || isa<Constant>(Each) ||
                          counterOf(*Each);
                 }) &&
          (isa<PHINode>(Use) || Use.getOperand(0) != &Given));
}

static void followTest(const Value &Test, LastBlockTest Means, Tests &Into) {
  using namespace PatternMatch;
  SmallVector<std::pair<const Value *, bool>> Pending{
      {&Test, Means.HoldsInLast}};
  SmallPtrSet<const Value *, 16> Seen;
  Into[&Test] = Means;
  while (!Pending.empty()) {
    auto [Next, HoldsInLast] = Pending.pop_back_val();
    if (!Seen.insert(Next).second)
      continue;
    for (const User *Each : Next->users()) {
      const auto &Use = *cast<Instruction>(Each);
      const auto *Comparison = dyn_cast<ICmpInst>(&Use);
      if (carries(Use, *Next))
        Pending.emplace_back(&Use, HoldsInLast);
      else if (match(&Use, m_Not(m_Value())))
        Pending.emplace_back(&Use, !HoldsInLast);
      else if (Comparison && Comparison->isEquality() &&
               match(Use.getOperand(1), m_Zero()))
        Pending.emplace_back(&Use,
                             HoldsInLast != Comparison->isTrueWhenEqual());
      for (const Value *Copy : broadcastsBy(Use, *Next))
        if (Copy->getType()->isIntegerTy()) {
          Into[Copy] = {HoldsInLast, Means.Axes};
          Pending.emplace_back(Copy, HoldsInLast);
        }
    }
  }
}

static void followTicket(const Instruction &Ticket, Tests &Into) {
  SmallSetVector<const Value *, 8> Forms;
  Forms.insert(&Ticket);
  for (size_t Next = 0; Next < Forms.size(); ++Next)
    for (const User *Each : Forms[Next]->users()) {
      const auto &Use = *cast<Instruction>(Each);
      const Value &Form = *Forms[Next];
      if (carries(Use, Form) ||
          (isa<AddOperator>(Use) &&
           any_of(Use.operand_values(), IsaPred<Constant>)))
        Forms.insert(&Use);
      for (const Value *Copy : broadcastsBy(Use, Form))
        Forms.insert(Copy);
      const auto *Test = dyn_cast<ICmpInst>(&Use);
      if (!Test)
        continue;
      bool IsLeft = Test->getOperand(0) == &Form;
      const Value &Limit = *Test->getOperand(IsLeft ? 1 : 0);
      CmpInst::Predicate How =
          IsLeft ? Test->getPredicate() : Test->getSwappedPredicate();
      LastBlockTest Means{How == CmpInst::ICMP_EQ || ICmpInst::isGE(How) ||
                              ICmpInst::isGT(How),
                          axesIn(Limit, SpecialRegister::GridSize)};
      // The host may pass the number of blocks. A counter for each tile is then
      // shared along the other axes.
      if (!is_contained(Means.Axes, true) && Test->isEquality() &&
          !isa<Constant>(Limit))
        for (auto [Shares, OwnCounter] :
             zip(Means.Axes,
                 axesIn(*counterOf(Ticket), SpecialRegister::BlockIndex)))
          Shares = !OwnCounter;
      if (is_contained(Means.Axes, true))
        followTest(*Test, Means, Into);
    }
}

Tests findLastBlockTests(const Function &Kernel, const ControlFlow &Flow) {
  SmallVector<const Instruction *> Tickets;
  bool HasFence = false;
  for (const Instruction &I : instructions(Kernel)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    HasFence |= isa<FenceInst>(I) ||
                (Call && is_contained({CallKind::Fence, CallKind::BlockBarrier},
                                      Target::of(I).kindOf(*Call)));
    if (counterOf(I) && !Flow.loops().getLoopFor(I.getParent()))
      Tickets.push_back(&I);
  }
  Tests Found;
  // Without a fence or a barrier, no block could use the others' results.
  if (HasFence)
    for (const Instruction *Ticket : Tickets)
      followTicket(*Ticket, Found);
  return Found;
}

} // namespace roofline
