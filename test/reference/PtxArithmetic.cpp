#include "PtxArithmetic.h"

#include "support/LlvmVersions.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace roofline::reference {

Register resized(Emitter &Out, Register Value, PtxType From, unsigned Bits) {
  return Out.compute(
      {.Code = From.IsSigned ? Opcode::SignExtend : Opcode::Truncate,
       .Bits = From.Bits,
       .A = Value,
       .Immediate = Bits});
}

static Register laneAsDouble(Emitter &Out, Register Whole, PtxType Type,
                             unsigned Lane) {
  return Out.compute({.Code = Opcode::FormatToDouble,
                      .A = Out.part(Whole, Lane, Type.laneBits()),
                      .Immediate = *Type.Real});
}

static Register fromDoubles(Emitter &Out, ArrayRef<Register> Lanes,
                            PtxType Type) {
  SmallVector<Register> Parts;
  for (Register Lane : Lanes)
    Parts.push_back(Out.compute(
        {.Code = Opcode::DoubleToFormat, .A = Lane, .Immediate = *Type.Real}));
  return Out.packed(Parts, Type.laneBits());
}

PtxResult realOperation(Emitter &Out, StringRef Name, PtxType Type,
                        ArrayRef<Register> Sources,
                        std::optional<unsigned> Flops) {
  const Builtin *Function =
      findBuiltin(StringSwitch<std::string>(Name)
                      .Cases({"add", "sub", "mul", "div", "rcp", "neg", "abs",
                              "min", "max"},
                             "f" + Name.str())
                      .Case("mad", "fma")
                      .Case("ex2", "exp2")
                      .Case("lg2", "log2")
                      .Default(Name.str()));
  if (!Function || !Function->OnReals || !Type.Unit)
    return std::nullopt;
  SmallVector<Register> Lanes;
  for (unsigned Lane = 0; Lane < Type.Lanes; ++Lane) {
    Operation Op{.Code = Opcode::Evaluate, .Function = Function};
    for (auto [Field, Source] : zip(std::array{&Op.A, &Op.B, &Op.C}, Sources))
      *Field = laneAsDouble(Out, Source, Type, Lane);
    Lanes.push_back(Out.compute(Op));
  }
  Out.count(*Type.Unit, Type.Lanes * Flops.value_or(Function->Flops));
  return fromDoubles(Out, Lanes, Type);
}

PtxResult integerOperation(Emitter &Out, StringRef Name, PtxType Type,
                           ArrayRef<Register> Sources) {
  if (Sources.size() == 1 && Name == "neg")
    return integerOperation(Out, "sub", Type, {Out.constant(0), Sources[0]});
  if (Sources.size() == 1 && Name == "not")
    return integerOperation(Out, "sub", Type, {Out.constant(-1), Sources[0]});
  if (Sources.size() == 3 && Name == "mad")
    return integerOperation(
        Out, "add", Type,
        {Out.compute(Opcode::Mul, Sources[0], Sources[1]), Sources[2]});
  if (Sources.size() != 2)
    return std::nullopt;
  Operation Op{.Code = Opcode::Evaluate,
               .Bits = Type.Bits,
               .A = Sources[0],
               .B = Sources[1]};
  if (Name == "min" || Name == "max") {
    Op.Function = findBuiltin((Type.IsSigned ? "s" : "u") + Name.str());
    return Out.compute(Op);
  }
  std::optional<Opcode> Code =
      StringSwitch<std::optional<Opcode>>(Name)
          .Case("add", Opcode::Add)
          .Case("sub", Opcode::Sub)
          .Case("mul", Opcode::Mul)
          .Case("div", Type.IsSigned ? Opcode::SDiv : Opcode::UDiv)
          .Case("rem", Type.IsSigned ? Opcode::SRem : Opcode::URem)
          .Case("shl", Opcode::Shl)
          .Case("shr", Type.IsSigned ? Opcode::AShr : Opcode::LShr)
          .Case("and", Opcode::And)
          .Case("or", Opcode::Or)
          .Case("xor", Opcode::Xor)
          .Default(std::nullopt);
  if (!Code)
    return std::nullopt;
  Op.Code = *Code;
  return Out.compute(Op);
}

PtxResult comparison(Emitter &Out, StringRef Relation, PtxType Type, Register A,
                     Register B) {
  struct Row {
    StringRef Name;
    CmpInst::Predicate Unsigned, Signed, Real;
  };
  static constexpr Row Relations[] = {
      {"eq", CmpInst::ICMP_EQ, CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ},
      {"ne", CmpInst::ICMP_NE, CmpInst::ICMP_NE, CmpInst::FCMP_ONE},
      {"lt", CmpInst::ICMP_ULT, CmpInst::ICMP_SLT, CmpInst::FCMP_OLT},
      {"le", CmpInst::ICMP_ULE, CmpInst::ICMP_SLE, CmpInst::FCMP_OLE},
      {"gt", CmpInst::ICMP_UGT, CmpInst::ICMP_SGT, CmpInst::FCMP_OGT},
      {"ge", CmpInst::ICMP_UGE, CmpInst::ICMP_SGE, CmpInst::FCMP_OGE}};
  Relation = StringSwitch<StringRef>(Relation)
                 .Case("lo", "lt")
                 .Case("ls", "le")
                 .Case("hi", "gt")
                 .Case("hs", "ge")
                 .Default(Relation);
  const Row *Found =
      find_if(Relations, [&](const Row &R) { return R.Name == Relation; });
  if (Found == std::end(Relations) || Type.Lanes > 1)
    return std::nullopt;
  if (Type.Real)
    return Out.compute({.Code = Opcode::FCmp,
                        .A = laneAsDouble(Out, A, Type, 0),
                        .B = laneAsDouble(Out, B, Type, 0),
                        .Immediate = Found->Real});
  return Out.compute(
      {.Code = Opcode::ICmp,
       .Bits = Type.Bits,
       .A = A,
       .B = B,
       .Immediate = Type.IsSigned ? Found->Signed : Found->Unsigned});
}

PtxResult conversion(Emitter &Out, const PtxStatement &Convert, PtxType To,
                     PtxType From, ArrayRef<Register> Sources) {
  if (Sources.size() * From.Lanes != To.Lanes)
    return std::nullopt;
  // An integer may become an address, so its value has to be right.
  if (!To.Real && (From.Real ? !Convert.has("rzi") : Convert.has("sat")))
    return std::nullopt;
  if (!To.Real && !From.Real)
    return resized(Out, resized(Out, Sources[0], From, To.Bits), To, 64);
  SmallVector<Register> Lanes;
  // Of two sources, the first goes to the upper lane.
  for (Register Source : reverse(Sources))
    for (unsigned Lane = 0; Lane < From.Lanes; ++Lane)
      Lanes.push_back(
          From.Real
              ? laneAsDouble(Out, Source, From, Lane)
              : Out.compute({.Code = From.IsSigned ? Opcode::SignedToFloat
                                                   : Opcode::UnsignedToFloat,
                             .Bits = From.Bits,
                             .A = Source,
                             .Immediate = 64}));
  if (To.Real)
    return fromDoubles(Out, Lanes, To);
  return Out.compute(
      {.Code = To.IsSigned ? Opcode::FloatToSigned : Opcode::FloatToUnsigned,
       .A = Lanes[0],
       .Immediate = To.Bits});
}

} // namespace roofline::reference
