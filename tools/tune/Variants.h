#ifndef ROOFLINE_TOOLS_TUNE_VARIANTS_H
#define ROOFLINE_TOOLS_TUNE_VARIANTS_H

#include "model/report/Report.h"

namespace roofline {

/// One combination of macro values and a block.
struct Variant {
  /// In the order of the command line.
  std::vector<std::pair<std::string, std::string>> Macros;
  /// As it was typed; empty for that of the source.
  std::string Block;
  LaunchShape Shape;
  /// Why it has no place in the ranking; empty if it has one.
  std::string Skipped;
  KernelInfo Kernel;
  std::optional<LaunchReport> Result;
};

/// Every combination of \p Macros, each NAME=A,B,..., with each of \p Blocks.
llvm::Expected<std::vector<Variant>>
combine(llvm::ArrayRef<std::string> Macros, llvm::ArrayRef<std::string> Blocks);

/// The blocks worth trying for a kernel that now has \p Current, with as many
/// axes.
std::vector<std::string> usualBlocks(const Dim3 &Current);

} // namespace roofline

#endif
