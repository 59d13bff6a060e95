#include "passes/warp/StoredType.h"

#include "passes/Budgets.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

static int64_t realBytesOf(const Value &V) {
  const Type *Element = V.getType()->getScalarType();
  return Element->isDoubleTy() ? 8 : (Element->isFloatTy() ? 4 : 0);
}

/// Whether it hands its operands on as they are.
static bool passesOn(const Value &V) {
  return isa<PHINode, SelectInst, BitCastInst, FreezeInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst, ExtractValueInst,
             InsertValueInst>(V);
}

static bool computes(const Value &V) {
  return isa<Instruction>(V) && !passesOn(V) && !isa<LoadInst, StoreInst>(V);
}

int64_t realBytesOf(const Instruction &Access) {

  const auto *Store = dyn_cast<StoreInst>(&Access);
  SmallSetVector<const Value *, 8> Copies;
  Copies.insert(Store ? Store->getValueOperand() : &Access);
  for (size_t Next = 0; Next < std::min(Copies.size(), budget::CopiesFollowed);
       ++Next) {
    const Value &Copy = *Copies[Next];
    int64_t Bytes = realBytesOf(Copy);
    if (Store) {
      if (Bytes != 0 && computes(Copy))
        return Bytes;
      if (passesOn(Copy))
        for (const Value *Operand : cast<User>(Copy).operands())
          Copies.insert(Operand);
      continue;
    }
    for (const User *Taker : Copy.users()) {
      if (Bytes != 0 && computes(*Taker))
        return Bytes;
      if (passesOn(*Taker))
        Copies.insert(Taker);
    }
  }
  return 0;
}

} // namespace roofline
