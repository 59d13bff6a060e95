// Inline PTX, NVVM's intrinsics and libdevice's own functions, as code for the
// sampler.

#include "passes/target/nvptx/Nvptx.h"
#include "passes/target/nvptx/Opcodes.h"
#include "passes/target/nvptx/Semantics.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace roofline {
namespace {

using sampler::Register;
using Parts = CodeBuilder::Parts;

std::optional<sampler::Update> updateOf(const Mnemonic &Op) {
  using enum sampler::Update;
  for (auto [Name, How] : {std::pair("add", Add),
                           {"exch", Exchange},
                           {"cas", Swap},
                           {"and", And},
                           {"or", Or},
                           {"xor", Xor},
                           {"min", Min},
                           {"max", Max},
                           {"inc", Increment},
                           {"dec", Decrement}})
    if (Op.has(Name))
      return How;
  return std::nullopt;
}

/// A swap's \p Operands are what it expects, and then what it stores.
Register atomicUpdate(CodeBuilder &B, sampler::Update How, sampler::Number Type,
                      Register Address, ArrayRef<Register> Operands) {
  return B.update(How, Type, Address, B.bits(Operands.back(), 0, Type.Bits),
                  How == sampler::Update::Swap
                      ? B.bits(Operands[0], 0, Type.Bits)
                      : sampler::Zero);
}

bool breaksOrder(const Mnemonic &Op) {
  return any_of(std::array{"mbarrier", "mapa", "bulk", "clusterlaunchcontrol",
                           "arrive", "count"},
                [&](StringRef Part) { return Op.has(Part); }) ||
         Op.str().starts_with("barrier.cluster");
}

/// One that waits for the whole block; \p Vote matters if it reduces.
Register blockBarrier(CodeBuilder &B, const Mnemonic &Op, Register Vote) {
  if (!Op.has("popc") && !Op.has("and") && !Op.has("or"))
    return B.barrier(sampler::Zero);
  Vote = B.compare(Op.has("and") ? sampler::Equal : sampler::Greater,
                   CodeBuilder::Word, Vote, sampler::Zero);
  Register Total = B.barrier(Vote);
  return Op.has("popc")
             ? Total
             : B.compare(Op.has("and") ? sampler::Equal : sampler::Greater,
                         CodeBuilder::Word, Total, sampler::Zero);
}

class AsmTranslation {
public:
  AsmTranslation(CodeBuilder &B, const CallBase &Asm) : B(B), Asm(Asm) {
    auto Constraints =
        cast<InlineAsm>(Asm.getCalledOperand())->ParseConstraints();
    unsigned Argument = 0;
    for (auto [Index, Constraint] : enumerate(Constraints))
      if (const Value *Given =
              Constraint.hasArg() ? Asm.getArgOperand(Argument++) : nullptr) {
        Register Bits = B.partsOf(*Given)[0];
        Values["$" + utostr(Index)] =
            isa<ConstantInt>(Given)
                ? B.constant(cast<ConstantInt>(Given)->getSExtValue())
                : Bits;
      }
    for (auto [Index, Constraint] : enumerate(Constraints))
      if (Constraint.hasMatchingInput())
        Values["$" + utostr(Index)] =
            read("$" + utostr(Constraint.MatchingInput));
  }

