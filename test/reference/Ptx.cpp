#include "Ptx.h"
#include "Matrix.h"
#include "PtxArithmetic.h"
#include "PtxCluster.h"
#include "PtxMemory.h"
#include "PtxTensorCopy.h"
#include "PtxTensorMemory.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace roofline::reference {
namespace {

constexpr PtxType Predicate{1}, Word32{32};

bool onlyWaitsOrOrders(const PtxStatement &S) {
  return is_contained({"bar", "barrier", "membar", "fence", "setmaxnreg"},
                      S.name())
             ? !S.has("red")
             : S.has("fence") || S.has("commit_group") || S.has("wait_group") ||
                   S.has("wait_all");
}

/// Each step returns whether the statement is supported.
class PtxDecoder {
public:
  PtxDecoder(Emitter &Out, CallInst &Call) : Out(Out), Names(Out, Call) {}

  bool decodeGuarded(const PtxStatement &S) {
    bool Supported = false;
    auto Decode = [&] { Supported = decode(S); };
    if (S.Guard.empty())
      Decode();
    else
      Out.ifEqual(Names.read(S.Guard, Predicate), Out.constant(1), Decode);
    return Supported && Names.allUnderstood();
  }

  /// Returns whether every branch has its label.
  bool resolveBranches() {
    for (auto [Jump, Label] : Branches) {
      if (!Labels.contains(Label))
        return false;
      Out.setTarget(Jump, Labels.at(Label));
    }
    return true;
  }

private:
  bool decode(const PtxStatement &S) {
    StringRef Name = S.name();
    if (Name == "{") {
      Names.openScope();
      return true;
    }
    if (Name == "}")
      return Names.closeScope();
    if (Name == "reg") {
      for (StringRef Declared : S.Operands)
        Names.declare(Declared, S.has("pred"));
      return true;
    }
    if (Name == ":")
      return Labels.try_emplace(S.Operands[0], Out.nextIndex()).second;
    if (Name == "bra" && S.Operands.size() == 1) {
      Branches.emplace_back(Out.emit({.Code = Opcode::Jump}), S.Operands[0]);
      return true;
    }
    if (onlyWaitsOrOrders(S) || (Name == "prefetch" && S.has("tensormap")))
      return true;
    if (Name == "mbarrier")
      return memoryBarrier(S);
    if (Name == "tensormap")
      return decodeMapChange(Out, Names, S);
    if (Name == "elect")
      return elect(S);
    if (Name == "mapa")
      return decodeMapa(Out, Names, S);
    if (Name == "clusterlaunchcontrol")
      return decodeLaunchControl(Out, Names, S);
    if (Name == "tcgen05")
      return decodeTensorMemory(Out, Names, S);
    if (Name == "mma" || Name == "wgmma")
      return decodeMatrixProduct(Out, S);
    if (Name == "ldmatrix" || Name == "stmatrix")
      return decodeMatrixRows(Out, Names, S);
    if (Name == "ld" || Name == "ldu" || Name == "st")
      return decodeLoadOrStore(Out, Names, S);
    if (Name == "atom" || Name == "red")
      return decodeAtomic(Out, Names, S);
    if (Name == "cp")
      return S.has("tensor") ? decodeTensorCopy(Out, Names, S)
                             : decodeAsyncCopy(Out, Names, S);

    auto Types = typesOf(S);
    if (Types.size() != (Name == "cvt" ? 2 : 1) || S.Operands.size() < 2)
      return false;
    if (Name == "mov")
      return move(S, Types[0]);
    if (Name == "shfl")
      return shuffle(S);
    PtxResult Result = compute(S, Types.front(), Types.back());
    if (Result)
      Names.write(S.Operands[0], *Result);
    return Result.has_value();
  }

  PtxResult compute(const PtxStatement &S, PtxType To, PtxType From) {
    StringRef Name = S.name();
    SmallVector<Register> Sources;
    for (StringRef Operand : drop_begin(S.Operands))
      Sources.push_back(Names.read(Operand, From));
    if (Name == "cvt")
      return conversion(Out, S, To, From, Sources);
    if (Name == "cvta")
      return S.has("shared") && !S.has("to")
                 ? Out.compute(
                       {.Code = Opcode::SharedToGeneric, .A = Sources[0]})
                 : Sources[0];
    if (Name == "setp" && Sources.size() == 2)
      return comparison(Out, S.Words[1], From, Sources[0], Sources[1]);
    if (Name == "selp" && Sources.size() == 3)
      return Out.compute({.Code = Opcode::Select,
                          .A = Sources[2],
                          .B = Sources[0],
                          .C = Sources[1]});
    if (From.Real)
      return realOperation(Out, Name, From, Sources,
                           spellsOneOperation(S, From) ? std::optional(1u)
                                                       : std::nullopt);
    if (S.has("hi") || S.has("sat") || S.has("cc") || S.has("relu"))
      return std::nullopt;
    if (S.has("wide") && Sources.size() >= 2) {
      To.Bits *= 2;
      for (unsigned I : {0, 1})
        Sources[I] = resized(Out, Sources[I], From, To.Bits);
      if (Sources.size() == 3)
        Sources[2] = Names.read(S.Operands[3], To);
    }
    return integerOperation(Out, Name, To, Sources);
  }

