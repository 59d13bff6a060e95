#include "model/report/AnyReport.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {

template <typename To, typename From, typename Function>
static MultiGpuReport<To> mapKernels(MultiGpuReport<From> &Whole,
                                     Function Map) {
  MultiGpuReport<To> Result{{Whole.Problems, Whole.Warnings}, {}};
  for (GpuKernels<From> &OnGpu : Whole.Gpus) {
    Result.Gpus.push_back(
        {OnGpu.GpuName, OnGpu.GpuChoice, {}, OnGpu.Skipped, OnGpu.Predicted});
    for (From &Kernel : OnGpu.Kernels)
      Result.Gpus.back().Kernels.push_back(Map(Kernel));
  }
  return Result;
}

template <typename KernelT>
static bool holdsOnly(const GpuKernels<AnyKernel> &OnGpu) {
  return all_of(OnGpu.Kernels, [](const AnyKernel &Kernel) {
    return std::holds_alternative<KernelT>(Kernel);
  });
}

const KernelInfo &infoOf(const AnyKernel &Kernel) {
  return std::visit([](const KernelInfo &Info) -> auto & { return Info; },
                    Kernel);
}

KernelReport withoutTimes(const AnyKernel &Kernel) {
  return std::visit(
      [](const auto &K) {
        return KernelReport{K, {K.Launches.begin(), K.Launches.end()}};
      },
      Kernel);
}

StaticReport withoutTimes(MixedReport Whole) {
  return mapKernels<KernelReport>(
      Whole, [](const AnyKernel &Kernel) { return withoutTimes(Kernel); });
}

bool isMeasured(const GpuKernels<AnyKernel> &OnGpu) {
  return !OnGpu.Kernels.empty() && holdsOnly<MeasuredKernel>(OnGpu);
}

MixedReport toMixed(AnyReport Whole) {
  return std::visit(
      [](auto &Kind) {
        return mapKernels<AnyKernel>(
            Kind, [](auto &Kernel) { return std::move(Kernel); });
      },
      Whole);
}

AnyReport toSingleKind(MixedReport Whole) {
  if (!Whole.first().Predicted && all_of(Whole.Gpus, holdsOnly<MeasuredKernel>))
    return mapKernels<MeasuredKernel>(Whole, [](AnyKernel &Kernel) {
      return std::get<MeasuredKernel>(std::move(Kernel));
    });
  if (all_of(Whole.Gpus, holdsOnly<KernelReport>))
    return withoutTimes(std::move(Whole));
  return Whole;
}

} // namespace roofline
