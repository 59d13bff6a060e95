#include "Externals.h"
#include "Amdgcn.h"
#include "Matrix.h"
#include "PtxCluster.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace roofline::reference {

/// Threads run one after another, so waiting and ordering have nothing to do.
static bool hasNoEffect(StringRef Callee) {
  return any_of(
      std::initializer_list<StringRef>{
          "llvm.nvvm.barrier.cta.sync", "llvm.nvvm.barrier0",
          "llvm.nvvm.barrier.cluster.", "llvm.nvvm.fence.",
          "llvm.nvvm.bar.warp.sync", "llvm.nvvm.membar.", "llvm.lifetime.",
          "llvm.assume", "llvm.experimental.noalias."},
      [&](StringRef Prefix) { return Callee.starts_with(Prefix); });
}

std::optional<Register> specialRegister(StringRef Name) {
  if (Name == "laneid")
    return LaneId;
  // PTX has "cluster_ctarank" where an intrinsic has "cluster.ctarank".
  bool IsInCluster =
      Name.consume_front("cluster_") || Name.consume_front("cluster.");
  if (IsInCluster && (Name == "ctarank" || Name == "nctarank"))
    return Name == "ctarank" ? RankInCluster : ClusterSize;
  auto [Variable, Axis] = Name.split('.');
  auto First = StringSwitch<std::optional<Register>>(Variable)
                   .Case("tid", ThreadIdx)
                   .Case("ctaid", IsInCluster ? BlockInCluster : BlockIdx)
                   .Case("ntid", BlockDim)
                   .Case("nctaid", IsInCluster ? ClusterDim : GridDim)
                   .Case("clusterid", ClusterIdx)
                   .Case("nclusterid", ClustersInGrid)
                   .Default(std::nullopt);
  if (!First || !is_contained({"x", "y", "z"}, Axis))
    return std::nullopt;
  return *First + (Axis.front() - 'x');
}

static void storeSineAndCosine(Emitter &Out, CallInst &Call) {
  Value *Angle = Call.getArgOperand(0);
  for (auto [Name, Target] :
       zip(std::array{"sin", "cos"}, drop_begin(Call.args()))) {
    Register Result = Out.Registers.temporary();
    Out.evaluate({.Code = Opcode::Evaluate,
                  .Bits = Out.bitsOf(Angle),
                  .Result = Result,
                  .A = Out.Registers[Angle],
                  .Function = findBuiltin(Name)});
    Out.store(Target, Result, Angle->getType());
    Out.request(Direction::Write, Out.Registers[Target], Out.bitsOf(Angle) / 8);
  }
}

bool decodeExternalCall(Emitter &Out, CallInst &Call, StringRef Callee) {
  Values &Registers = Out.Registers;
  if (hasNoEffect(Callee))
    return true;
  if (Callee.starts_with("llvm.amdgcn.") || Callee.starts_with("__ockl_"))
    return decodeAmdgcnCall(Out, Call, Callee);
  if (Callee.consume_front("llvm.nvvm.read.ptx.sreg.")) {
    std::optional<Register> Variable = specialRegister(Callee);
    if (Variable)
      Out.move(Registers[&Call], *Variable);
    return Variable.has_value();
  }
  if (Callee.consume_front("llvm.nvvm.wmma."))
    return decodeWmma(Out, Call, Callee);
  if (Callee.starts_with("llvm.nvvm.mapa")) {
    Out.move(Registers[&Call],
             addressInBlock(Out, Registers[Call.getArgOperand(0)],
                            Registers[Call.getArgOperand(1)]));
    return true;
  }
  if (Callee.starts_with("llvm.nvvm.ldg.")) {
    Value *Pointer = Call.getArgOperand(0);
    Out.load(Registers[&Call], Pointer, Call.getType());
    Out.request(Direction::Read, Registers[Pointer],
                Call.getDataLayout().getTypeStoreSize(Call.getType()));
    return true;
  }
  // A thread sees its warp as copies of itself.
  if (Callee.starts_with("llvm.nvvm.shfl.sync.") &&
      !Call.getType()->isStructTy())
    return Out.forward(Call, Call.getArgOperand(1));
  if (Callee == "llvm.nvvm.activemask")
    return Out.forward(Call, Constant::getAllOnesValue(Call.getType()));
  if (Callee == "llvm.nvvm.vote.ballot.sync") {
    Out.emit({.Code = Opcode::Select,
              .Result = Registers[&Call],
              .A = Registers[Call.getArgOperand(1)],
              .B = Registers[Call.getArgOperand(0)],
              .C = Out.constant(0)});
    return true;
  }
  if (Callee == "llvm.expect.i64" ||
      (Callee.starts_with("__nv_") && Callee.contains("_as_")))
    return Out.forward(Call, Call.getArgOperand(0));
  if (is_contained({"__nv_sincos", "__nv_sincosf", "__nv_fast_sincosf"},
                   Callee)) {
    storeSineAndCosine(Out, Call);
    return true;
  }
  if (Callee == "llvm.trap" || Callee == "__assertfail") {
    Out.emit({.Code = Opcode::Trap});
    return true;
  }
  return (Callee.starts_with("__nv_") || Callee.starts_with("llvm.")) &&
         Out.callBuiltin(Call, Callee, Call.args());
}

} // namespace roofline::reference
