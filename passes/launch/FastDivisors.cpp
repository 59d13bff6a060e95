#include "passes/launch/FastDivisors.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

constexpr unsigned DividedBits = 32;

Size FastDivisor::shiftFor(const Size &By) {
  Size Bits =
      sizeOperation(SizeExpr::Log2, {sizeOperation(SizeExpr::ToReal, {By})});
  return sizeOperation(SizeExpr::Likely,
                       {sizeOperation(SizeExpr::ToInteger,
                                      {sizeOperation(SizeExpr::Ceil, {Bits})},
                                      DividedBits, false)});
}

// Granlund and Montgomery, "Division by invariant integers using
// multiplication" (1994), figure 4.1.
Size FastDivisor::multiplierFor(const Size &By) {
  Size One = constantSize(Integer(1));
  Size Excess = sizeOperation(
      SizeExpr::Subtract,
      {sizeOperation(SizeExpr::ShiftLeft, {One, shiftFor(By)}), By});
  Size Scaled = sizeOperation(SizeExpr::ShiftLeft,
                              {Excess, constantSize(Integer(DividedBits))});
  return sizeOperation(SizeExpr::Add,
                       {sizeOperation(SizeExpr::Divide, {Scaled, By}), One});
}

static const KernelInput *thirdMember(const KernelModel &Kernel,
                                      const FastDivisor &Of) {
  auto [Holder, Member] = StringRef(Of.Multiplier->Name).rsplit('.');
  SmallVector<const KernelInput *, 3> Others;
  for (const KernelInput &Each : Kernel.inputs())
    if (!Member.empty() && StringRef(Each.Name).rsplit('.').first == Holder &&
        &Each != Of.Multiplier && &Each != Of.Shift)
      Others.push_back(&Each);
  return Others.size() == 1 && isInteger(Others[0]->Type) ? Others[0] : nullptr;
}

std::vector<FastDivisor> findFastDivisors(const KernelModel &Kernel) {
  using namespace PatternMatch;
  std::vector<FastDivisor> All;
  for (const Instruction &I : instructions(Kernel.body())) {
    Value *Left = nullptr, *Right = nullptr, *Dividend = nullptr,
          *Shift = nullptr;
    auto High =
        m_Trunc(m_LShr(m_Mul(m_ZExt(m_Value(Left)), m_ZExt(m_Value(Right))),
                       m_SpecificInt(DividedBits)));
    if (!match(&I, m_LShr(m_c_Add(High, m_Value(Dividend)), m_Value(Shift))) ||
        (Left != Dividend && Right != Dividend))
      continue;
    FastDivisor Found{Kernel.inputOf(Left == Dividend ? *Right : *Left),
                      Kernel.inputOf(*Shift)};
    if (!Found.Multiplier || !Found.Shift ||
        is_contained(map_range(All, std::mem_fn(&FastDivisor::Multiplier)),
                     Found.Multiplier))
      continue;
    Found.Divisor = thirdMember(Kernel, Found);
    All.push_back(Found);
  }
  return All;
}

} // namespace roofline
