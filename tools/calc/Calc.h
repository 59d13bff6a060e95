#ifndef ROOFLINE_TOOLS_CALC_CALC_H
#define ROOFLINE_TOOLS_CALC_CALC_H

#include "specs/Gpu.h"
#include "tools/Exit.h"

namespace roofline {

struct CalcOptions {
  std::string GpuName, Bytes, Flops, TimeMs, DataType = "fp16", Format = "text";
  std::vector<std::string> GpuFiles;
  bool ListGpus = false;
};

ExitStatus runCalc(const CalcOptions &Options);

/// For the value of \p Flag. As in datasheets, "fp16" means the tensor cores.
llvm::Expected<Precision> precisionOf(llvm::StringRef Flag,
                                      llvm::StringRef DataType);

void listGpus(const GpuRegistry &Known, bool AsJson, llvm::raw_ostream &Out);

} // namespace roofline

#endif
