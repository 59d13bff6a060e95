#include "passes/warp/Lanes.h"

#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace roofline {

/// Lanes compute modulo 2^64, as the kernel does.
static uint64_t lowBits(const Integer &Value) {
  return Value.fitsInt64() ? Value.toInt64() : Value.toBits(64).getZExtValue();
}

WarpEvaluator::WarpEvaluator(const Execution &Of, const Dim3 &Block,
                             int64_t Warp,
                             ArrayRef<std::pair<Var, int64_t>> Point)
    : Vars(Of.Vars), Sizes(Of.sizes()) {
  std::array<LaneValues, 3> Thread{};
  int64_t First = Warp * Sizes.WarpSize;
  Dim3 At{First % Block[0], First / Block[0] % Block[1],
          First / Block[0] / Block[1]};
  for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane) {
    Present[Lane] = At[2] < Block[2];
    for (auto [Axis, Index] : zip(Thread, At))
      Axis[Lane] = Index;
    for (int Axis = 0; ++At[Axis] == Block[Axis] && Axis < 2; ++Axis)
      At[Axis] = 0;
  }
  for (auto [V, Axis] : zip(Of.Indices, Thread))
    Known[V] = Axis;
  for (auto [V, Value] : Point)
    Known[V].fill(Value);
}

LaneValues WarpEvaluator::evaluate(const Affine &Form) {
  LaneValues Sum;
  Sum.fill(static_cast<int64_t>(lowBits(Form.constant())));
  for (const Term &T : Form.terms()) {
    uint64_t Coeff = lowBits(T.Coeff);
    const LaneValues &Values = valueOf(T.V);
    for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane)
      Sum[Lane] = static_cast<int64_t>(Sum[Lane] + Coeff * Values[Lane]);
  }
  return Sum;
}

LaneMask WarpEvaluator::holds(const Guard &When, LaneMask Among) {
  auto Clamped = [](const Integer &Limit) {
    return lesser(greater(Limit, INT64_MIN), INT64_MAX).toInt64();
  };
  for (const Constraint &B : When) {
    if (Among.none() || Vars.randomOf(B))
      continue;
    LaneValues Values = evaluate(B.Form);
    int64_t Lo = Clamped(B.Allowed.Lo), Hi = Clamped(B.Allowed.Hi);
    uint64_t Inside = 0;
    for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane)
      Inside |= uint64_t{Lo <= Values[Lane] && Values[Lane] <= Hi} << Lane;
    Among &= Inside;
  }
  return Among;
}

WarpAccess WarpEvaluator::evaluate(const Piecewise &Value) {
  WarpAccess Result;
  for (const Piece &P : Value.Pieces) {
    LaneMask Here = holds(P.When, Present & ~Result.Active);
    if (Here.none())
      continue;
    LaneValues Values = evaluate(P.Form);
    for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane)
      if (Here[Lane])
        Result.Address[Lane] = Values[Lane];
    Result.Active |= Here;
  }
  Result.OnData = OnData;
  return Result;
}

static int64_t apply(unsigned Opcode, unsigned Width, uint64_t A, uint64_t B) {
  uint64_t Mask = maskTrailingOnes<uint64_t>(Width);
  int64_t SignedA = SignExtend64(A, Width), SignedB = SignExtend64(B, Width);
  A &= Mask;
  B &= Mask;
  // Idle lanes compute too, and may do what is undefined.
  if ((Instruction::isIntDivRem(Opcode) && SignedB <= 0) ||
      (Instruction::isShift(Opcode) && B >= Width))
    return 0;
  auto Bits = [&]() -> uint64_t {
    switch (Opcode) {
    case Instruction::Mul:
      return A * B;
    case Instruction::UDiv:
      return A / B;
    case Instruction::URem:
      return A % B;
    case Instruction::SDiv:
      return SignedA / SignedB;
    case Instruction::SRem:
      return SignedA % SignedB;
    case Instruction::Shl:
      return A << B;
    case Instruction::LShr:
      return A >> B;
    case Instruction::AShr:
      return SignedA >> B;
    case Instruction::And:
      return A & B;
    case Instruction::Or:
      return A | B;
    default:
      return A ^ B;
    }
  };
  return SignExtend64(Bits(), Width);
}

LaneValues WarpEvaluator::compute(const LaneOperation &How) {
  LaneValues Result = evaluate(How.Left).Address,
             Right = evaluate(How.Right).Address;
  // Data that all lanes share moves them apart only together with their index.
  auto IsUniform = [&](const LaneValues &Values) {
    return all_of(seq(Sizes.WarpSize), [&](int64_t Lane) {
      return !Present[Lane] || Values[Lane] == Values[0];
    });
  };
  auto ReadsData = [&](const Piece &P) {
    return Vars.any<var::Unknown>(
        P.Form, [](const var::Unknown &Input) { return !Input.Computed; });
  };
  OnData |=
      !(IsUniform(Result) && IsUniform(Right)) &&
      any_of(concat<const Piece>(How.Left.Pieces, How.Right.Pieces), ReadsData);
  unsigned Width =
      std::min(64U, How.Operation->getType()->getIntegerBitWidth());
  for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane)
    Result[Lane] =
        apply(How.Operation->getOpcode(), Width, Result[Lane], Right[Lane]);
  return Result;
}

/// Lanes with the same inputs get the same value, and others the next in order.
LaneValues WarpEvaluator::guess(Var V) {
  const auto &Unknown = *Vars.as<var::Unknown>(V);
  std::array<uint64_t, MaxWarpSize> Keys;
  Keys.fill(V);
  for (Var Input : Unknown.VariesWith) {
    const LaneValues &Values = valueOf(Input);
    for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane)
      Keys[Lane] = (Keys[Lane] ^ Values[Lane]) * 0x9E3779B97F4A7C15;
  }
  LaneValues Result{};
  SmallDenseMap<uint64_t, int64_t, 2 * MaxWarpSize> Ranks;
  for (int Lane = 0; Lane < Sizes.WarpSize; ++Lane)
    Result[Lane] =
        Ranks.try_emplace(Keys[Lane] >> 1, Ranks.size()).first->second *
        (Unknown.IsPointer ? Sizes.SectorBytes : 1);
  OnData |= Ranks.size() > 1;
  return Result;
}

const LaneValues &WarpEvaluator::valueOf(Var V) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  const auto *Opaque = Vars.as<var::Unknown>(V);
  LaneValues Result{};
  if (const auto *Q = Vars.as<var::Quotient>(V)) {
    Result = evaluate(Q->Numerator);
    int64_t Divisor = lesser(Q->Divisor, INT64_MAX).toInt64();
    for (int64_t &Value : MutableArrayRef(Result).take_front(Sizes.WarpSize))
      Value = isPowerOf2_64(Divisor) ? Value >> Log2_64(Divisor)
                                     : divideFloorSigned(Value, Divisor);
  } else if (Vars.is<var::Address>(V)) {
    // Arrays lie far apart, in units of their alignment.
    Result.fill((int64_t{V} + 1) << 32);
  } else if (Opaque && Opaque->Computed) {
    Result = compute(*Opaque->Computed);
  } else if (Opaque) {
    Result = guess(V);
  }
  return Known[V] = Result;
}

} // namespace roofline
