#ifndef ROOFLINE_TOOLS_COMPILE_SOURCES_H
#define ROOFLINE_TOOLS_COMPILE_SOURCES_H

#include "tools/compile/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace roofline {

/// The CUDA files of the compile_commands.json in \p BuildFolder, with their
/// flags as clang takes them. Paths are absolute.
llvm::Expected<std::vector<Compilation>>
readDatabase(llvm::StringRef BuildFolder);
/// Likewise for the file itself, where it is no error to have none.
llvm::Expected<std::vector<Compilation>>
readCudaEntries(const std::string &Path);

/// Those of \p BuildFolder, if that is not empty, then those of \p Files that
/// it lacks.
llvm::Expected<std::vector<Compilation>>
findSources(llvm::StringRef BuildFolder, llvm::ArrayRef<std::string> Files);

/// The jobs of \p Database for a file, or for those in a folder.
std::vector<Compilation> jobsUnder(llvm::StringRef Path,
                                   llvm::ArrayRef<Compilation> Database);

/// Whether \p Path is \p Folder or lies in it. Both are absolute.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// Adds flags that the user typed after --, and those that nvcc takes from the
/// environment.
void addTypedFlags(llvm::ArrayRef<std::string> Words, Compilation &Job);

/// One GPU for all of \p Jobs, unless their settings name one: the usual part
/// for the newest architecture that they are built for. Empty if they name
/// none.
std::string usualGpuFor(llvm::ArrayRef<Compilation> Jobs);

} // namespace roofline

#endif
