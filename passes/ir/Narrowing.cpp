#include "passes/ir/Narrowing.h"

#include "passes/Guesses.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

static bool passesOn(const Value &V) {
  return isa<SelectInst, PHINode, UnaryOperator>(V);
}

static bool holdsFloat(const Value &V) {
  if (const auto *Literal = dyn_cast<ConstantFP>(&V))
    return ConstantFP::isValueValidForType(Type::getFloatTy(V.getContext()),
                                           Literal->getValueAPF());
  return isa<FPExtInst>(V);
}

static bool endsAsFloat(const Value &V, unsigned Depth = 0) {
  return all_of(V.users(), [&](const User *Next) {
    return isa<FPTruncInst>(Next) ||
           (Depth < guess::NarrowingDepth && passesOn(*Next) &&
            endsAsFloat(*Next, Depth + 1));
  });
}

bool isNarrowed(const Instruction &I) {
  return isa<BinaryOperator, FCmpInst>(I) &&
         I.getOpcode() != Instruction::FRem &&
         I.getOperand(0)->getType()->isDoubleTy() &&
         holdsFloat(*I.getOperand(0)) && holdsFloat(*I.getOperand(1)) &&
         (isa<FCmpInst>(I) || endsAsFloat(I));
}

static bool comesAsFloat(const Value &V, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (isa<Constant, FPExtInst>(V) || (I && isNarrowed(*I)))
    return true;
  return Depth < guess::NarrowingDepth && passesOn(V) &&
         all_of(
             I->operand_values(),
             [&](const Value *From) {
               return !From->getType()->isDoubleTy() ||
                      comesAsFloat(*From, Depth + 1);
             });
}

bool isFp64Conversion(const Instruction &I) {
  if (!isa<CastInst>(I) || isa<BitCastInst>(I) ||
      (!I.getType()->isDoubleTy() && !I.getOperand(0)->getType()->isDoubleTy()))
    return false;
  if (isa<FPTruncInst>(I))
    return !comesAsFloat(*I.getOperand(0));
  return !isa<FPExtInst>(I) || any_of(I.users(), [](const User *Next) {
    return !isNarrowed(*cast<Instruction>(Next)) &&
           !(passesOn(*Next) && endsAsFloat(*Next));
  });
}

} // namespace roofline
