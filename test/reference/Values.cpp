#include "Values.h"
#include "Scalar.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace roofline::reference {

SmallVector<Lane, 4> Values::lanesOf(Type *Ty) {
  SmallVector<Lane, 4> Lanes;
  auto Append = [&](Type *Element, uint64_t Offset) {
    for (Lane Inner : lanesOf(Element))
      Lanes.push_back({Inner.Bits, Inner.IsFloat, Offset + Inner.Offset});
  };
  auto Repeat = [&](Type *Element, uint64_t Count) {
    for (uint64_t I = 0; I < Count; ++I)
      Append(Element, I * Layout.getTypeAllocSize(Element));
  };
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [I, Element] : enumerate(Struct->elements()))
      Append(Element, Layout.getStructLayout(Struct)->getElementOffset(I));
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    Repeat(Array->getElementType(), Array->getNumElements());
  } else if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    Repeat(Vector->getElementType(), Vector->getNumElements());
  } else if (!Ty->isVoidTy()) {
    unsigned Bits = Ty->isPointerTy() ? 64 : Ty->getScalarSizeInBits();
    bool IsFloat = Ty->isFloatTy() || Ty->isDoubleTy();
    bool Supported =
        IsFloat || isNarrowReal(Ty) || (Ty->isIntOrPtrTy() && Bits <= 64);
    AllSupported &= Supported;
    Lanes.push_back({Supported ? Bits : 64, IsFloat, 0});
  }
  return Lanes;
}

Register Values::temporary(size_t Lanes) {
  Register First = Registers.size();
  Registers.resize(First + Lanes);
  return First;
}

Register Values::constant(uint64_t Bits) {
  Registers.push_back(Bits);
  return Registers.size() - 1;
}

Register Values::operator[](const Value *V) {
  if (auto Found = Assigned.find(V); Found != Assigned.end())
    return Found->second;
  Register First = temporary(lanesOf(V->getType()).size());
  if (const auto *C = dyn_cast<Constant>(V); C && AllSupported) {
    SmallVector<uint64_t> Lanes;
    evaluate(C, Lanes);
    copy(Lanes, Registers.begin() + First);
  }
  return Assigned[V] = First;
}

void Values::evaluate(const Constant *C, SmallVectorImpl<uint64_t> &Lanes) {
  Type *Ty = C->getType();
  if (C->isNullValue() || isa<UndefValue>(C)) {
    Lanes.append(lanesOf(Ty).size(), 0);
  } else if (Ty->isAggregateType() || Ty->isVectorTy()) {
    AllSupported &= !isa<ConstantExpr>(C);
    for (unsigned I = 0; const Constant *Element = C->getAggregateElement(I);
         ++I)
      evaluate(Element, Lanes);
  } else if (const auto *Integer = dyn_cast<ConstantInt>(C)) {
    Lanes.push_back(Integer->getLimitedValue());
  } else if (const auto *Real = dyn_cast<ConstantFP>(C)) {
    Lanes.push_back(Real->getValueAPF().bitcastToAPInt().getLimitedValue());
  } else if (const auto *Cast = dyn_cast<PtrToIntOperator>(C)) {
    Lanes.push_back(
        truncate(evaluateAddress(cast<Constant>(Cast->getPointerOperand())),
                 lanesOf(Ty)[0].Bits));
  } else {
    Lanes.push_back(evaluateAddress(C));
  }
}

uint64_t Values::evaluateAddress(const Constant *Pointer) {
  if (Pointer->getType()->isPointerTy()) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
    const Value *Base = Pointer->stripAndAccumulateConstantOffsets(
        Layout, Offset, /*AllowNonInbounds=*/true);
    if (const auto *Variable = dyn_cast<GlobalVariable>(Base))
      return addressOf(*Variable) + Offset.getSExtValue();
  }
  AllSupported = false;
  return 0;
}

static Space spaceOf(const GlobalVariable &Variable) {
  switch (Variable.getAddressSpace()) {
  case GlobalAddressSpace:
    return Space::Global;
  case SharedAddressSpace:
    return Space::Shared;
  default:
    return Space::Private;
  }
}

uint64_t Values::addressOf(const GlobalVariable &Variable) {
  if (uint64_t Known = Addresses.lookup(&Variable))
    return Known;
  if (Variable.isDeclaration())
    return Addresses[&Variable] =
               Device.allocate(spaceOf(Variable), std::nullopt);
  uint64_t Address = Addresses[&Variable] = Device.allocate(
      spaceOf(Variable), Layout.getTypeAllocSize(Variable.getValueType()));

  // A variable left at zero is there for the host to fill: it holds data.
  const Constant *Initial = Variable.getInitializer();
  if (isa<UndefValue>(Initial) ||
      (Initial->isNullValue() && Variable.isExternallyInitialized()))
    return Address;
  SmallVector<uint64_t> Contents;
  evaluate(Initial, Contents);
  for (auto [Where, Bits] : zip(lanesOf(Initial->getType()), Contents))
    Device.initialize(Address + Where.Offset, divideCeil(Where.Bits, 8), Bits);
  return Address;
}

} // namespace roofline::reference
