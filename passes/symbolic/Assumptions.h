#ifndef ROOFLINE_PASSES_SYMBOLIC_ASSUMPTIONS_H
#define ROOFLINE_PASSES_SYMBOLIC_ASSUMPTIONS_H

#include "model/Counts.h"

#include "llvm/ADT/SmallBitVector.h"

#include <map>

namespace roofline {

/// The assumptions that a value rests on, by their places in an
/// AssumptionTable.
using AssumptionSet = llvm::SmallBitVector;

struct TrackedAssumption : Assumption {
  /// Executing single threads could replace it by a sample.
  bool IsSampleable = false;
  /// It moves a whole array, which changes its sectors and not its bytes.
  bool IsOfAlignment = false;
  /// It is about how the launch's pointers overlap.
  bool IsOfOverlap = false;
  /// It takes a pointer or a value to be as they usually are, which real data
  /// would show.
  bool IsOfValues = false;
};

class AssumptionTable {
public:
  /// A line has one assumption about data, and one about addresses: \p
  /// Overrides says that this one is better worded than an earlier one.
  AssumptionSet add(TrackedAssumption New, bool Overrides = false) {
    bool OnePerLine = New.Why == Assumption::Data ||
                      (New.Why == Assumption::Address && !New.IsOfOverlap);
    auto [Entry, IsNew] =
        Places.try_emplace({New.Where.Line, New.Why, New.IsSampleable,
                            OnePerLine ? "" : New.Message},
                           All.size());
    if (IsNew)
      All.push_back(std::move(New));
    else if (Overrides)
      All[Entry->second] = std::move(New);
    return AssumptionSet(Entry->second + 1).set(Entry->second);
  }

  /// Rewords the assumptions that a sample of threads has replaced.
  void settle(llvm::StringRef How) {
    for (TrackedAssumption &D : All)
      if (D.IsSampleable && D.Why == Assumption::Data)
        D = {{Assumption::Approximation, D.Where,
              "this is not affine in the thread's indices; " + How.str()}};
  }

  const TrackedAssumption &operator[](size_t Place) const { return All[Place]; }

  bool anySampleable(const AssumptionSet &Set) const {
    return llvm::any_of(Set.set_bits(),
                        [&](size_t Place) { return All[Place].IsSampleable; });
  }

private:
  std::vector<TrackedAssumption> All;
  std::map<std::tuple<unsigned, Assumption::Kind, bool, std::string>, size_t>
      Places;
};

} // namespace roofline

#endif
