#include "passes/target/nvptx/Nvptx.h"

#include "passes/target/amdgpu/Amdgpu.h"
#include "specs/Multiprocessor.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

std::optional<SharedMemoryLimits>
NvptxTarget::sharedMemoryLimits(const Gpu &On) const {
  constexpr int64_t KiB = 1024;
  Multiprocessor Sm(On);
  if (On.isCdna())
    return AmdgpuTarget(*this).sharedMemoryLimits(On);
  if (!Sm.IsKnown && (On.capability() < 50 || On.capability() >= 70))
    return std::nullopt;
  return SharedMemoryLimits{.WithoutOptIn = 48 * KiB,
                            .OnThisGpu = Sm.IsKnown ? Sm.SharedBytes -
                                                          Sm.ReservedSharedBytes
                                                    : 48 * KiB,
                            .OnAnyGpu = 227 * KiB};
}

bool NvptxTarget::isKernel(const Function &F) const { return isPtxKernel(F); }

int64_t NvptxTarget::launchBoundOf(const Function &Kernel) const {
  return ptxLaunchBoundOf(Kernel);
}

StringRef operationOf(const CallBase &Call) {
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Asm ? StringRef(Asm->getAsmString())
             : Call.getCalledOperand()->getName();
}

bool usesOperation(const Function &F, StringRef Part) {
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && (Call->isInlineAsm()
                        ? StringRef(textWithConstants(*Call)).contains(Part)
                        : operationOf(*Call).contains(Part));
  });
}

std::optional<std::string> NvptxTarget::lackedBy(const Function &Kernel,
                                                 const Gpu &On) const {
  struct Family {
    StringRef Name;
    /// The compute capabilities that have it.
    int First, Last;
  };
  constexpr Family Families[] = {{"wgmma.mma_async", 90, 90},
                                 {"tcgen05.mma", 100, 110},
                                 {"cp.async.bulk", 90, INT_MAX},
                                 {"cp.reduce.async.bulk", 90, INT_MAX}};
  if (On.isCdna())
    for (StringRef Name : {"wgmma", "tcgen05", "wmma", "mma.", "ldmatrix",
                           "stmatrix", "cp.async", "mbarrier", "cluster"})
      if (any_of(instructions(Kernel), [&](const Instruction &I) {
            const auto *Call = dyn_cast<CallBase>(&I);
            return Call &&
                   (Call->isInlineAsm() ||
                    operationOf(*Call).starts_with(NvvmPrefix)) &&
                   operationOf(*Call).contains(Name);
          }))
        return "NVIDIA's " + Name.rtrim('.').str();
  int Has = On.capability();
  for (const Family &Each : Families)
    if (Has != 0 && (Has < Each.First || Has > Each.Last) &&
        usesOperation(Kernel, Each.Name))
      return Each.Name.str();
  return std::nullopt;
}

/// The one number that \p Call takes, as an operand or in its text.
static std::optional<int64_t> immediateOf(const CallBase &Call) {
  if (const auto *Given = Call.arg_size() == 1
                              ? dyn_cast<ConstantInt>(Call.getArgOperand(0))
                              : nullptr)
    return Given->getSExtValue();
  int64_t Written = 0;
  return to_integer(operationOf(Call).rtrim("; \t\n}").rsplit(' ').second,
                    Written)
             ? std::optional(Written)
             : std::nullopt;
}

static int64_t raisedRegistersOf(const Function &Kernel) {
  int64_t Most = 0;
  for (const Instruction &I : instructions(Kernel))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && operationOf(*Call).contains("setmaxnreg.inc"))
      Most = std::max(Most, immediateOf(*Call).value_or(0));
  return Most;
}

RegisterBounds NvptxTarget::registerBoundsOf(const Function &Kernel) const {
  int64_t Own = ptxDirectiveOf(Kernel, "maxnreg");
  return {Own > 0 ? Own
                  : static_cast<int64_t>(Kernel.getFnAttributeAsParsedInteger(
                        RegisterLimitAttribute)),
          ptxDirectiveOf(Kernel, "minctasm"), raisedRegistersOf(Kernel)};
}

/// 7 is the shared memory of any block of the cluster.
constexpr std::pair<Memory, unsigned> AddressSpaces[] = {
    {Memory::Generic, 0},    {Memory::Global, 1},   {Memory::Shared, 3},
    {Memory::Shared, 7},     {Memory::Constant, 4}, {Memory::Local, 5},
    {Memory::Parameter, 101}};

Memory NvptxTarget::memoryOfAddressSpace(unsigned AddressSpace) const {
  for (auto [Space, Number] : AddressSpaces)
    if (Number == AddressSpace)
      return Space;
  return Memory::Generic;
}

unsigned NvptxTarget::addressSpaceOf(Memory Space) const {
  for (auto [Each, Number] : AddressSpaces)
    if (Each == Space)
      return Number;
  llvm_unreachable("every memory has an address space");
}

bool NvptxTarget::isOwnIntrinsic(const Function &F) const {
  return F.getName().starts_with(NvvmPrefix);
}

