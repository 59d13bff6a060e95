#include "passes/target/nvptx/Nvptx.h"

#include "specs/Gpu.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace roofline {

std::optional<SharedMemoryLimits>
NvptxTarget::sharedMemoryLimits(const Gpu &On) const {
  constexpr int64_t KiB = 1024;
  // An SM's largest carve-out, less the 1 KiB that is reserved for a block from
  // 8.0 on.
  constexpr std::pair<int, int64_t> KiBByCapability[] = {
      {50, 48},   {52, 48},   {53, 48},   {60, 48},  {61, 48},
      {62, 48},   {70, 96},   {72, 96},   {75, 64},  {80, 163},
      {86, 99},   {87, 163},  {89, 99},   {90, 227}, {100, 227},
      {101, 227}, {103, 227}, {110, 227}, {120, 99}, {121, 99}};
  for (auto [Capability, Most] : KiBByCapability)
    if (Capability == On.capability())
      return SharedMemoryLimits{.WithoutOptIn = 48 * KiB,
                                .OnThisGpu = Most * KiB,
                                .OnAnyGpu = 227 * KiB};
  return std::nullopt;
}

bool NvptxTarget::isKernel(const Function &F) const { return isPtxKernel(F); }

int64_t NvptxTarget::launchBoundOf(const Function &Kernel) const {
  return ptxLaunchBoundOf(Kernel);
}

Dim3 NvptxTarget::clusterOf(const Function &Kernel) const {
  Dim3 Cluster{1, 1, 1};
  SmallVector<StringRef> Parts;
  Kernel.getFnAttribute("nvvm.cluster_dim")
      .getValueAsString()
      .split(Parts, ',');
  for (auto [Part, Extent] : zip(Parts, Cluster))
    if (Part.getAsInteger(10, Extent) || Extent < 1)
      Extent = 1;
  return Cluster;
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

CallKind NvptxTarget::kindOf(const CallBase &Call) const {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return StringRef(Asm->getAsmString()).ltrim("{ \n\t").starts_with("mov.")
               ? CallKind::RegisterMove
               : CallKind::Other;
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.consume_front(NvvmPrefix))
    return Name.starts_with("bar") || Name.starts_with("membar") ||
                   Name.starts_with("fence")
               ? CallKind::Barrier
               : CallKind::Other;
  if (Name.contains("GetParameterBuffer") || Name.contains("LaunchDevice"))
    return CallKind::ChildLaunch;
  return StringSwitch<CallKind>(Name)
      .Case("vprintf", CallKind::Print)
      .Cases({"malloc", "free"}, CallKind::Heap)
      .Cases({"__assertfail", "__assert_fail"}, CallKind::FailedAssertion)
      .Default(CallKind::Other);
}

constexpr StringRef RegisterPrefix = "llvm.nvvm.read.ptx.sreg.",
                    AxisLetters = "xyz";
constexpr std::pair<SpecialRegister::Kind, StringRef> RegistersWithAxes[] = {
    {SpecialRegister::ThreadIndex, "tid"},
    {SpecialRegister::BlockIndex, "ctaid"},
    {SpecialRegister::BlockSize, "ntid"},
    {SpecialRegister::GridSize, "nctaid"}};

SpecialRegister ptxRegisterNamed(StringRef Name) {
  auto [Stem, Letter] = Name.split('.');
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

const Value *NvptxTarget::shuffledValue(const CallBase &Call) const {
  return Call.getCalledOperand()->getName().starts_with("llvm.nvvm.shfl.sync.")
             ? Call.getArgOperand(1)
             : nullptr;
}

} // namespace roofline
