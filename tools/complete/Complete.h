#ifndef ROOFLINE_TOOLS_COMPLETE_COMPLETE_H
#define ROOFLINE_TOOLS_COMPLETE_COMPLETE_H

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace roofline {

struct FlagSyntax {
  std::vector<std::string> Names;
  bool TakesValue = false;
  /// Empty if any value will do.
  std::vector<std::string> Values;
};

struct CommandSyntax {
  std::string Name;
  std::vector<FlagSyntax> Flags;
};

/// What the last of \p Words may become. Nothing leaves it to the shell, which
/// offers files.
std::vector<std::string> complete(llvm::ArrayRef<CommandSyntax> Commands,
                                  llvm::ArrayRef<std::string> Words);

} // namespace roofline

#endif
