#include "engine/Assembler.h"

#include "engine/Cache.h"
#include "engine/Isolation.h"
#include "passes/Budgets.h"
#include "passes/target/BackEnd.h"
#include "passes/target/amdgpu/BackEnd.h"
#include "passes/target/nvptx/Ptxas.h"
#include "support/Archive.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace roofline {

std::string assemblerIdentity(const std::string &Toolkit) {
  sys::fs::file_status Status;
  if (Toolkit.empty() || sys::fs::status(ptxasIn(Toolkit), Status))
    return "";
  return encode(
      std::tuple(Toolkit, Status.getSize(),
                 Status.getLastModificationTime().time_since_epoch().count()));
}

std::optional<Resources> Assembler::resourcesOf(const Function &Normalized) {
  using Result = std::optional<Resources>;
  std::string Identity = assemblerIdentity(For.Toolkit),
              Name = Normalized.getName().str();
  bool IsForAmd = For.Arch.starts_with("gfx");
  if ((Identity.empty() && !IsForAmd) ||
      Normalized.getInstructionCount() > budget::AssembledInstructions)
    return std::nullopt;
  std::string Key =
      "resources " + encode(std::tie(ModelDigest, Name, For.Arch, Identity));
  if (std::optional<Cache::Entry> Kept = Disk ? Disk->load(Key) : std::nullopt)
    return decode<Result>(Kept->Contents).value_or(std::nullopt);

  if (!Code) {
    Code = Load();
    if (Code)
      StripDebugInfo(*Code);
  }
  Function *Kernel = Code ? Code->getFunction(Name) : nullptr;
  if (!Kernel)
    return std::nullopt;
  // LLVM's back end ends the process on code that it cannot compile.
  IsolatedResult Run = runIsolated([&](SendMessage Send) {
    Function &Alone = copyWithCallees(*Kernel);
    Send(encode(IsForAmd ? compileForAmdgpu(Alone)
                         : assemble(Alone, For.Arch, For.Toolkit)));
  });
  // A failure is kept too, so that no later question waits for it again.
  std::string Answer =
      Run.Messages.empty() ? encode(Result()) : Run.Messages[0];
  if (Disk)
    Disk->store(Key, Answer);
  return decode<Result>(Answer).value_or(std::nullopt);
}

} // namespace roofline