  bool run() {
    std::vector<PtxStatement> Statements = parsePtx(textWithConstants(Asm));
    if (any_of(Statements,
               [](const PtxStatement &S) { return breaksOrder(S.Op); }))
      B.loseOrder();
    if (any_of(Statements,
               [](const PtxStatement &S) {
                 return effectOf(S.Op) == Effect::Jump;
               }) ||
        !all_of(Statements,
                [&](const PtxStatement &S) { return translate(S); }))
      return false;
    Parts Outputs;
    Type *Result = Asm.getType();
    for (Type *Each : Result->isStructTy()
                          ? Result->subtypes()
                          : ArrayRef(Result).drop_back(Result->isVoidTy()))
      Outputs.push_back(B.bits(read("$" + utostr(Outputs.size())), 0,
                               CodeBuilder::numberOf(*Each).Bits));
    B.define(Asm, Outputs);
    return true;
  }

private:
  Register read(StringRef Word, sampler::Number Type = {}) {
    if (Word.consume_front("!"))
      return B.negation(read(Word));
    if (auto Known = Values.find(Word); Known != Values.end())
      return Known->second;
    if (Word.consume_front("%"))
      return readPtxRegister(B, Word);
    uint64_t Bits = 0;
    if (double Real = 0;
        Type.isReal() && Word.contains('.') && to_float(Word, Real))
      return B.realConstant(Type, Real);
    if (Word.starts_with_insensitive("0f") ||
        Word.starts_with_insensitive("0d"))
      return to_integer(Word.drop_front(2), Bits, 16) ? B.constant(Bits)
                                                      : sampler::Unknown;
    bool IsNegative = Word.consume_front("-");
    return to_integer(Word.rtrim('U'), Bits, 0)
               ? B.constant(IsNegative ? -Bits : Bits)
               : sampler::Unknown;
  }

  Parts readAll(ArrayRef<std::string> Operands, sampler::Number Type) {
    Parts All;
    for (StringRef Operand : Operands)
      for (StringRef Word : Operand.starts_with("!")
                                ? SmallVector<StringRef>{Operand}
                                : operandWords(Operand))
        All.push_back(read(Word, Type));
    return All;
  }

  Register address(StringRef Operand, bool IsShared) {
    Register Sum = sampler::Zero;
    for (StringRef Word : operandWords(Operand))
      Sum = Sum == sampler::Zero
                ? read(Word)
                : B.emit(sampler::Op::Add, CodeBuilder::Wide, Sum, read(Word));
    return IsShared ? B.inSharedMemory(Sum) : Sum;
  }

  void assign(StringRef Operand, ArrayRef<Register> Results, Register If) {
    for (auto [Index, Word] : enumerate(operandWords(Operand))) {
      Register New = Index < Results.size() ? Results[Index] : sampler::Unknown;
      New = If == sampler::One ? New : B.select(If, New, read(Word));
      Values[Word] = New;
    }
  }

  bool access(const PtxStatement &S, Effect What, Register If) {
    unsigned Bytes = typeBits(S.Op.type()) / 8, Count = S.Op.repeat('v');
    size_t Place = StringRef(S.Operands[0]).starts_with("[") ? 0 : 1;
    if (Bytes == 0 || Bytes > 8 || S.Operands.size() < 2 || S.Op.has("async") ||
        S.Op.has("param"))
      return false;
    sampler::Number Type = ptxNumber(S.Op.type());
    Register At = address(S.Operands[Place], S.Op.has("shared"));
    size_t Sources = What == Effect::Load ? 0 : S.Op.has("cas") ? 2 : 1;
    Parts Operands = readAll(
              ArrayRef(S.Operands).drop_front(Place + 1).take_front(Sources),
              Type),
          Results;
    if (What == Effect::Atomic) {
      std::optional<sampler::Update> How = updateOf(S.Op);
      if (!How || If != sampler::One || Count != 1 || Type.Bits != 8 * Bytes ||
          Operands.empty())
        return false;
      Results = {atomicUpdate(B, *How, Type, At, Operands)};
    }
    for (int64_t Index = 0; Index < Count && What != Effect::Atomic; ++Index)
      if (What == Effect::Store)
        B.store(Bytes, At, Index * Bytes,
                Index < std::ssize(Operands) ? Operands[Index]
                                             : sampler::Unknown,
                If);
      else
        Results.push_back(B.convert(
            Type.Is == sampler::Number::Signed ? Type : CodeBuilder::Wide,
            CodeBuilder::Wide, B.load(Bytes, At, Index * Bytes, true, If)));
    if (Place == 1)
      assign(S.Operands[0], Results, If);
    return true;
  }

  /// mov also packs and unpacks.
  Parts move(const PtxStatement &S, ArrayRef<Register> Sources) {
    unsigned Bits = typeBits(S.Op.type()),
             Count = operandWords(S.Operands[0]).size();
    Register Whole = sampler::Zero;
    for (auto [Index, Each] : enumerate(Sources))
      Whole = B.concatenate(Whole, Index * Bits / Sources.size(),
                            B.bits(Each, 0, Bits / Sources.size()));
    Parts Pieces;
    for (unsigned Index = 0; Index < Count; ++Index)
      Pieces.push_back(B.bits(Whole, Index * Bits / Count, Bits / Count));
    return Pieces;
  }

