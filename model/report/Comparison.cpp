#include "model/report/Comparison.h"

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

void addGpu(Report Next, bool IsFirst, Report &Into) {
  for (auto Kind : {&Report::Problems, &Report::Warnings}) {
    for (Note &Each : std::exchange(Next.*Kind, {}))
      if (!is_contained(Into.*Kind, Each))
        (Into.*Kind).push_back(std::move(Each));
    if (IsFirst)
      Next.*Kind = std::move(Into.*Kind);
  }
  if (IsFirst)
    Into = std::move(Next);
  else if (!Next.Kernels.empty())
    Into.OtherGpus.push_back(std::move(Next));
}

std::vector<const Report *> gpusOf(const Report &R) {
  std::vector<const Report *> All{&R};
  append_range(All, make_pointer_range(R.OtherGpus));
  return All;
}

std::vector<ComparedLaunch> compareGpus(const Report &R) {
  std::vector<const Report *> Gpus = gpusOf(R);
  std::vector<ComparedLaunch> Rows;
  std::map<std::tuple<Location, StringRef, size_t>, size_t> Places;
  for (auto [Column, OnGpu] : enumerate(Gpus))
    for (const KernelReport &Kernel : OnGpu->Kernels)
      for (auto [Index, Launch] : enumerate(Kernel.Launches)) {
        auto [Place, IsNew] = Places.try_emplace(
            {Kernel.Where, Kernel.Symbol, Index}, Rows.size());
        if (IsNew)
          Rows.push_back(
              {&Kernel, Index, std::vector<const LaunchReport *>(Gpus.size())});
        Rows[Place->second].ByGpu[Column] = &Launch;
      }
  return Rows;
}

} // namespace roofline
