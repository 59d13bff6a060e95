#include "passes/warp/Transactions.h"

using namespace llvm;

namespace roofline {

/// Visits the numbers of the lanes in \p Mask, from the lowest.
static void forEachLane(LaneMask Mask, auto Visit) {
  for (uint64_t Left = Mask.to_ullong(); Left != 0; Left &= Left - 1)
    Visit(countr_zero(Left));
}

/// The distinct addresses of some lanes, in order.
static SmallVector<int64_t, MaxWarpSize>
addressesOf(const WarpAccess &Warp, LaneMask Lanes, int64_t Shift) {
  // Cutting the top bits keeps sums from overflowing.
  constexpr uint64_t Mask = ~uint64_t{0} >> 2;
  SmallVector<int64_t, MaxWarpSize> Sorted;
  forEachLane(Lanes, [&](int Lane) {
    Sorted.push_back(static_cast<int64_t>(Warp.Address[Lane] & Mask) + Shift);
  });
  if (!is_sorted(Sorted))
    std::sort(Sorted.begin(), Sorted.end());
  Sorted.erase(unique(Sorted), Sorted.end());
  return Sorted;
}

/// Visits, once each, the runs of units of \p Unit bytes that are touched.
static void forEachRun(ArrayRef<int64_t> Sorted, int64_t Width, int64_t Unit,
                       auto Visit) {
  unsigned Bits = Log2_64(Unit);
  int64_t Next = 0;
  for (int64_t Address : Sorted) {
    int64_t First = std::max(Next, Address >> Bits);
    Next = ((Address + Width - 1) >> Bits) + 1;
    Visit(First, Next);
  }
}

Transactions sectorsOf(const TargetSizes &Sizes, const WarpAccess &Warp,
                       int64_t Shift, int64_t Width) {
  auto Sorted = addressesOf(Warp, Warp.Active, Shift);
  int64_t Sectors = 0, Bytes = 0, Lines = 0;
  forEachRun(Sorted, Width, Sizes.LineBytes,
             [&](int64_t First, int64_t End) { Lines += End - First; });
  forEachRun(Sorted, Width, Sizes.SectorBytes,
             [&](int64_t First, int64_t End) { Sectors += End - First; });
  forEachRun(Sorted, Width, 1,
             [&](int64_t First, int64_t End) { Bytes += End - First; });
  assert(Bytes <= Sectors * Sizes.SectorBytes);
  return {Sectors, divideCeilSigned(Bytes, Sizes.SectorBytes), Lines};
}

int64_t distinctAddresses(const WarpAccess &Warp) {
  return static_cast<int64_t>(addressesOf(Warp, Warp.Active, 0).size());
}

/// Whether each lane shares its address with the one at \p Distance.
static bool isPaired(const WarpAccess &Warp, int Distance) {
  bool Holds = true;
  forEachLane(Warp.Active, [&](int Lane) {
    Holds &= !Warp.Active[Lane ^ Distance] ||
             Warp.Address[Lane] == Warp.Address[Lane ^ Distance];
  });
  return Holds;
}

Transactions wavefrontsOf(const TargetSizes &Sizes, const WarpAccess &Warp,
                          int64_t Shift, int64_t Width, Transfer How) {
  LaneMask Active = Warp.Active;
  if (How == Transfer::Opaque || Width > Sizes.WidestAccess) {
    int64_t Least = divideCeilSigned(
        Width * static_cast<int64_t>(Active.count()), Sizes.WavefrontBytes);
    return {Least, Least};
  }
  if (How == Transfer::MatrixRows) {
    Active &=
        maskTrailingOnes<uint64_t>(Width * Sizes.WarpSize / Sizes.WidestAccess);
    Width = Sizes.WidestAccess;
  }
  // A wide access goes in phases, each of as many lanes as fill a wavefront.
  // Twice as many fit where they come in pairs with one address.
  int64_t PerPhase = Sizes.WavefrontBytes /
                     std::max<int64_t>(PowerOf2Ceil(Width), Sizes.BankBytes);
  if (PerPhase < Sizes.WarpSize && Sizes.MergesLanePairs &&
      (How == Transfer::Plain || How == Transfer::Whole) &&
      (isPaired(Warp, 1) || isPaired(Warp, 2)))
    PerPhase *= 2;

  Transactions Total;
  for (int64_t First = 0; First < Sizes.WarpSize; First += PerPhase) {
    LaneMask Phase =
        Active & LaneMask(maskTrailingOnes<uint64_t>(PerPhase) << First);
    SmallVector<int64_t, MaxWarpSize> Words(Sizes.banks());
    forEachRun(addressesOf(Warp, Phase, Shift), Width, Sizes.BankBytes,
               [&](int64_t Word, int64_t End) {
                 for (; Word < End; ++Word)
                   ++Words[Word & (Words.size() - 1)];
               });
    Total.Used += *max_element(Words);
    Total.Needed += Phase.any() ? 1 : 0;
  }
  return Total;
}

std::optional<int64_t> strideOf(const WarpAccess &Warp) {
  SmallVector<int64_t, MaxWarpSize> Steps;
  std::optional<uint64_t> Last;
  forEachLane(Warp.Active, [&](int Lane) {
    if (Last)
      Steps.push_back(static_cast<int64_t>(Warp.Address[Lane] - *Last));
    Last = Warp.Address[Lane];
  });
  for (int64_t Step : Steps)
    if (2 * static_cast<size_t>(llvm::count(Steps, Step)) > Steps.size())
      return Step;
  return std::nullopt;
}

} // namespace roofline
