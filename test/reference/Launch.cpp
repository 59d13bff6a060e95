#include "Launch.h"

#include "support/LlvmVersions.h"

#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

using namespace llvm;

namespace roofline::reference {

bool fromJSON(const json::Value &Input, Extent &Result, json::Path Where) {
  std::vector<uint64_t> Sizes;
  if (!json::fromJSON(Input, Sizes, Where))
    return false;
  if (Sizes.empty() || Sizes.size() > 3 ||
      any_of(Sizes, [](uint64_t Size) { return !Size || Size > INT32_MAX; })) {
    Where.report("expected one to three positive 32-bit sizes");
    return false;
  }
  copy(Sizes, Result.Sizes.begin());
  return true;
}

bool fromJSON(const json::Value &Input, Launch &Result, json::Path Where) {
  json::ObjectMapper Fields(Input, Where);
  if (!Fields || !Fields.map("kernel", Result.Kernel) ||
      !Fields.map("grid", Result.Grid) || !Fields.map("block", Result.Block) ||
      !Fields.mapOptional("cluster", Result.Cluster))
    return false;
  for (auto [Blocks, Size] : zip_equal(Result.Grid.Sizes, Result.Cluster.Sizes))
    if (Blocks % Size) {
      Where.report("the grid is not made of whole clusters");
      return false;
    }
  if (const json::Object *Arguments = Input.getAsObject()->getObject("args"))
    Result.Arguments = *Arguments;
  return true;
}

static std::string sourceName(const Function &Kernel) {
  std::string Symbol = Kernel.getName().str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()))
    return Symbol;
  std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return Name ? Name.get() : Symbol;
}

Expected<Function &> findKernel(Module &Device, StringRef Name) {
  SmallVector<Function *> Matches;
  for (Function &Candidate : Device)
    if ((isPtxKernel(Candidate) ||
         Candidate.getCallingConv() == CallingConv::AMDGPU_KERNEL) &&
        !Candidate.isDeclaration() &&
        (Candidate.getName() == Name || sourceName(Candidate) == Name))
      Matches.push_back(&Candidate);
  if (Matches.empty())
    return createStringError("no such kernel");
  if (Matches.size() > 1)
    return createStringError("several kernels have this name; give a symbol");
  return *Matches.front();
}

} // namespace roofline::reference
