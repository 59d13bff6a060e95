#ifndef ROOFLINE_SUPPORT_PATHS_H
#define ROOFLINE_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace roofline {

/// Without "." and "..".
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory = "");
/// Likewise, and with links followed as far as it exists.
std::string realPath(llvm::StringRef Path);

/// From the working directory, if it lies below that.
std::string shortPath(llvm::StringRef Path);

/// Whether its ending says that it is CUDA or HIP source.
inline bool isGpuSource(llvm::StringRef Path) {
  return Path.ends_with(".cu") || Path.ends_with(".hip");
}

inline bool isPython(llvm::StringRef Path) { return Path.ends_with(".py"); }

/// Whether comments to roofline are read in this file.
inline bool takesComments(llvm::StringRef Path) {
  return !isPython(Path) && !Path.ends_with(".ll") &&
         !Path.ends_with(".llir") && !Path.ends_with(".bc");
}

} // namespace roofline

#endif
