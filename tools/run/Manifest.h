#ifndef ROOFLINE_TOOLS_RUN_MANIFEST_H
#define ROOFLINE_TOOLS_RUN_MANIFEST_H

#include "tools/compile/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace roofline {

inline constexpr const char *ManifestFile = "sources.json";

/// A source file as it was when the program ran.
struct RecordedSource {
  Compilation Job;
  /// The portable names of its kernels.
  std::vector<std::string> Kernels;
  /// Of the file and its headers, by path.
  std::map<std::string, std::string> Digests;
};

llvm::Error writeManifest(llvm::StringRef Folder,
                          llvm::ArrayRef<RecordedSource> Sources);
/// Empty if the folder has none.
llvm::Expected<std::vector<RecordedSource>>
readManifest(llvm::StringRef Folder);

} // namespace roofline

#endif
