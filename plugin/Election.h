#ifndef ROOFLINE_PLUGIN_ELECTION_H
#define ROOFLINE_PLUGIN_ELECTION_H

#include "llvm/ADT/StringRef.h"

namespace roofline {

/// One command compiles for several architectures, and one pass must report:
/// that for the newest which \p GpuArch can run, or else for the newest of all.
/// \p ArchList is __CUDA_ARCH_LIST__, such as "800,900".
bool isReportingPass(llvm::StringRef Arch, llvm::StringRef ArchList,
                     llvm::StringRef GpuArch, llvm::StringRef DriverCommand);

} // namespace roofline

#endif
