#include "passes/warp/Transactions.h"

using namespace llvm;

namespace roofline {

constexpr int64_t WordBytes = 4, Banks = 32, WidestAccess = 16;

/// The distinct addresses of some lanes, in order.
static SmallVector<int64_t, WarpSize>
addressesOf(const WarpAccess &Warp, LaneMask Lanes, int64_t Shift) {
  // Cutting the top bits keeps sums from overflowing.
  constexpr uint64_t Mask = ~uint64_t{0} >> 2;
  SmallVector<int64_t, WarpSize> Sorted;
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    if (Lanes[Lane])
      Sorted.push_back(static_cast<int64_t>(Warp.Address[Lane] & Mask) + Shift);
  if (!is_sorted(Sorted))
    std::sort(Sorted.begin(), Sorted.end());
  Sorted.erase(unique(Sorted), Sorted.end());
  return Sorted;
}

/// Visits, once each, the runs of units of \p Unit bytes that are touched.
template <int64_t Unit>
static void forEachRun(ArrayRef<int64_t> Sorted, int64_t Width, auto Visit) {
  int64_t Next = 0;
  for (int64_t Address : Sorted) {
    int64_t First = std::max(Next, Address / Unit);
    Next = (Address + Width - 1) / Unit + 1;
    Visit(First, Next);
  }
}

Transactions sectorsOf(const WarpAccess &Warp, int64_t Shift, int64_t Width) {
  auto Sorted = addressesOf(Warp, Warp.Active, Shift);
  int64_t Sectors = 0, Bytes = 0;
  forEachRun<SectorBytes>(Sorted, Width, [&](int64_t First, int64_t End) {
    Sectors += End - First;
  });
  forEachRun<1>(Sorted, Width,
                [&](int64_t First, int64_t End) { Bytes += End - First; });
  return {Sectors, divideCeilSigned(Bytes, SectorBytes)};
}

/// Whether each lane shares its address with the one at \p Distance.
static bool isPaired(const WarpAccess &Warp, int Distance) {
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    if (Warp.Active[Lane] && Warp.Active[Lane ^ Distance] &&
        Warp.Address[Lane] != Warp.Address[Lane ^ Distance])
      return false;
  return true;
}

Transactions wavefrontsOf(const WarpAccess &Warp, int64_t Shift, int64_t Width,
                          Transfer How) {
  LaneMask Active = Warp.Active;
  if (How == Transfer::Opaque || Width > WidestAccess) {
    int64_t Least = divideCeilSigned(
        Width * static_cast<int64_t>(Active.count()), WavefrontBytes);
    return {Least, Least};
  }
  if (How == Transfer::MatrixRows) {
    Active &= maskTrailingOnes<uint64_t>(Width * WarpSize / WidestAccess);
    Width = WidestAccess;
  }
  // Wide accesses go by half or quarter warps, or twice that for pairs.
  int64_t PerPhase =
      WavefrontBytes / std::max<int64_t>(PowerOf2Ceil(Width), WordBytes);
  if (PerPhase < WarpSize && How <= Transfer::Whole &&
      (isPaired(Warp, 1) || isPaired(Warp, 2)))
    PerPhase *= 2;

  Transactions Total;
  for (int64_t First = 0; First < WarpSize; First += PerPhase) {
    LaneMask Phase =
        Active & LaneMask(maskTrailingOnes<uint64_t>(PerPhase) << First);
    std::array<int64_t, Banks> Words{};
    forEachRun<WordBytes>(addressesOf(Warp, Phase, Shift), Width,
                          [&](int64_t Word, int64_t End) {
                            for (; Word < End; ++Word)
                              ++Words[Word % Banks];
                          });
    Total.Used += *max_element(Words);
    Total.Needed += Phase.any() ? 1 : 0;
  }
  return Total;
}

std::optional<int64_t> strideOf(const WarpAccess &Warp) {
  SmallVector<int64_t, WarpSize> Steps;
  std::optional<uint64_t> Last;
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    if (Warp.Active[Lane]) {
      if (Last)
        Steps.push_back(static_cast<int64_t>(Warp.Address[Lane] - *Last));
      Last = Warp.Address[Lane];
    }
  for (int64_t Step : Steps)
    if (2 * static_cast<size_t>(llvm::count(Steps, Step)) > Steps.size())
      return Step;
  return std::nullopt;
}

} // namespace roofline
