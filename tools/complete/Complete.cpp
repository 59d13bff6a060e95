#include "tools/complete/Complete.h"

#include "specs/Gpu.h"

using namespace llvm;

namespace roofline {

static std::vector<std::string> gpuNames() {
  std::vector<std::string> Names;
  if (std::optional<GpuRegistry> Known =
          expectedToOptional(GpuRegistry::load({})))
    for (const Gpu &Each : Known->all())
      Names.push_back(Each.Name);
  return Names;
}

static std::vector<std::string> candidates(ArrayRef<CommandSyntax> Commands,
                                           ArrayRef<std::string> Words) {
  std::vector<std::string> Names;
  for (const CommandSyntax &Command : Commands) {
    if (Words.size() == 1)
      Names.push_back(Command.Name);
    else if (Command.Name == Words[0])
      for (const FlagSyntax &Flag : Command.Flags) {
        if (Flag.TakesValue && is_contained(Flag.Names, Words.end()[-2]))
          return is_contained(Flag.Names, "--gpu") ? gpuNames() : Flag.Values;
        if (Words.back().starts_with("-"))
          append_range(Names, Flag.Names);
      }
  }
  return Names;
}

std::vector<std::string> complete(ArrayRef<CommandSyntax> Commands,
                                  ArrayRef<std::string> Words) {
  if (Words.empty() || is_contained(Words.drop_back(), "--"))
    return {};
  std::vector<std::string> Names = candidates(Commands, Words);
  erase_if(Names, [&](StringRef Name) {
    return !Name.starts_with_insensitive(Words.back());
  });
  return Names;
}

} // namespace roofline
