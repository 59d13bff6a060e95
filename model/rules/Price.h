#ifndef ROOFLINE_MODEL_RULES_PRICE_H
#define ROOFLINE_MODEL_RULES_PRICE_H

#include "model/rules/Rules.h"

namespace roofline {

/// What a launch would gain if its workload were \p Fixed. The launch must have
/// an expected time.
class Price {
public:
  Price(const RuleInput &In, const Workload &Fixed);

  /// Whether it gains the factor \p Least, and more than a launch takes. With
  /// guesses about data it must gain more, as a wrong one explains a little.
  bool reaches(double Least) const;
  double speedUp() const { return Before / After; }
  /// Ends the message with the gain, and adds a note with both times.
  /// \p WithOthers says that it takes the fixes of other findings too.
  void addTo(Finding &Found, bool WithOthers = false) const;

private:
  const RuleInput &In;
  double Before, After;
};

/// \p Found with its price, if that reaches \p Least; otherwise nothing.
std::vector<Finding> reportIfWorth(const RuleInput &In, Finding Found,
                                   const Workload &Fixed, double Least);

/// The workload of a launch that has roofs and an expected time; otherwise
/// null.
const Workload *workloadOf(const RuleInput &In);
/// Likewise, and null if a guess decided the grid or the block.
const Workload *workloadOfKnownLaunch(const RuleInput &In);

/// Where a finding about the grid or the block belongs.
const Location &placeOfLaunch(const RuleInput &In);

/// Multiplies the waits of these \p Kinds on both paths.
void scaleWaits(Workload &Load, std::initializer_list<WaitPath::Wait> Kinds,
                double Factor);
/// Divides the same work among another number of blocks of the same size.
Workload spreadOver(Workload Load, double Blocks);

} // namespace roofline

#endif
