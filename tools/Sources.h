#ifndef ROOFLINE_TOOLS_SOURCES_H
#define ROOFLINE_TOOLS_SOURCES_H

#include "tools/Compile.h"

namespace roofline {

/// The CUDA files of the compile_commands.json in \p BuildFolder, if that is
/// not empty, then \p Files. Paths are absolute. Of a command by clang or nvcc,
/// only the flags that change what the source means are kept.
llvm::Expected<std::vector<Compilation>>
findSources(llvm::StringRef BuildFolder, llvm::ArrayRef<std::string> Files);

} // namespace roofline

#endif
