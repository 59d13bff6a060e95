#include "Interpreter.h"
#include "Builtins.h"
#include "Decoder.h"
#include "Instances.h"
#include "Scalar.h"
#include "TensorMap.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline::reference {
namespace {

bool compareIntegers(const Operation &Op, uint64_t A, uint64_t B) {
  return ICmpInst::compare(APInt(Op.Bits, A), APInt(Op.Bits, B),
                           CmpInst::Predicate(Op.Immediate));
}

/// A predicate's four bits say which outcomes it accepts.
bool compareReals(const Operation &Op, double A, double B) {
  return Op.Immediate & (A == B  ? CmpInst::FCMP_OEQ
                         : A > B ? CmpInst::FCMP_OGT
                         : A < B ? CmpInst::FCMP_OLT
                                 : CmpInst::FCMP_UNO);
}

/// Saturates, as the GPU does.
uint64_t toInteger(double Real, unsigned Bits, bool IsUnsigned) {
  APSInt Result(Bits, IsUnsigned);
  bool IsExact = false;
  APFloat(Real).convertToInteger(Result, APFloat::rmTowardZero, &IsExact);
  return Result.getZExtValue();
}

uint64_t formatToDouble(uint64_t Bits, APFloat::Semantics Format) {
  const fltSemantics &From = APFloat::EnumToSemantics(Format);
  APFloat Real(From, APInt(APFloat::getSizeInBits(From), Bits));
  return fromReal(Real.convertToDouble(), 64);
}

uint64_t doubleToFormat(uint64_t Bits, APFloat::Semantics Format) {
  APFloat Real(toReal(Bits, 64));
  bool IsRounded = false;
  Real.convert(APFloat::EnumToSemantics(Format), APFloat::rmNearestTiesToEven,
               &IsRounded);
  return Real.bitcastToAPInt().getZExtValue();
}

bool overflows(const Operation &Op, int64_t A, int64_t B) {
  int64_t Result = 0;
  bool Overflow = Op.Code == Opcode::Add   ? AddOverflow(A, B, Result)
                  : Op.Code == Opcode::Sub ? SubOverflow(A, B, Result)
                                           : MulOverflow(A, B, Result);
  return Overflow || Result != toSigned(Result, Op.Bits);
}

/// Returns nothing where the result is undefined.
std::optional<uint64_t> arithmetic(const Operation &Op, uint64_t A,
                                   uint64_t B) {
  int64_t SignedA = toSigned(A, Op.Bits), SignedB = toSigned(B, Op.Bits);
  switch (Op.Code) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
    if (Op.NoSignedWrap && overflows(Op, SignedA, SignedB))
      return std::nullopt;
    return Op.Code == Opcode::Add   ? A + B
           : Op.Code == Opcode::Sub ? A - B
                                    : A * B;
  case Opcode::UDiv:
  case Opcode::URem:
    if (B == 0)
      return std::nullopt;
    return Op.Code == Opcode::UDiv ? A / B : A % B;
  case Opcode::SDiv:
  case Opcode::SRem:
    if (B == 0 || (SignedB == -1 && SignedA == minIntN(Op.Bits)))
      return std::nullopt;
    return Op.Code == Opcode::SDiv ? SignedA / SignedB : SignedA % SignedB;
  default:
    if (B >= Op.Bits)
      return std::nullopt;
    return Op.Code == Opcode::Shl    ? A << B
           : Op.Code == Opcode::LShr ? A >> B
                                     : uint64_t(SignedA >> B);
  }
}

class Interpreter {
public:
  Interpreter(const Program &Code, uint64_t MaxJumps, Memory &Device,
              Requests &Warps)
      : Code(Code), MaxJumps(MaxJumps), Device(Device), Warps(Warps),
        Registers(Code.Registers) {}

