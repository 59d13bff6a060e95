#ifndef ROOFLINE_TOOLS_ANALYZE_TOOLCHAIN_H
#define ROOFLINE_TOOLS_ANALYZE_TOOLCHAIN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace roofline {

/// The clang that the plugin was built for, the plugin, and CUDA's headers.
struct Toolchain {
  /// A --cuda-path among \p CompilerFlags beats the search for a toolkit.
  static llvm::Expected<Toolchain> find(llvm::ArrayRef<std::string> CompilerFlags,
                                        bool BuiltinHeaders);

  /// Parses device code with the plugin loaded; the caller adds the rest.
  std::vector<std::string> command() const;

  std::string Clang, Plugin, ShareDirectory;
  /// Empty if the built-in headers are used.
  std::string CudaRoot;
};

} // namespace roofline

#endif