  /// False if it may write to memory in a way that is not followed.
  bool translate(const PtxStatement &S) {
    Register If = S.Predicate.empty() ? sampler::One
                  : S.Negated         ? B.negation(read(S.Predicate))
                                      : read(S.Predicate);
    Effect What = effectOf(S.Op);
    if (S.Operands.empty())
      return What != Effect::NotUnderstood;
    if (What == Effect::Load || What == Effect::Store || What == Effect::Atomic)
      return access(S, What, If);
    if (What == Effect::AsyncCopy && S.Operands.size() == 3) {
      Register To = address(S.Operands[0], true),
               From = address(S.Operands[1], false);
      B.transfer(sampler::Op::Copy, To, From,
                 B.select(If, read(S.Operands[2]), sampler::Zero));
      return true;
    }
    if (What > Effect::MatrixProduct)
      return false;
    StringRef Name = S.Op.parts().front();
    if (Name.starts_with("bar") && !S.Op.has("warp") && !breaksOrder(S.Op)) {
      // With a count of threads, it is for a part of the block.
      if (S.Operands.size() != (S.Op.has("red") ? 3 : 1) ||
          If != sampler::One) {
        B.loseOrder();
        return false;
      }
      if (Register Result = blockBarrier(B, S.Op, read(S.Operands.back()));
          S.Op.has("red"))
        assign(S.Operands[0], Result, If);
    } else if ((S.Operands.size() > 1 || Name == "activemask") &&
               !StringRef(S.Operands[0]).starts_with("[")) {
      Parts Sources =
          readAll(ArrayRef(S.Operands).drop_front(), ptxNumber(S.Op.type()));
      bool Packs = Name == "mov" &&
                   is_contained({"b16", "b32", "b64"}, S.Op.type()) &&
                   !Sources.empty();
      assign(S.Operands[0],
             Packs                           ? move(S, Sources)
             : What == Effect::MatrixProduct ? Parts()
                                             : evaluatePtx(B, S.Op, Sources),
             If);
    }
    return true;
  }

