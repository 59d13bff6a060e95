#include "passes/launch/Agreement.h"

#include "passes/launch/DeviceProperties.h"

namespace roofline {

std::set<std::string> openVariablesOf(const LaunchPlan &Plan) {
  std::set<std::string> Open;
  visitSizes(Plan, [&](const SizeExpr &Node) {
    if (Node.isUnknown() && !Node.Name.empty() && Node.Owner != TheDevice &&
        !(Node.Value && toDouble(*Node.Value) > 1))
      Open.insert(Node.identity());
    return true;
  });
  return Open;
}

void Agreement::add(const HostGuess &Guess) {
  if (stronger(Strongest.As, Guess.As) != Strongest.As ||
      (Guess.As == Role::Origin && Strongest.As == Role::Origin &&
       Guess.Value > Strongest.Value))
    Strongest = Guess;
  if ((Guess.As == Role::Extent || Guess.As == Role::Distance) &&
      Guess.Value > 1)
    SmallestLarge = std::min(SmallestLarge.value_or(INT64_MAX), Guess.Value);
  Largest = std::max(Largest, Guess.Value);
}

std::optional<int64_t> Agreement::value() const {
  if (Strongest.As == Role::None)
    return std::nullopt;
  if (Strongest.As != Role::Extent && Strongest.As != Role::Distance)
    return Strongest.Value;
  // One kernel with many sides would leave the others too small to show much.
  if (SmallestLarge && *SmallestLarge < guess::SmallSide &&
      Largest >= 2 * *SmallestLarge)
    return 2 * *SmallestLarge;
  return SmallestLarge;
}

} // namespace roofline
