#include "Amdgcn.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace roofline::reference {
namespace {

/// From the instruction tables of CDNA 2 and CDNA 3. One instruction multiplies
/// Blocks independent pairs of matrices.
struct Mfma {
  StringRef Name;
  uint64_t Blocks, M, N, K;
  Precision Unit;
};

constexpr Mfma Mfmas[] = {
    {"f32.32x32x1f32", 2, 32, 32, 1, Precision::Fp32},
    {"f32.16x16x1f32", 4, 16, 16, 1, Precision::Fp32},
    {"f32.4x4x1f32", 16, 4, 4, 1, Precision::Fp32},
    {"f32.32x32x2f32", 1, 32, 32, 2, Precision::Fp32},
    {"f32.16x16x4f32", 1, 16, 16, 4, Precision::Fp32},
    {"f32.32x32x4f16", 2, 32, 32, 4, Precision::TensorFp16},
    {"f32.16x16x4f16", 4, 16, 16, 4, Precision::TensorFp16},
    {"f32.4x4x4f16", 16, 4, 4, 4, Precision::TensorFp16},
    {"f32.32x32x8f16", 1, 32, 32, 8, Precision::TensorFp16},
    {"f32.16x16x16f16", 1, 16, 16, 16, Precision::TensorFp16},
    {"f32.32x32x4bf16.1k", 2, 32, 32, 4, Precision::TensorBf16},
    {"f32.4x4x4bf16.1k", 16, 4, 4, 4, Precision::TensorBf16},
    {"f32.32x32x8bf16.1k", 1, 32, 32, 8, Precision::TensorBf16},
    {"f32.16x16x16bf16.1k", 1, 16, 16, 16, Precision::TensorBf16},
    {"f32.16x16x8.xf32", 1, 16, 16, 8, Precision::TensorTf32},
    {"f32.32x32x4.xf32", 1, 32, 32, 4, Precision::TensorTf32},
    {"f32.16x16x32.fp8.bf8", 1, 16, 16, 32, Precision::TensorFp8},
    {"f32.32x32x16.bf8.fp8", 1, 32, 32, 16, Precision::TensorFp8},
    {"i32.4x4x4i8", 16, 4, 4, 4, Precision::TensorInt8},
    {"i32.16x16x32.i8", 1, 16, 16, 32, Precision::TensorInt8},
    {"i32.32x32x16.i8", 1, 32, 32, 16, Precision::TensorInt8},
    {"f64.16x16x4f64", 1, 16, 16, 4, Precision::TensorFp64},
    {"f64.4x4x4f64", 4, 4, 4, 4, Precision::TensorFp64}};

/// It is counted, but not computed. The whole wave does it, whichever of its
/// lanes are active.
bool decodeMfma(Emitter &Out, CallInst &Call, StringRef Name) {
  const Mfma *Row =
      find_if(Mfmas, [&](const Mfma &Each) { return Each.Name == Name; });
  if (Row == std::end(Mfmas))
    return false;
  Out.ifEqual(Out.compute({.Code = Opcode::IsFirstLane, .A = Out.instance()}),
              Out.constant(1), [&] {
                Out.count(Row->Unit,
                          2 * Row->Blocks * Row->M * Row->N * Row->K);
              });
  return Out.forward(Call, Call.getArgOperand(2));
}

/// Adds to its second operand the bits of the first that stand for lanes below
/// this one.
bool decodeMbcnt(Emitter &Out, CallInst &Call, bool IsHigh) {
  Register Below = Out.compute(
      Opcode::Sub, Out.compute(Opcode::Shl, Out.constant(1), LaneId),
      Out.constant(1));
  Register Bits = Out.compute(Opcode::And, Out.part(Below, IsHigh, 32),
                              Out.Registers[Call.getArgOperand(0)]);
  Out.emit({.Code = Opcode::Add,
            .Bits = 32,
            .Result = Out.Registers[&Call],
            .A = Out.compute({.Code = Opcode::Evaluate,
                              .A = Bits,
                              .Function = findBuiltin("popc")}),
            .B = Out.Registers[Call.getArgOperand(1)]});
  return true;
}

bool decodeIndex(Emitter &Out, CallInst &Call, StringRef Query) {
  auto First = StringSwitch<std::optional<Register>>(Query)
                   .Case("local_id", ThreadIdx)
                   .Case("group_id", BlockIdx)
                   .Case("local_size", BlockDim)
                   .Case("num_groups", GridDim)
                   .Default(std::nullopt);
  const auto *Axis = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (First && Axis)
    Out.move(Out.Registers[&Call], *First + Axis->getZExtValue());
  return First && Axis;
}

} // namespace

bool decodeAmdgcnCall(Emitter &Out, CallInst &Call, StringRef Callee) {
  if (Callee.consume_front("__ockl_get_"))
    return decodeIndex(Out, Call, Callee);
  if (!Callee.consume_front("llvm.amdgcn."))
    return false;
  if (Callee.consume_front("mfma."))
    return decodeMfma(Out, Call, Callee);
  if (Callee.consume_front("mbcnt."))
    return decodeMbcnt(Out, Call, Callee == "hi");
  // A thread sees its wave as copies of itself.
  if (Callee == "ds.bpermute")
    return Out.forward(Call, Call.getArgOperand(1));
  if (Callee.starts_with("readfirstlane") || Callee.starts_with("readlane"))
    return Out.forward(Call, Call.getArgOperand(0));
  if (Callee == "ballot.i64") {
    Out.emit({.Code = Opcode::SignExtend,
              .Bits = 1,
              .Result = Out.Registers[&Call],
              .A = Out.Registers[Call.getArgOperand(0)],
              .Immediate = 64});
    return true;
  }
  if (is_contained({"s.barrier", "wave.barrier"}, Callee))
    return true;
  StringRef Stem = Callee.split('.').first;
  StringRef Builtin = StringSwitch<StringRef>(Stem)
                          .Case("rcp", "frcp")
                          .Case("rsq", "rsqrt")
                          .Case("log", "log2")
                          .Case("sqrt", Stem)
                          .Case("exp2", Stem)
                          .Default("");
  return Out.callBuiltin(Call, Builtin, Call.args());
}

} // namespace roofline::reference
