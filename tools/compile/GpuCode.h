#ifndef ROOFLINE_TOOLS_COMPILE_GPUCODE_H
#define ROOFLINE_TOOLS_COMPILE_GPUCODE_H

// A build holds code for several GPUs, and the driver picks one. With
// `-gencode arch=compute_75,code=sm_90`, an H100 runs what the source says
// under __CUDA_ARCH__ == 750.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace roofline {

/// One image of a fat binary. Both names are spelled as "sm_90a".
struct GpuCode {
  /// The GPU that it is for.
  std::string Real;
  /// The architecture that the source is read for.
  std::string Virtual;
  /// PTX also runs on later GPUs.
  bool IsPtx = false;

  /// As it stands among a job's flags.
  std::string flag() const;
};

/// Among a job's flags, says that nvcc was given no architecture.
inline constexpr llvm::StringRef NvccDefaultCode = "--cuda-gpu-arch=default";

bool namesArchitecture(llvm::StringRef Flag);

/// 90 for "sm_90a".
int capabilityOf(llvm::StringRef Arch);

/// What nvcc builds for these values of -arch and -code. Nothing where that
/// depends on the GPU, as for "native".
std::vector<GpuCode> nvccCodes(llvm::StringRef Arch, llvm::StringRef Codes);

std::vector<GpuCode> codesOf(llvm::ArrayRef<std::string> Flags);

/// The one that a GPU of \p Capability runs, or else the nearest. With no
/// capability, the newest.
std::optional<GpuCode> chooseCode(llvm::ArrayRef<GpuCode> Codes,
                                  std::optional<int> Capability);

} // namespace roofline

#endif
