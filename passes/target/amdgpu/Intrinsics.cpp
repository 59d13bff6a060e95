// Spells out the work of AMD's intrinsics.

#include "passes/target/amdgpu/Amdgpu.h"

#include "passes/ir/Markers.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace roofline {

/// As in "mfma.f32.16x16x16f16". A lane holds some elements of the result, each
/// a sum of K products.
static bool markMfma(MarkerBuilder &B, StringRef Name, const Type &Result) {
  static const Regex Shape(
      "^mfma\\.[a-z0-9]+\\.[0-9]+x[0-9]+x([0-9]+)\\.?([a-z]+[0-9]+)");
  SmallVector<StringRef> Parts;
  int64_t Depth = 0;
  if (!Shape.match(Name, &Parts) || Parts[1].getAsInteger(10, Depth))
    return false;
  auto Of = StringSwitch<std::optional<Precision>>(Parts[2])
                .Case("f64", TensorFp64)
                .Case("f32", Fp32)
                .Case("xf32", TensorTf32)
                .Case("f16", TensorFp16)
                .Case("bf16", TensorBf16)
                .Cases({"fp8", "bf8"}, TensorFp8)
                .Case("i8", TensorInt8)
                .Default(std::nullopt);
  const auto *Vector = dyn_cast<FixedVectorType>(&Result);
  int64_t Flops = 2 * Depth * (Vector ? Vector->getNumElements() : 1);
  if (Of)
    B.unmaskedProduct(*Of, Flops);
  return Of.has_value();
}

static bool markAmdgcn(MarkerBuilder &B, const CallBase &Call) {
  StringRef Name = amdgcnOperationOf(Call), Stem = Name.split('.').first;

  if (Stem == "mfma")
    return markMfma(B, Name, *Call.getType());
  if (is_contained({"rcp", "rsq", "sqrt", "sin", "cos", "exp2", "log"}, Stem)) {
    // Each is one instruction of the special-function unit.
    B.flops(Call.getType()->isDoubleTy() ? Fp64
            : Call.getType()->isHalfTy() ? Fp16
                                         : Fp32,
            1, 0);
    B.instructions(0, 1, 1);
    return true;
  }
  if (Stem == "fdot2") {
    B.flops(Fp16, 4, 4);
    return true;
  }
  // Others that give a real may do arithmetic, unless they only move it.
  return is_contained({"s", "sched", "wave", "iglp", "ballot", "icmp", "fcmp",
                       "readlane", "readfirstlane", "mov", "update", "fmed3",
                       "cvt"},
                      Stem)
             ? !Name.contains("load")
             : is_contained({"ds.bpermute", "ds.permute", "ds.swizzle"},
                            Name) ||
                   (Call.doesNotAccessMemory() &&
                    !Call.getType()->isFPOrFPVectorTy() && Stem != "smfmac");
}

/// Waits and barriers, one to a line.
static bool doesNoWork(StringRef Assembly) {
  return all_of(split(Assembly, '\n'), [](StringRef Line) {
    StringRef Word = Line.trim().split(' ').first;
    return is_contained({"", "s_waitcnt", "s_barrier", "s_nop", "s_setprio"},
                        Word);
  });
}

void AmdgpuTarget::lower(Function &Kernel) const {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
    StringRef Name =
        Asm ? StringRef(Asm->getAsmString()) : amdgcnOperationOf(*Call);
    bool IsFree = is_contained({CallKind::BlockBarrier, CallKind::WarpBarrier},
                               kindOf(*Call)) ||
                  registerReadBy(*Call);
    if (!Asm && Name.empty() && !IsFree)
      continue;
    setLowered(*Call);
    if (MarkerBuilder B(Call);
        !IsFree && !(Asm ? doesNoWork(Name) : markAmdgcn(B, *Call)))
      B.caveat(Assumption::Unseen,
               "the instruction '" + Name.trim().split(' ').first +
                   "' is not understood",
               AllMetrics);
  }
}

} // namespace roofline
