#ifndef ROOFLINE_PASSES_SYMBOLIC_DOUBTS_H
#define ROOFLINE_PASSES_SYMBOLIC_DOUBTS_H

#include "model/Counts.h"

#include "llvm/ADT/SmallBitVector.h"

#include <map>

namespace roofline {

/// The assumptions that a value rests on, by their places in a DoubtTable.
using Doubts = llvm::SmallBitVector;

struct Doubt : Assumption {
  /// Following single threads could settle it.
  bool Sampleable = false;
  /// It moves a whole array, which changes its sectors and not its bytes.
  bool IsOfAlignment = false;
};

class DoubtTable {
public:
  /// A line has one doubt about data: \p Overrides says that this one is better
  /// worded than an earlier one.
  Doubts add(Doubt New, bool Overrides = false) {
    bool OnePerLine = New.Why == Assumption::Data;
    auto [Entry, IsNew] =
        Places.try_emplace({New.Where.Line, New.Why, New.Sampleable,
                            OnePerLine ? "" : New.Message},
                           All.size());
    if (IsNew)
      All.push_back(std::move(New));
    else if (Overrides)
      All[Entry->second] = std::move(New);
    return Doubts(Entry->second + 1).set(Entry->second);
  }

  /// Rewords the doubts that following single threads has settled.
  void settle(llvm::StringRef How) {
    for (Doubt &D : All)
      if (D.Sampleable && D.Why == Assumption::Data)
        D = {{Assumption::Approximation, D.Where,
              "this is not affine in the thread's indices; " + How.str()}};
  }

  const Doubt &operator[](size_t Place) const { return All[Place]; }

  bool anySampleable(const Doubts &Set) const {
    return llvm::any_of(Set.set_bits(),
                        [&](size_t Place) { return All[Place].Sampleable; });
  }

private:
  std::vector<Doubt> All;
  std::map<std::tuple<unsigned, Assumption::Kind, bool, std::string>, size_t>
      Places;
};

} // namespace roofline

#endif
