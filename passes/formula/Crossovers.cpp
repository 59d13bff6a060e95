#include "passes/formula/Crossovers.h"

#include "passes/Guesses.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

struct Probe {
  Integer Size;
  Boundedness Bound;
  /// Of the algorithm: it leaves out how a few elements fill a sector.
  double FlopsPerByte;
};

class CrossoverSearch {
public:
  CrossoverSearch(Resizer &Sizes, size_t Index, const Gpu &On)
      : Sizes(Sizes), Index(Index), On(On) {}

  std::optional<Crossover> run(const Counts &Work) {
    constexpr int64_t Growth = 4;
    const Probe Here = describe(Sizes.origin()[Index], Work);
    Overwrites = overwritesOf(Work);
    Demanded = demandOf(Work);
    // Only a compute-bound launch is searched downwards: at tiny sizes any
    // kernel's
    // fixed work outweighs its bytes. A kernel that works on whole tiles has no
    // counts at the smallest sizes, which are skipped.
    for (Integer Size = 1;
         Size < Here.Size && Here.Bound == Boundedness::Compute; Size *= Growth)
      if (std::optional<Probe> Small = probe(Size)) {
        if (Small->Bound != Here.Bound && differ(*Small, Here))
          return bisect(*Small, Here);
        break;
      }
    for (Probe Last = Here;;) {
      std::optional<Probe> Larger = probe(Last.Size * Growth);
      if (!Larger || !differ(Last, *Larger))
        return std::nullopt;
      if (Larger->Bound != Here.Bound)
        return bisect(Last, *Larger);
      // It moves away from the ridge.
      if ((Larger->FlopsPerByte > Last.FlopsPerByte) ==
          (Here.Bound == Boundedness::Compute))
        return std::nullopt;
      Last = *Larger;
    }
  }

private:
  static bool differ(const Probe &A, const Probe &B) {

    return A.FlopsPerByte > guess::NotableRatio * B.FlopsPerByte ||
           B.FlopsPerByte > guess::NotableRatio * A.FlopsPerByte;
  }

  static double overwritesOf(const Counts &Work) {
    return ratio(Work.Bytes[RequestedBytes].Write,
                 Work.Bytes[UniqueBytes].Write);
  }

  static Integer demandOf(const Counts &Work) {
    return total(Work.Flops) + Work.Bytes[RequestedBytes].total();
  }

  Probe describe(const Integer &Size, const Counts &Work) const {
    return {Size, judge(Work, On).Bound,
            ratio(total(Work.MachineFlops), Work.Bytes[UniqueBytes].total())};
  }

  std::optional<Probe> probe(const Integer &Size) {

    SizePoint At = Sizes.origin();
    At[Index] = Size;
    std::optional<Counts> Work = Sizes.countAt(At, On);
    if (!Work || !followsFromLaunch(*Work, FlopsMetric) ||
        total(Work->Flops) == 0 ||
        (Size > Sizes.origin()[Index] &&
         Work->Bytes[UniqueBytes].total() > guess::LargestFootprint))
      return std::nullopt;
    // The size is only a pitch if it changes no work, and has outgrown its
    // pitch if
    // rows are written over.
    if (overwritesOf(*Work) > guess::OverwriteRatio * Overwrites ||
        demandOf(*Work) == Demanded)
      return std::nullopt;
    Probe Found = describe(Size, *Work);
    return Found.Bound == Boundedness::Unknown ? std::nullopt
                                               : std::optional(Found);
  }

  std::optional<Crossover> bisect(Probe Low, Probe High) {
    while (High.Size - Low.Size > 1) {
      Integer Middle = (Low.Size + High.Size) / 2;
      if (High.Size > 4 * Low.Size)
        Middle = Integer::fromDouble(
            std::sqrt(Low.Size.toDouble() * High.Size.toDouble()));
      std::optional<Probe> Found = probe(Middle);
      if (!Found)
        return std::nullopt;
      (Found->Bound == High.Bound ? High : Low) = *Found;
    }
    return Crossover{Sizes.names()[Index], High.Size, High.Bound};
  }

  Resizer &Sizes;
  size_t Index;
  const Gpu &On;
  double Overwrites = 0;
  Integer Demanded;
};

} // namespace

std::vector<Crossover> findCrossovers(Resizer &Sizes, const Counts &Work,
                                      const Gpu &On) {
  std::vector<Crossover> Found;
  for (size_t Index = 0; Sizes.isArgument(Index); ++Index)
    if (std::optional<Crossover> At =
            CrossoverSearch(Sizes, Index, On).run(Work))
      Found.push_back(std::move(*At));
  return Found;
}

} // namespace roofline
