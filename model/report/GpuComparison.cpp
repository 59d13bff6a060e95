#include "model/report/GpuComparison.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {

bool ComparedLaunch::flips() const {
  auto Somewhere = [&](Boundedness Bound) {
    return any_of(ByGpu, [&](const LaunchReport *Launch) {
      return Launch && Launch->Result.Bound == Bound;
    });
  };
  return Somewhere(Boundedness::Memory) && Somewhere(Boundedness::Compute);
}

std::vector<ComparedLaunch> compareGpus(const StaticReport &R) {
  std::vector<ComparedLaunch> Rows;
  std::map<std::tuple<Location, StringRef, size_t>, size_t> Places;
  for (auto [Column, OnGpu] : enumerate(R.Gpus))
    for (const KernelReport &Kernel : OnGpu.Kernels)
      for (auto [Index, Launch] : enumerate(Kernel.Launches)) {
        auto [Place, IsNew] = Places.try_emplace(
            {Kernel.Where, Kernel.Symbol, Index}, Rows.size());
        if (IsNew)
          Rows.push_back({&Kernel, Index,
                          std::vector<const LaunchReport *>(R.Gpus.size())});
        Rows[Place->second].ByGpu[Column] = &Launch;
      }
  return Rows;
}

} // namespace roofline
