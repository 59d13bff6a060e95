#include "tools/compile/GpuCode.h"

#include "specs/Gpu.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

constexpr StringRef Prefix = "--cuda-gpu-arch=", PtxPrefix = "ptx:";

std::string GpuCode::flag() const {
  return (Prefix + (IsPtx ? PtxPrefix : "") + Real).str() +
         (Virtual == Real ? "" : "/" + Virtual);
}

bool namesArchitecture(StringRef Flag) { return Flag.starts_with(Prefix); }

int capabilityOf(StringRef Arch) {
  return Gpu{.Arch = Arch.str()}.capability();
}

static std::string asRealName(StringRef Name) {
  return "sm_" + Name.split('_').second.str();
}

std::vector<GpuCode> nvccCodes(StringRef Arch, StringRef Codes) {
  constexpr StringRef Separators = ",[]\"'\\";
  std::vector<GpuCode> Built;
  Arch = Arch.trim(Separators);
  if (Arch == "all-major")
    for (const char *Name : {"sm_60", "sm_70", "sm_75", "sm_80", "sm_90",
                             "sm_100", "sm_110", "sm_120"})
      Built.push_back({Name, Name});
  if (!Arch.contains('_'))
    return Built;

  std::string Virtual = asRealName(Arch);
  SmallVector<StringRef> Names;
  SplitString(Codes, Names, Separators);
  for (StringRef Name : Names)
    Built.push_back({asRealName(Name), Virtual, Name.starts_with("compute_")});
  if (!Names.empty())
    return Built;
  if (Arch.starts_with("sm_")) {
    Built.push_back({Virtual, Virtual});
    Virtual = StringRef(Virtual).rtrim("af").str();
  }
  Built.push_back({Virtual, Virtual, true});
  return Built;
}

std::vector<GpuCode> codesOf(ArrayRef<std::string> Flags) {
  std::vector<GpuCode> Codes;
  for (StringRef Flag : Flags)
    if (Flag != NvccDefaultCode && Flag.consume_front(Prefix)) {
      bool IsPtx = Flag.consume_front(PtxPrefix);
      auto [Real, Virtual] = Flag.split('/');
      Codes.push_back(
          {Real.str(), (Virtual.empty() ? Real : Virtual).str(), IsPtx});
    }
  return Codes;
}

static bool runsOn(const GpuCode &Code, int Capability) {
  int Built = capabilityOf(Code.Real);
  if (Code.Virtual.ends_with("a"))
    return Built == Capability;
  bool CrossesMajors = Code.IsPtx && !Code.Virtual.ends_with("f");
  return Built <= Capability &&
         (CrossesMajors || Built / 10 == Capability / 10);
}

std::optional<GpuCode> chooseCode(ArrayRef<GpuCode> Codes,
                                  std::optional<int> Capability) {
  if (Codes.empty())
    return std::nullopt;
  int Own = Capability.value_or(0);
  if (!Capability)
    for (const GpuCode &Code : Codes)
      Own = std::max(Own, capabilityOf(Code.Real));
  auto Rank = [&](const GpuCode &Code) {
    int Built = capabilityOf(Code.Real);
    // The suffix "a" has the most features.
    return std::tuple(
        runsOn(Code, Own), Built <= Own, runsOn(Code, Own) && !Code.IsPtx,
        Built <= Own ? Built : -Built, Code.Virtual.ends_with("a"),
        Code.Virtual.ends_with("f"), capabilityOf(Code.Virtual));
  };
  return *max_element(Codes, [&](const GpuCode &A, const GpuCode &B) {
    return Rank(A) < Rank(B);
  });
}

} // namespace roofline