bool NvptxTarget::isRuntimeFunction(const Function &F) const {
  StringRef Name = F.getName();
  return Name.starts_with("__") ||
         (Name.starts_with("cuda") && Name.size() > 4 && isUpper(Name[4])) ||
         is_contained({"vprintf", "malloc", "free"}, Name);
}

/// PTX and LLVM's intrinsics begin their names alike.
static CallKind kindOfOperation(StringRef Name) {
  return StringSwitch<CallKind>(Name)
      .Case("", CallKind::RegisterMove)
      .StartsWith("bar.warp", CallKind::WarpBarrier)
      .StartsWith("bar", CallKind::BlockBarrier)
      .StartsWith("membar.cta", CallKind::WarpBarrier)
      .StartsWith("membar", CallKind::Fence)
      .StartsWith("fence.proxy", CallKind::WarpBarrier)
      .StartsWith("fence", CallKind::Fence)
      .StartsWith("mov.", CallKind::RegisterMove)
      .Default(CallKind::Other);
}

CallKind NvptxTarget::kindOf(const CallBase &Call) const {
  if (operationOf(Call).contains("query_cancel"))
    return CallKind::WorkSteal;
  if (operationOf(Call).contains(".cas."))
    return CallKind::CompareAndSwap;
  if (operationOf(Call).contains("wgmma.wait_group") && immediateOf(Call) == 0)
    return CallKind::ProductWait;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return kindOfOperation(StringRef(Asm->getAsmString()).ltrim("{ \n\t"));
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.consume_front(NvvmPrefix))
    return kindOfOperation(Name);
  if (Name.contains("GetParameterBuffer") || Name.contains("LaunchDevice"))
    return CallKind::ChildLaunch;
  return StringSwitch<CallKind>(Name)
      .Case("vprintf", CallKind::Print)
      .Cases({"malloc", "free"}, CallKind::Heap)
      .Cases({"__assertfail", "__assert_fail"}, CallKind::FailedAssertion)
      .Default(CallKind::Other);
}

constexpr StringRef AxisLetters = "xyz";
constexpr std::pair<SpecialRegister::Kind, StringRef> RegistersWithAxes[] = {
    {SpecialRegister::ThreadIndex, "tid"},
    {SpecialRegister::BlockIndex, "ctaid"},
    {SpecialRegister::BlockSize, "ntid"},
    {SpecialRegister::GridSize, "nctaid"},
    {SpecialRegister::ClusterSize, "cluster.nctaid"}};

SpecialRegister ptxRegisterNamed(StringRef Name) {
  auto [Stem, Letter] = Name.rsplit('.');
  if (size_t Axis = AxisLetters.find(Letter);
      Letter.size() == 1 && Axis != StringRef::npos)
    for (auto [Kind, Spelled] : RegistersWithAxes)
      if (Stem == Spelled)
        return {Kind, static_cast<unsigned>(Axis)};
  return {StringSwitch<SpecialRegister::Kind>(Stem)
              .Case("laneid", SpecialRegister::Lane)
              .Case("warpsize", SpecialRegister::WarpSize)
              .StartsWith("clock", SpecialRegister::Clock)
              .StartsWith("globaltimer", SpecialRegister::Clock)
              .Case("tid", SpecialRegister::OtherPerLane)
              .StartsWith("lanemask", SpecialRegister::OtherPerLane)
              // As in nsmid: how many there are of something.
              .StartsWith("n", SpecialRegister::OtherConstant)
              .Default(SpecialRegister::OtherPerWarp)};
}

std::optional<SpecialRegister>
NvptxTarget::registerReadBy(const CallBase &Call) const {
  StringRef Name = Call.getCalledOperand()->getName();
  if (!Name.consume_front(RegisterPrefix))
    return std::nullopt;
  return ptxRegisterNamed(Name);
}

CallInst *NvptxTarget::readRegister(IRBuilderBase &B,
                                    SpecialRegister Register) const {
  std::string Name = "laneid";
  for (auto [Kind, Spelled] : RegistersWithAxes)
    if (Register.Is == Kind)
      Name = Spelled.str() + '.' + AxisLetters[Register.Axis];
  assert(ptxRegisterNamed(Name) == Register && "no index, size or lane");
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
      RegisterPrefix.str() + Name, B.getInt32Ty()));
}

const Value *NvptxTarget::incrementedBy(const CallBase &Call) const {
  // LLVM 19's atomicInc.
  if (Call.getCalledOperand()->getName().starts_with(
          "llvm.nvvm.atomic.load.inc"))
    return memoryOf(*Call.getArgOperand(0)) == Memory::Shared
               ? nullptr
               : Call.getArgOperand(0);
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  StringRef Text = Asm ? StringRef(Asm->getAsmString()) : "";
  return Text.contains("atom.") && Text.contains(".add") &&
                 !Text.contains(".shared") && Call.arg_size() == 2 &&
                 PatternMatch::match(Call.getArgOperand(1),
                                     PatternMatch::m_One())
             ? Call.getArgOperand(0)
             : nullptr;
}

const Value *NvptxTarget::shuffledValue(const CallBase &Call) const {
  return Call.getCalledOperand()->getName().starts_with("llvm.nvvm.shfl.sync.")
             ? Call.getArgOperand(1)
             : nullptr;
}

} // namespace roofline
