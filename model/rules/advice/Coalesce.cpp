#include "model/rules/Describe.h"
#include "model/rules/advice/Culprits.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseCoalesce(const AdviceInput &In) {
  const AccessCost *Strided = mostWastefulAccess(In.Detail, Storage::Global);
  if (!Strided)
    return std::nullopt;
  return formatv("coalesce the {0} at {1}: let neighbouring threads touch "
                 "neighbouring elements",
                 describeAccess(*Strided), Strided->Where.lineFrom(In.Kernel))
      .str();
}

/// A stride that costs DRAM nothing still shows if a cache is nearly as slow.
std::optional<std::string> adviseCoalesceUnderDram(const AdviceInput &In) {
  if (!isNearLowest(In, Limiter::L2, threshold::L2NearDram) &&
      !isNearLowest(In, Limiter::L1, threshold::L1NearDram))
    return std::nullopt;
  return adviseCoalesce(In);
}

std::optional<std::string> advisePackSparseArray(const AdviceInput &In) {
  const ArrayTraffic *Sparse =
      busiestArray(In, Storage::Global,
                   [](const ArrayTraffic &A) { return A.Gaps.total(); });
  if (!Sparse)
    return std::nullopt;
  return formatv("pack what is used of {0}: {1} of it lie in {2} of sectors",
                 describeArray(Sparse->Name, Sparse->Space),
                 amount(Sparse->Unique.total(), "B"),
                 amount(Sparse->InSectors.total(), "B"))
      .str();
}

std::optional<std::string> adviseGroupGathers(const AdviceInput &In) {
  for (const AccessCost &A : In.Detail.Accesses)
    if (A.OnData && A.Space == Storage::Global &&
        isMoreThan(A.Transactions, threshold::NotableTraffic,
                   In.Detail.GlobalSectors.total()))
      return formatv("data decide the addresses of the {0} at {1}, and "
                     "these figures may be their best case; keep those of "
                     "neighbouring threads together",
                     describeAccess(A), A.Where.lineFrom(In.Kernel))
          .str();
  return std::nullopt;
}

} // namespace roofline
