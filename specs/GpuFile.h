#ifndef ROOFLINE_SPECS_GPUFILE_H
#define ROOFLINE_SPECS_GPUFILE_H

#include "specs/Gpu.h"
#include "support/Yaml.h"

namespace roofline {

/// The name that a GPU file gives.
llvm::Expected<std::string> gpuFileName(const YamlNode &File);

/// \p Base with the figures of \p File written over it.
llvm::Expected<Gpu> applyGpuFile(const YamlNode &File, Gpu Base);

} // namespace roofline

#endif
