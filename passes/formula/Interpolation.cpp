#include "passes/formula/Interpolation.h"

#include "passes/Budgets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <deque>
#include <set>

using namespace llvm;

namespace roofline {
namespace {

using Powers = SizePolynomial::Powers;

/// The values Start, Start + Step, ... that one size is tried at.
struct Axis {
  Integer Start, Step;
  unsigned Degree = 0;
};

/// Picks round values, which are whole tiles. It steps down where it can, so as
/// not to outgrow the launch's other sizes, such as a pitch.
Axis downFrom(const Integer &Size, int64_t Tile) {
  constexpr int64_t Nodes = 8;
  if (Size < Nodes * Tile)
    return {greater(Size - Size % Tile, Tile), Tile};
  Integer Step = Tile;
  while (Step * 2 * Nodes <= Size)
    Step *= 2;
  return {Size - Size % Step, -Step};
}

class Interpolator {
public:
  Interpolator(SizeFunction Count, const std::vector<Integer> &Origin,
               int64_t Tile)
      : Count(Count), Origin(Origin), Tile(Tile),
        Axes(map_to_vector(
            Origin, [](const Integer &Size) { return downFrom(Size, 1); })) {}

  std::optional<Interpolated> run() {
    Interpolated Result;
    for (auto [Index, Each] : enumerate(Axes)) {
      if (findDegree(Index))
        continue;
      // Its tiles may be larger than the steps down.
      Each.Step = Each.Start;
      if (findDegree(Index))
        continue;
      Each = downFrom(Origin[Index], Tile);
      if (!isPowerOf2_64(Tile) && findDegree(Index))
        continue;
      Each = {Origin[Index], 0};
      Result.Fixed.push_back(Index);
    }
    if (!addTerms(Result.Polynomial))
      return std::nullopt;

    Powers Beyond;
    for (const Axis &Each : Axes)
      Beyond.push_back(Each.Degree == 0 ? 0 : Each.Degree + 1);
    std::vector<Integer> Sizes = sizesAt(Beyond);
    std::optional<Integer> There = Count(Sizes);
    if (!There || *There * Result.Polynomial.Denominator !=
                      Result.Polynomial.numeratorAt(Sizes))
      return std::nullopt;
    return Result;
  }

private:
  std::vector<Integer> sizesAt(const Powers &Steps) const {
    std::vector<Integer> Sizes;
    for (auto [Each, Taken] : zip(Axes, Steps))
      Sizes.emplace_back(Each.Start + Each.Step * int64_t{Taken});
    return Sizes;
  }

  /// The forward difference of the given orders, \p From steps along.
  std::optional<Integer> difference(Powers Orders, Powers From) const {
    auto First = find_if(Orders, [](unsigned Order) { return Order > 0; });
    if (First == Orders.end())
      return Count(sizesAt(From));
    --*First;
    std::optional<Integer> Here = difference(Orders, From);
    ++From[First - Orders.begin()];
    std::optional<Integer> Next =
        Here ? difference(Orders, From) : std::nullopt;
    return Next ? std::optional<Integer>(*Next - *Here) : std::nullopt;
  }

  bool findDegree(size_t Index) {

    const Powers Start(Axes.size());
    Powers Orders = Start;
    for (unsigned &Degree = Axes[Index].Degree = 0;
         Degree <= budget::FormulaDegree; ++Degree) {
      Orders[Index] = Degree + 1;
      std::optional<Integer> Change = difference(Orders, Start);
      if (!Change)
        return false;
      if (*Change == 0)
        return holdsFarOut(Index);
    }
    return false;
  }

  /// A staircase can pass for a line over a few steps.
  bool holdsFarOut(size_t Index) const {
    constexpr int64_t Far = 7;
    const Powers Start(Axes.size());
    Powers Orders = Start;
    Integer Predicted = 0, Binomial = 1;
    for (int64_t Order = 0; Order <= Axes[Index].Degree; ++Order) {
      Orders[Index] = Order;
      Predicted += Binomial * difference(Orders, Start).value_or(0);
      Binomial = Binomial * (Far - Order) / (Order + 1);
    }
    Orders[Index] = Far;
    return Count(sizesAt(Orders)) == Predicted;
  }

  /// A difference can only be other than zero if all those below it are, so few
  /// terms need few counts.
  bool addTerms(SizePolynomial &Sum) const {
    const Powers Start(Axes.size());
    std::set<Powers> Seen{Start}, Present;
    for (std::deque<Powers> Pending{Start}; !Pending.empty();
         Pending.pop_front()) {
      const Powers &Orders = Pending.front();
      if (any_of(seq(Axes.size()), [&](size_t Index) {
            Powers Below = Orders;
            return Below[Index]-- > 0 && !Present.contains(Below);
          }))
        continue;
      std::optional<Integer> Change = difference(Orders, Start);
      if (!Change)
        return false;
      if (*Change == 0)
        continue;
      Present.insert(Orders);
      SizePolynomial Term{{{Start, *Change}}};
      for (auto [Index, Each] : enumerate(Axes)) {
        for (int64_t Below = 0; Below < Orders[Index]; ++Below)
          Term.multiply(Index, Each.Start + Each.Step * Below,
                        Each.Step * (Below + 1));
        if (Powers Above = Orders;
            ++Above[Index] <= Each.Degree && Seen.insert(Above).second)
          Pending.push_back(std::move(Above));
      }
      Sum.add(Term);
    }
    return true;
  }

  SizeFunction Count;
  const std::vector<Integer> &Origin;
  int64_t Tile;
  SmallVector<Axis> Axes;
};

} // namespace

std::optional<Interpolated> interpolate(SizeFunction Count,
                                        const std::vector<Integer> &Origin,
                                        int64_t Tile) {
  return Interpolator(Count, Origin, Tile).run();
}

} // namespace roofline
