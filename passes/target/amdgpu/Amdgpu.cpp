#include "passes/target/amdgpu/Amdgpu.h"

#include "passes/sample/CodeBuilder.h"
#include "specs/Multiprocessor.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace roofline {

StringRef amdgcnOperationOf(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  return Name.consume_front(AmdgcnPrefix) ? Name : "";
}

std::optional<SharedMemoryLimits>
AmdgpuTarget::sharedMemoryLimits(const Gpu &On) const {
  if (!On.isCdna() || On.SharedBytesPerSm <= 0)
    return std::nullopt;
  int64_t Bytes = Multiprocessor(On).SharedBytes;
  return SharedMemoryLimits{Bytes, Bytes, CdnaSizes.SharedBytesPerSm};
}

bool AmdgpuTarget::isKernel(const Function &F) const {
  return F.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

int64_t AmdgpuTarget::launchBoundOf(const Function &Kernel) const {
  int64_t Most = 0;
  StringRef Range =
      Kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  return to_integer(Range.split(',').second.trim(), Most) &&
                 Most < MaxBlockThreads
             ? Most
             : 0;
}

std::optional<std::string> AmdgpuTarget::lackedBy(const Function &,
                                                  const Gpu &On) const {
  return On.capability() != 0 ? std::optional("AMD's instruction set")
                              : std::nullopt;
}

constexpr std::pair<Memory, unsigned> AmdgcnSpaces[] = {
    {Memory::Generic, 0},  {Memory::Global, 1}, {Memory::Shared, 3},
    {Memory::Constant, 4}, {Memory::Local, 5},  {Memory::Parameter, 4}};

Memory AmdgpuTarget::memoryOfAddressSpace(unsigned AddressSpace) const {
  const auto *Row = find_if(
      AmdgcnSpaces, [&](auto Each) { return Each.second == AddressSpace; });
  return Row == std::end(AmdgcnSpaces) ? Memory::Generic : Row->first;
}

unsigned AmdgpuTarget::addressSpaceOf(Memory Space) const {
  return find_if(AmdgcnSpaces, [&](auto Each) { return Each.first == Space; })
      ->second;
}

bool AmdgpuTarget::isOwnIntrinsic(const Function &F) const {
  return F.getName().starts_with(AmdgcnPrefix);
}

CallKind AmdgpuTarget::kindOf(const CallBase &Call) const {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    StringRef Text = StringRef(Asm->getAsmString()).trim();
    return Text.empty()          ? CallKind::RegisterMove
           : Text == "s_barrier" ? CallKind::BlockBarrier
                                 : CallKind::Other;
  }
  return StringSwitch<CallKind>(Call.getCalledOperand()->getName())
      .Case("llvm.amdgcn.s.barrier", CallKind::BlockBarrier)
      .StartsWith("__ockl_wgred_", CallKind::BlockBarrier)
      .Cases({"llvm.amdgcn.wave.barrier", "__atomic_work_item_fence"},
             CallKind::WarpBarrier)
      .Case("printf", CallKind::Print)
      .StartsWith("__ockl_printf_", CallKind::Print)
      .StartsWith("__ockl_fprintf_", CallKind::Print)
      .Cases({"malloc", "free", "__ockl_dm_alloc", "__ockl_dm_dealloc"},
             CallKind::Heap)
      .Cases({"__assertfail", "__assert_fail"}, CallKind::FailedAssertion)
      .Default(CallKind::Other);
}

/// The hardware has no register for the last four, so their names are ours.
constexpr std::pair<SpecialRegister::Kind, StringRef> AmdgcnRegisters[] = {
    {SpecialRegister::ThreadIndex, "llvm.amdgcn.workitem.id"},
    {SpecialRegister::BlockIndex, "llvm.amdgcn.workgroup.id"},
    {SpecialRegister::BlockSize, "__workgroup.size"},
    {SpecialRegister::GridSize, "__workgroup.count"},
    {SpecialRegister::ClusterSize, "__cluster.size"},
    {SpecialRegister::Lane, "__lane.id"}};

std::optional<SpecialRegister>
AmdgpuTarget::registerReadBy(const CallBase &Call) const {
  auto [Stem, Axis] = Call.getCalledOperand()->getName().rsplit('.');
  for (auto [Kind, Name] : AmdgcnRegisters)
    if (Stem == Name && Axis.size() == 1)
      return SpecialRegister{Kind, static_cast<unsigned>(Axis[0] - 'x')};
  if (is_contained({"s.memtime", "s.memrealtime"}, amdgcnOperationOf(Call)) ||
      Call.getIntrinsicID() == Intrinsic::readcyclecounter)
    return SpecialRegister{SpecialRegister::Clock};
  return std::nullopt;
}

CallInst *AmdgpuTarget::readRegister(IRBuilderBase &B,
                                     SpecialRegister Register) const {
  const auto *Row = find_if(
      AmdgcnRegisters, [&](auto Each) { return Each.first == Register.Is; });
  assert(Row != std::end(AmdgcnRegisters) && "no index, size or lane");
  CallInst *Read =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
          Row->second.str() + '.' + "xyz"[Register.Axis], B.getInt32Ty()));
  Function &Callee = *Read->getCalledFunction();
  Callee.setDoesNotAccessMemory();
  Callee.setDoesNotThrow();
  Callee.setWillReturn();
  Callee.setSpeculatable();
  return Read;
}

const Value *AmdgpuTarget::shuffledValue(const CallBase &Call) const {
  StringRef Name = amdgcnOperationOf(Call);
  return Name == "ds.bpermute" ? Call.getArgOperand(1)
         : Name.starts_with("readlane") || Name.starts_with("readfirstlane")
             ? Call.getArgOperand(0)
             : nullptr;
}

bool AmdgpuTarget::translate(CodeBuilder &B, const CallBase &Call) const {
  using sampler::Op;
  StringRef Name = amdgcnOperationOf(Call);
  auto Operand = [&](unsigned Index) {
    return B.partsOf(*Call.getArgOperand(Index))[0];
  };
  if (Name == "s.barrier")
    B.barrier(sampler::Zero);
  else if (kindOf(Call) == CallKind::BlockBarrier)
    B.loseOrder();
  if (Name == "ds.bpermute")
    B.define(Call,
             {B.emit(Op::Shuffle, CodeBuilder::Word, Operand(1),
                     B.bits(Operand(0), 2, Log2_64(CdnaSizes.WarpSize)))});
  else if (Name == "ballot.i64")
    B.define(Call, {B.emit(Op::Ballot, CodeBuilder::Wide, Operand(0))});
  else if (Name != "s.barrier" && kindOf(Call) != CallKind::WarpBarrier)
    return !Call.isInlineAsm() && Math.translate(B, Call);
  return true;
}

} // namespace roofline