  Expected<Flops> runLaunch(const Launch &Shape) {
    copy(Shape.Grid.Sizes, &Registers[GridDim]);
    copy(Shape.Block.Sizes, &Registers[BlockDim]);
    copy(Shape.Cluster.Sizes, &Registers[ClusterDim]);
    BlockSize =
        Registers[BlockDim] * Registers[BlockDim + 1] * Registers[BlockDim + 2];
    do {
      if (ThreadInBlock == 0)
        placeInCluster();
      Registers[LaneId] = ThreadInBlock % Warps.lanes();
      Joined.clear();
      if (Error Failure = runThread())
        return Failure;
      if (Registers[LaneId] == 0)
        JoinedByFirstLane = Joined;
      if (Joined != JoinedByFirstLane)
        return createStringError(
            "a warp diverges at a matrix instruction or an election");
      ThreadInBlock = (ThreadInBlock + 1) % BlockSize;
      if (ThreadInBlock % Warps.lanes() == 0)
        Warps.finishWarp();
    } while (advance(ThreadIdx, BlockDim) || advance(BlockIdx, GridDim));
    return Counted;
  }

private:
  /// Steps an index through its extent; returns false on coming back to zero.
  bool advance(Register Index, Register Extent) {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (++Registers[Index + Axis] < Registers[Extent + Axis])
        return true;
      Registers[Index + Axis] = 0;
    }
    return false;
  }

  void placeInCluster() {
    Registers[RankInCluster] = 0;
    Registers[ClusterSize] = 1;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      uint64_t Size = Registers[ClusterDim + Axis];
      Registers[ClustersInGrid + Axis] = Registers[GridDim + Axis] / Size;
      Registers[ClusterIdx + Axis] = Registers[BlockIdx + Axis] / Size;
      Registers[BlockInCluster + Axis] = Registers[BlockIdx + Axis] % Size;
      Registers[RankInCluster] +=
          Registers[BlockInCluster + Axis] * Registers[ClusterSize];
      Registers[ClusterSize] *= Size;
    }
  }

  uint64_t evaluate(const Operation &Op, uint64_t A, uint64_t B, uint64_t C) {
    const Builtin &Function = *Op.Function;
    unsigned Bits = Op.Bits;
    if (Function.OnIntegers) {
      int64_t Operands[] = {toSigned(A, Bits), toSigned(B, Bits)};
      return truncate(Function.OnIntegers(Operands, Bits), Bits);
    }
    double Operands[] = {toReal(A, Bits), toReal(B, Bits), toReal(C, Bits)};
    return fromReal(Function.OnReals(Operands), Bits);
  }

  /// Returns whether the access stayed in bounds.
  bool access(const Operation &Op, uint64_t A, uint64_t B, uint64_t C) {
    bool IsBulk = Op.Code == Opcode::Copy || Op.Code == Opcode::Fill ||
                  Op.Code == Opcode::Read;
    uint64_t Address = A + Op.Immediate, Size = IsBulk ? C : (Op.Bits + 7) / 8;
    if (!Device.contains(Address, Size))
      return false;
    switch (Op.Code) {
    case Opcode::Copy:
      if (!Device.contains(B, Size))
        return false;
      Device.copy(Address, B, Size);
      return true;
    case Opcode::Fill:
      for (uint64_t I = 0; I < Size; ++I)
        Device.store(Address + I, 1, B);
      return true;
    case Opcode::Read:
      for (uint64_t I = 0; I < Size; ++I)
        Device.load(Address + I, 1, /*IsFloat=*/false);
      return true;
    case Opcode::Store:
      Device.store(Address, Size, B);
      return true;
    default:
      Registers[Op.Result] = truncate(
          Device.load(Address, Size, Op.Code == Opcode::LoadFloat), Op.Bits);
      return true;
    }
  }

  void request(const Operation &Op, uint64_t Address, uint64_t Instance,
               uint64_t Size) {
    Space Where = Device.spaceAt(Address);
    if (Where != Space::Private)
      Warps.record(
          {.Instance = deriveInstance(Instance, &Op - Code.Operations.data()),
           .Address = Address,
           .Size = Size,
           .Width = uint64_t(Op.Immediate),
           .Lane = unsigned(Registers[LaneId]),
           .Where = Where,
           .IsWrite = Op.Code == Opcode::RequestWrite});
  }

  Error runThread() {
    uint64_t Jumps = 0;
    for (size_t Next = Code.Entry;;) {
      const Operation &Op = Code.Operations[Next++];
      uint64_t A = Registers[Op.A], B = Registers[Op.B], C = Registers[Op.C];
      uint64_t &Result = Registers[Op.Result];
      switch (Op.Code) {
      case Opcode::Add:
      case Opcode::Sub:
      case Opcode::Mul:
      case Opcode::UDiv:
      case Opcode::SDiv:
      case Opcode::URem:
      case Opcode::SRem:
      case Opcode::Shl:
      case Opcode::LShr:
      case Opcode::AShr:
        if (std::optional<uint64_t> Value = arithmetic(Op, A, B))
          Result = truncate(*Value, Op.Bits);
        else
          return errorAt(*Op.Origin, "undefined arithmetic");
        break;
      case Opcode::And:
        Result = A & B;
        break;
      case Opcode::Or:
        Result = A | B;
        break;
      case Opcode::Xor:
        Result = A ^ B;
        break;
      case Opcode::ICmp:
        Result = compareIntegers(Op, A, B);
        break;
      case Opcode::FCmp:
        Result = compareReals(Op, toReal(A, Op.Bits), toReal(B, Op.Bits));
        break;
      case Opcode::Truncate:
        Result = truncate(A, Op.Immediate);
        break;
      case Opcode::SignExtend:
        Result = truncate(toSigned(A, Op.Bits), Op.Immediate);
        break;
      case Opcode::FloatToFloat:
        Result = fromReal(toReal(A, Op.Bits), Op.Immediate);
        break;
      case Opcode::FloatToSigned:
      case Opcode::FloatToUnsigned:
        Result = toInteger(toReal(A, Op.Bits), Op.Immediate,
                           Op.Code == Opcode::FloatToUnsigned);
        break;
      case Opcode::SignedToFloat:
        Result = fromReal(double(toSigned(A, Op.Bits)), Op.Immediate);
        break;
      case Opcode::UnsignedToFloat:
        Result = fromReal(double(A), Op.Immediate);
        break;
      case Opcode::FormatToDouble:
        Result = formatToDouble(A, APFloat::Semantics(Op.Immediate));
        break;
      case Opcode::DoubleToFormat:
        Result = doubleToFormat(A, APFloat::Semantics(Op.Immediate));
        break;
      case Opcode::SharedToGeneric:
        Result = Device.sharedToGeneric(A);
        break;
      case Opcode::JoinGroup:
        if (BlockSize % Op.Immediate)
          return errorAt(*Op.Origin, "the block ends inside a warp or group");
        Joined.push_back(&Op);
        Result = ThreadInBlock % Op.Immediate;
        break;
      case Opcode::IsFirstLane:
        Result =
            Warps.isFirstLane(deriveInstance(A, &Op - Code.Operations.data()));
        break;
      case Opcode::SetMapField:
        if (Error Failure =
                setMapField(A, MapField(Op.Immediate), C, B, Device))
          return errorAt(*Op.Origin, toString(std::move(Failure)));
        break;
      case Opcode::CopyMap:
        if (Error Failure = copyMap(A, B, Device))
          return errorAt(*Op.Origin, toString(std::move(Failure)));
        break;
      case Opcode::Count:
        Counted[Op.Immediate] += A;
        break;
      case Opcode::CountSharedRead:
        Device.countShared({.Read = A});
        break;
      case Opcode::CountSharedWrite:
        Device.countShared({.Write = A});
        break;
      case Opcode::CopyBox: {
        BoxCopy Copy{BoxAction(Op.Immediate), A, B,
                     ArrayRef(Registers).slice(Op.C, Op.Bits)};
        // ptxas issues one store or prefetch for the lanes that agree on it.
        uint64_t Key = deriveInstance(A, &Op - Code.Operations.data());
        for (uint64_t Each : ArrayRef(Registers).slice(Op.C, Op.Bits + 1))
          Key = deriveInstance(Key, Each);
        if (is_contained({BoxAction::Store, BoxAction::Prefetch},
                         Copy.Action) &&
            !Warps.isFirstLane(Key))
          break;
        if (Error Failure = copyBox(Copy, Device, Counted).moveInto(Result))
          return errorAt(*Op.Origin, toString(std::move(Failure)));
        break;
      }
      case Opcode::Move:
        Result = A;
        break;
      case Opcode::Select:
        Result = A ? B : C;
        break;
      case Opcode::Index:
        Result = A + uint64_t(toSigned(B, Op.Bits)) * Op.Immediate;
        break;
      case Opcode::Evaluate:
        Result = evaluate(Op, A, B, C);
        break;
      case Opcode::LoadInteger:
      case Opcode::LoadFloat:
      case Opcode::Store:
      case Opcode::Copy:
      case Opcode::Fill:
      case Opcode::Read:
        if (!access(Op, A, B, C))
          return errorAt(*Op.Origin, "access outside any object");
        break;
      case Opcode::RequestRead:
      case Opcode::RequestWrite:
        request(Op, A, B, C);
        break;
      case Opcode::DeriveInstance:
        Result = deriveInstance(A, Op.Immediate);
        break;
      case Opcode::Jump:
        if (++Jumps > MaxJumps)
          return errorAt(*Op.Origin, "a thread ran past --max-jumps");
        Next = Op.Immediate;
        break;
      case Opcode::JumpUnlessEqual:
        if (A != B)
          Next = Op.Immediate;
        break;
      case Opcode::Call:
        Result = std::exchange(Next, Op.Immediate);
        break;
      case Opcode::Return:
        Next = A;
        break;
      case Opcode::Exit:
        return Error::success();
      case Opcode::Trap:
        return errorAt(*Op.Origin, "the kernel trapped");
      }
    }
  }

  const Program &Code;
  uint64_t MaxJumps;
  Memory &Device;
  Requests &Warps;
  std::vector<uint64_t> Registers;
  Flops Counted = {};
  uint64_t BlockSize = 0, ThreadInBlock = 0;
  /// The operations that this thread, and its warp's first, did as a group.
  std::vector<const Operation *> Joined, JoinedByFirstLane;
};

} // namespace

Expected<Flops> execute(const Program &Code, const Launch &Shape,
                        uint64_t MaxJumps, Memory &Device, Requests &Warps) {
  return Interpreter(Code, MaxJumps, Device, Warps).runLaunch(Shape);
}

} // namespace roofline::reference
