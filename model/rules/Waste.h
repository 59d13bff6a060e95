#ifndef ROOFLINE_MODEL_RULES_WASTE_H
#define ROOFLINE_MODEL_RULES_WASTE_H

#include "model/rules/Price.h"

namespace roofline {

/// Traffic that one array causes and a better kernel would not.
struct Waste {
  /// In the order of their cost. The first is the one to report.
  std::vector<const AccessCost *> Accesses;
  /// In bytes, as Demand counts them.
  double Dram = 0, L2 = 0, L1 = 0, Shared = 0;
  /// The extra cache lines, and the requests, that go away with it.
  double Lines = 0, Requests = 0;
  /// Whether a small gain is enough for a finding.
  bool IsSevere = false;
};

/// The accesses that \p IsWasteful picks, by array.
std::vector<Waste>
groupByArray(const Breakdown &Detail,
             llvm::function_ref<bool(const AccessCost &)> IsWasteful);

/// Words a finding for each of the few wastes that cost enough to matter, and
/// adds that cost to it.
std::vector<Finding>
reportWaste(const RuleInput &In, llvm::ArrayRef<Waste> All,
            llvm::function_ref<Finding(const Waste &)> Describe);

} // namespace roofline

#endif
