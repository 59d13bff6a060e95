#ifndef ROOFLINE_TOOLS_PREDICT_BINARIES_H
#define ROOFLINE_TOOLS_PREDICT_BINARIES_H

#include "tools/compile/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace roofline {

/// A library of CUDA's, which the program does not get to load.
struct CudaLibrary {
  llvm::StringRef FilePrefix, SymbolPrefix;
  /// Whether a call that is left out only leaves some work undone.
  bool OnlyComputes;
};

/// Null for any other library.
const CudaLibrary *libraryOfFile(llvm::StringRef Name);
const CudaLibrary *libraryOfSymbol(llvm::StringRef Name);

/// What the ELF files of a program need from CUDA.
struct CudaImports {
  /// By the names that the loader looks for, such as "libcudart.so.13".
  std::set<std::string> Libraries, Symbols;
  /// These may be given a device's memory.
  std::set<std::string> MpiCalls;
  /// The names of their sources, if all have kept their symbol tables.
  std::optional<std::set<std::string>> SourceNames;

  bool asksAboutKernels() const;
  /// Those of \p Sources that the program was made from, as far as that shows.
  std::vector<Compilation> keepOwn(std::vector<Compilation> Sources) const;
};

/// Looks at the files that \p Command names and the libraries that they load.
/// If none of them uses CUDA, as with a script, it takes those in \p
/// BuildFolder. A program with a static CUDA runtime is an error.
llvm::Expected<CudaImports> importsOf(llvm::ArrayRef<std::string> Command,
                                      const std::string &BuildFolder);

std::set<std::string> exportsOf(const std::string &Library);

} // namespace roofline

#endif
