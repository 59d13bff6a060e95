#ifndef ROOFLINE_TOOLS_TOOLCHAIN_H
#define ROOFLINE_TOOLS_TOOLCHAIN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace roofline {

/// Of a file such as "lib/roofline.so", in the tree that this program is in.
std::string installedPath(llvm::StringRef Relative);

bool isToolkit(const llvm::Twine &Root);

/// The clang that the plugin was built for, the plugin, and CUDA's headers.
struct Toolchain {
  /// A --cuda-path among \p CompilerFlags beats the search for a toolkit.
  /// Says so on standard error if there is none.
  static llvm::Expected<Toolchain>
  find(llvm::ArrayRef<std::string> CompilerFlags, bool BuiltinHeaders);

  /// For clang: they load the plugin and find the headers.
  std::vector<std::string> flags() const;

  std::string Clang, Plugin, ShareDirectory;
  /// Empty if the built-in headers are used.
  std::string CudaRoot;
};

} // namespace roofline

#endif