  /// Before sm_90, a bf16 add or mul has to be written a * 1 + b or a * b - 0.
  bool spellsOneOperation(const PtxStatement &S, PtxType Type) {
    if (S.name() != "fma" || Type.Unit != Precision::Bf16 ||
        S.Operands.size() != 4)
      return false;
    auto Holds = [&](unsigned Operand, uint64_t Bits) {
      return Names.literal(S.Operands[Operand], Type) ==
             (Type.Lanes == 2 ? Bits << 16 | Bits : Bits);
    };
    constexpr uint64_t One = 0x3f80, Minus = 0x8000;
    return Holds(1, One) || Holds(1, Minus | One) || Holds(2, One) ||
           Holds(2, Minus | One) || Holds(3, Minus);
  }

  /// Either side may be a list of parts.
  bool move(const PtxStatement &S, PtxType Type) {
    auto Targets = PtxOperands::elements(S.Operands[0]);
    auto Sources = PtxOperands::elements(S.Operands[1]);
    if (Sources.empty() || std::max(Sources.size(), Targets.size()) > Type.Bits)
      return false;
    PtxType Piece = Sources.size() == 1
                        ? Type
                        : PtxType{uint8_t(Type.Bits / Sources.size())};
    SmallVector<Register> Parts;
    for (StringRef Source : Sources)
      Parts.push_back(Names.read(Source, Piece));
    Register Whole = Out.packed(Parts, Piece.Bits);
    bool IsPlain = Targets.size() == 1 && S.Guard.empty();
    for (auto [I, Target] : enumerate(Targets))
      Names.write(Target, Out.part(Whole, I, Type.Bits / Targets.size()),
                  IsPlain ? Names.literal(S.Operands[1], Type) : std::nullopt);
    return true;
  }

  /// A thread receives its own value, but learns truly whether the source lane
  /// was in range.
  bool shuffle(const PtxStatement &S) {
    if (S.Operands.size() < 4)
      return false;
    auto And = [&](Register A, Register B) {
      return Out.compute(Opcode::And, A, B);
    };
    Register Low = Out.constant(WarpSize - 1);
    Register Distance = And(Names.read(S.Operands[2], Word32), Low);
    Register Control = Names.read(S.Operands[3], Word32);
    Register Segment = And(Out.part(Control, 1, 8), Low);
    auto InOwnSegment = [&](Register Lane) {
      return Out.compute(Opcode::Or, And(LaneId, Segment),
                         And(Lane, Out.compute(Opcode::Xor, Segment, Low)));
    };
    Register Source = S.has("idx") ? InOwnSegment(Distance)
                                   : Out.compute(S.has("up")     ? Opcode::Sub
                                                 : S.has("down") ? Opcode::Add
                                                                 : Opcode::Xor,
                                                 LaneId, Distance);
    PtxResult InRange = comparison(Out, S.has("up") ? "ge" : "le", {64, true},
                                   Source, InOwnSegment(Control));
    auto [Value, Flag] = S.Operands[0].split('|');
    Names.write(Value.trim(), Names.read(S.Operands[1], Word32));
    if (!Flag.empty())
      Names.write(Flag.trim(), *InRange);
    return true;
  }

  /// Every wait succeeds at once, so the state of a barrier is never needed.
  bool memoryBarrier(const PtxStatement &S) {
    if (S.Operands.empty() || S.has("pending_count"))
      return false;
    if (S.has("try_wait") || S.has("test_wait"))
      Names.write(S.Operands[0], Out.constant(1));
    return true;
  }

  /// A whole warp elects its first lane.
  bool elect(const PtxStatement &S) {
    if (S.Operands.size() != 2)
      return false;
    Register Zero = Out.constant(0);
    Out.trapUnless(CmpInst::ICMP_EQ, Names.read(S.Operands[1], Word32),
                   Out.constant(UINT32_MAX));
    Register Lane =
        Out.compute({.Code = Opcode::JoinGroup, .Immediate = WarpSize});
    auto [Leader, Flag] = S.Operands[0].split('|');
    Names.write(Leader.trim(), Zero);
    Names.write(Flag.trim(), *comparison(Out, "eq", Word32, Lane, Zero));
    return true;
  }

  Emitter &Out;
  PtxOperands Names;
  StringMap<size_t> Labels;
  SmallVector<std::pair<size_t, StringRef>> Branches;
};

} // namespace

bool decodeInlinePtx(Emitter &Out, CallInst &Call) {
  std::string Text =
      withoutComments(cast<InlineAsm>(Call.getCalledOperand())->getAsmString());
  PtxDecoder Decoder(Out, Call);
  return all_of(parsePtx(Text),
                [&](const PtxStatement &Statement) {
                  return Decoder.decodeGuarded(Statement);
                }) &&
         Decoder.resolveBranches();
}

} // namespace roofline::reference
