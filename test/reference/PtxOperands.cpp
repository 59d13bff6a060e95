#include "PtxOperands.h"
#include "Externals.h"
#include "Scalar.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace roofline::reference {

PtxOperands::PtxOperands(Emitter &Out, CallInst &Call) : Out(Out) {
  auto Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints();
  auto Lanes = Out.Registers.lanesOf(Call.getType());
  size_t Outputs = Lanes.size();
  Register Results = Out.Registers[&Call];
  for (auto [I, Constraint] : enumerate(Constraints)) {
    if (Constraint.Type == InlineAsm::isClobber)
      continue;
    if (Constraint.isIndirect ||
        (I < Outputs) != (Constraint.Type == InlineAsm::isOutput)) {
      AllUnderstood = false;
      return;
    }
    Register Holder = I < Outputs
                          ? Results + I
                          : Out.Registers[Call.getArgOperand(I - Outputs)];
    Scopes.front()["$" + std::to_string(I)] = {
        .Holder = Holder, .Bits = I < Outputs ? Lanes[I].Bits : 64};
    if (Constraint.hasMatchingInput())
      Out.move(Holder, Out.Registers[Call.getArgOperand(
                           Constraint.MatchingInput - Outputs)]);
  }
}

bool PtxOperands::closeScope() {
  if (Scopes.size() == 1)
    return false;
  Scopes.pop_back();
  return true;
}

void PtxOperands::declare(StringRef Name, bool IsPredicate) {
  auto [Stem, Suffix] = Name.split('<');
  unsigned Count = 0;
  if (Suffix.consumeInteger(10, Count))
    Scopes.back()[Name] = {Out.Registers.temporary(), IsPredicate};
  for (unsigned I = 0; I < Count; ++I)
    declare((Stem + Twine(I)).str(), IsPredicate);
}

bool PtxOperands::isPredicate(StringRef Name) {
  const Variable *Named = find(Name.ltrim('!'));
  return Named && Named->IsPredicate;
}

PtxOperands::Variable *PtxOperands::find(StringRef Name) {
  for (auto &Scope : reverse(Scopes))
    if (auto Found = Scope.find(Name); Found != Scope.end())
      return &Found->second;
  return nullptr;
}

static std::optional<uint64_t> parseNumber(StringRef Text, PtxType Type) {
  uint64_t Bits = 0;
  if (Text.consume_front_insensitive("0f") ||
      Text.consume_front_insensitive("0d"))
    return Text.getAsInteger(16, Bits) ? std::nullopt : std::optional(Bits);
  if (double Real = 0;
      Type.Real && Type.laneBits() >= 32 && !Text.getAsDouble(Real))
    return fromReal(Real, Type.Bits);
  bool IsNegative = Text.consume_front("-");
  if (Text.rtrim('U').getAsInteger(0, Bits))
    return std::nullopt;
  return truncate(IsNegative ? -Bits : Bits, Type.Bits);
}

std::optional<uint64_t> PtxOperands::literal(StringRef Text, PtxType Type) {
  const Variable *Named = find(Text);
  return Named ? Named->Literal : parseNumber(Text, Type);
}

Register PtxOperands::read(StringRef Text, PtxType Type) {
  if (Text.consume_front("!"))
    return Out.compute(Opcode::Xor, read(Text, Type), Out.constant(1));
  if (const Variable *Named = find(Text))
    return Out.compute(
        {.Code = Opcode::Truncate, .A = Named->Holder, .Immediate = Type.Bits});
  if (std::optional<uint64_t> Number = parseNumber(Text, Type))
    return Out.constant(*Number);
  std::optional<Register> Special =
      Text.consume_front("%") ? specialRegister(Text) : std::nullopt;
  AllUnderstood &= Special.has_value();
  return Special.value_or(Discarded);
}

void PtxOperands::write(StringRef Text, Register Value,
                        std::optional<uint64_t> Literal) {
  if (Variable *Named = find(Text)) {
    Out.emit({.Code = Opcode::Truncate,
              .Result = Named->Holder,
              .A = Value,
              .Immediate = Named->Bits});
    Named->Literal = Literal;
  } else {
    AllUnderstood &= Text == "_";
  }
}

Register PtxOperands::address(StringRef Text, bool IsShared) {
  AllUnderstood &= Text.consume_front("[") && Text.consume_back("]");
  auto [Base, Offset] = Text.split('+');
  Register Sum = read(Base.trim(), {64});
  if (!Offset.empty())
    Sum = Out.compute({.Code = Opcode::Index,
                       .Bits = 32,
                       .A = Sum,
                       .B = read(Offset.trim(), {32}),
                       .Immediate = 1});
  return IsShared ? Out.compute({.Code = Opcode::SharedToGeneric, .A = Sum})
                  : Sum;
}

SmallVector<StringRef> PtxOperands::elements(StringRef Text) {
  if (Text.consume_front("{"))
    Text.consume_back("}");
  return splitOperands(Text);
}

} // namespace roofline::reference
