#ifndef ROOFLINE_PASSES_FORMULA_CROSSOVERS_H
#define ROOFLINE_PASSES_FORMULA_CROSSOVERS_H

#include "passes/formula/Resizer.h"

namespace roofline {

/// For each size argument that changes the verdict: where it does. \p Work is
/// the count at the origin.
std::vector<Crossover> findCrossovers(Resizer &Sizes, const Counts &Work,
                                      const Gpu &On);

} // namespace roofline

#endif
