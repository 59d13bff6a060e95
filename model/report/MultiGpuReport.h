#ifndef ROOFLINE_MODEL_REPORT_MULTIGPUREPORT_H
#define ROOFLINE_MODEL_REPORT_MULTIGPUREPORT_H

#include "model/report/Report.h"

#include <cassert>

namespace roofline {

/// The result of a command: the kernels of each GPU, and the messages of all.
template <typename KernelT> struct MultiGpuReport : Messages {
  /// Never empty. Until a GPU is added, there is one with no name or kernels.
  std::vector<GpuKernels<KernelT>> Gpus = std::vector<GpuKernels<KernelT>>(1);

  const GpuKernels<KernelT> &first() const {
    assert(!Gpus.empty());
    return Gpus.front();
  }

  /// A GPU after the first is listed only if it has kernels or a program.
  void add(GpuReport<KernelT> Next) {
    merge(Next);
    if (first().GpuName.empty() && first().Kernels.empty())
      Gpus.front() = std::move(Next);
    else if (!Next.Kernels.empty() || Next.Predicted)
      Gpus.push_back(std::move(Next));
  }
};

using StaticReport = MultiGpuReport<KernelReport>;

/// A report for each GPU. The first has the messages.
template <typename KernelT>
std::vector<GpuReport<KernelT>> splitByGpu(MultiGpuReport<KernelT> Whole) {
  std::vector<GpuReport<KernelT>> Parts;
  Parts.reserve(Whole.Gpus.size());
  for (GpuKernels<KernelT> &OnGpu : Whole.Gpus)
    Parts.push_back({std::move(OnGpu), std::exchange<Messages>(Whole, {})});
  return Parts;
}

} // namespace roofline

#endif