  CodeBuilder &B;
  const CallBase &Asm;
  StringMap<Register> Values;
};

/// The PTX type of a letter or two in an intrinsic's name, or of a word in one
/// of libdevice's.
StringRef typeNamed(StringRef Word) {
  return StringSwitch<StringRef>(Word)
      .Cases({"f", "float"}, "f32")
      .Cases({"d", "double"}, "f64")
      .Cases({"h", "half"}, "f16")
      .Cases({"i", "int"}, "s32")
      .Cases({"ui", "uint"}, "u32")
      .Cases({"ll", "longlong"}, "s64")
      .Case("ull", "u64")
      .Default("");
}

/// As in "f2i.rn" and "float2int_rn". Empty for any other name.
std::string conversionNamed(StringRef Types, StringRef Rounding) {
  StringRef From = typeNamed(Types.split('2').first),
            To = typeNamed(Types.split('2').second);
  if (From.empty() || To.empty())
    return "";
  Rounding = StringSwitch<StringRef>(Rounding)
                 .Case("rd", "rm")
                 .Case("ru", "rp")
                 .Default(Rounding);
  return ("cvt." + Rounding + (From[0] == 'f' && To[0] != 'f' ? "i." : ".") +
          To + "." + From)
      .str();
}

std::optional<Parts> libraryFunction(CodeBuilder &B, StringRef Name,
                                     ArrayRef<Register> X) {
  if (Name.contains("_as_"))
    return Parts{X[0]};
  if (Name == "double2loint" || Name == "double2hiint")
    return Parts{B.bits(X[0], Name == "double2loint" ? 0 : 32, 32)};
  if (Name == "hiloint2double")
    return Parts{B.concatenate(X[1], 32, X[0])};
  // It leaves out the bits that would copy a sign.
  if (Name == "byte_perm")
    return evaluatePtx(
        B, Mnemonic("prmt.b32"),
        {X[0], X[1],
         B.withConstant(sampler::Op::And, CodeBuilder::Word, X[2], 0x7777)});
  std::string Conversion =
      conversionNamed(Name.split('_').first, Name.split('_').second);
  return Conversion.empty()
             ? std::nullopt
             : std::optional(evaluatePtx(B, Mnemonic(Conversion), X));
}

std::optional<Parts> intrinsic(CodeBuilder &B, const CallBase &Call,
                               StringRef Name, Parts X) {
  if (Name.consume_front("read.ptx.sreg."))
    return Parts{readPtxRegister(B, Name)};
  Mnemonic Op(Name);
  SmallVector<StringRef> Words = Op.parts();
  StringRef Family = Words[0];
  sampler::Number Type = CodeBuilder::numberOf(*Call.getType(), true);
  if (breaksOrder(Op) || Name == "barrier.sync.cnt") {
    B.loseOrder();
    return std::nullopt;
  }
  if (Family.starts_with("bar"))
    return Op.has("warp") ? Parts()
                          : Parts{blockBarrier(
                                B, Op, X.empty() ? sampler::Zero : X.back())};
  if (Family == "atomic" && updateOf(Op))
    return Parts{
        atomicUpdate(B, *updateOf(Op), Type, X[0], ArrayRef(X).drop_front())};
  if (Family == "ldu" && !Call.getType()->isVectorTy())
    return Parts{B.load(Type.Bits / 8, X[0], 0, false)};
  if (effectOf(Op) == Effect::AsyncCopy && X.size() == 2) {
    B.transfer(sampler::Op::Copy, B.inSharedMemory(X[0]), X[1],
               B.constant(Op.has("16")  ? 16
                          : Op.has("8") ? 8
                                        : 4));
    return Parts();
  }
  // PTX has the mask of members last.
  if (Op.has("sync") && is_contained({"shfl", "vote", "match"}, Family))
    std::rotate(X.begin(), X.begin() + 1, X.end());
#if ROOFLINE_SWAPS_REDUX_OPERANDS
  if (Family == "redux")
    std::swap(X[0], X[1]);
#endif
  std::string Spelled =
      conversionNamed(Family, Words.size() > 1 ? Words[1] : "");
  if (Family == "redux")
    Spelled = ("redux.sync." + Words[2].ltrim('u') +
               (Words[2][0] == 'u'   ? ".u32"
                : Words[2][0] == 'f' ? ".f32"
                                     : ".s32"))
                  .str();
  else if (is_contained({"shfl", "vote", "match", "activemask", "prmt"},
                        Family))
    Spelled = (Name + ".b32").str();
  else if (Spelled.empty() && Type.Is == sampler::Number::Real &&
           !Call.getType()->isVectorTy() && Call.doesNotAccessMemory())
    Spelled = (Name.drop_front(is_contained({"fabs", "fmin", "fmax"}, Family)) +
               ".f" + Twine(Type.Bits))
                  .str();
  return Spelled.empty() ? std::nullopt
                         : std::optional(evaluatePtx(B, Mnemonic(Spelled), X));
}

} // namespace

bool NvptxTarget::translate(CodeBuilder &B, const CallBase &Call) const {
  if (Call.isInlineAsm())
    return AsmTranslation(B, Call).run();
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || (!isOwnIntrinsic(*Callee) &&
                  (mathNameOf(*Callee).empty() || Call.arg_empty())))
    return false;
  Parts Arguments;
  for (const Value *Each : Call.args())
    append_range(Arguments, B.partsOf(*Each));
  std::optional<Parts> Results =
      isOwnIntrinsic(*Callee)
          ? intrinsic(B, Call, Callee->getName().drop_front(NvvmPrefix.size()),
                      Arguments)
          : libraryFunction(B, mathNameOf(*Callee), Arguments);
  if (!Results)
    return false;
  // A conversion fills its register.
  if (Call.getType()->isIntegerTy() && !Results->empty())
    Results->front() =
        B.bits(Results->front(), 0, Call.getType()->getIntegerBitWidth());
  B.define(Call, *Results);
  return true;
}

} // namespace roofline
