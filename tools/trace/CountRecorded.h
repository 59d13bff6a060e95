#ifndef ROOFLINE_TOOLS_TRACE_COUNTRECORDED_H
#define ROOFLINE_TOOLS_TRACE_COUNTRECORDED_H

#include "engine/Question.h"
#include "tools/run/Manifest.h"

namespace roofline {

/// A kernel's counts, and what stands against using them.
struct CountedKernel {
  KernelReport Kernel;
  std::vector<ArrayUses> Uses;
  /// Empty if it has a report for each launch that was asked about.
  std::string WhyNot;
};

/// Those of \p Named, or else those that were recorded with the traces. Either
/// way, a file is compared with what it was then.
llvm::Expected<std::vector<RecordedSource>>
sourcesOfTraces(llvm::ArrayRef<std::string> Traces,
                std::vector<Compilation> Named);

/// By portable name, one for each kernel of the RecordedLaunches in \p Asked.
/// The jobs name the GPU. A kernel with no source has only its names.
std::map<std::string, CountedKernel>
countRecorded(const Question &Asked, llvm::ArrayRef<RecordedSource> Sources,
              const CompileOptions &Options, Messages &Into);

KernelInfo kernelWithoutSource(const std::string &PortableName);

} // namespace roofline

#endif
