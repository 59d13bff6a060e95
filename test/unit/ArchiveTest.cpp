#include "support/Archive.h"
#include "passes/launch/LaunchPlan.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

/// grid = n + 2^80, with the same unknown n as an argument.
LaunchPlan planWithSharedUnknown() {
  Size N = unknownSize(2.5), One = constantSize(Integer(1));
  LaunchPlan Plan{.Site = {"k.cu", 3, 7}, .Args = {{"n", N}}};
  Plan.Grid = {
      sizeOperation(SizeExpr::Add, {N, constantSize(Integer::powerOfTwo(80))}),
      One, One};
  Plan.OptIn.MayBeElsewhere = false;
  return Plan;
}

TEST(Archive, KeepsAVariableTiedToWhatIsComputedFromIt) {
  auto Plan = decode<LaunchPlan>(encode(planWithSharedUnknown()));
  ASSERT_TRUE(Plan);
  EXPECT_EQ(Plan->Site.str(), "k.cu:3:7");
  EXPECT_FALSE(Plan->Block || Plan->SharedBytes || Plan->OptIn.MayBeElsewhere);
  EXPECT_EQ(toDouble(*startingValue(Plan->Args["n"])), 2.5);
  SizeBindings Values;
  setVariable(Plan->Args["n"], Integer(4), Values);
  std::optional<SizeValue> Blocks = evaluate((*Plan->Grid)[0], Values);
  ASSERT_TRUE(Blocks);
  EXPECT_EQ(toString(Blocks->Value), "1208925819614629174706180");
}

TEST(Archive, RefusesTooFewOrTooManyBytes) {
  std::string Bytes = encode(planWithSharedUnknown());
  for (size_t Length = 0; Length < Bytes.size(); ++Length)
    EXPECT_FALSE(decode<LaunchPlan>(Bytes.substr(0, Length))) << Length;
  EXPECT_FALSE(decode<LaunchPlan>(Bytes + "x"));
}

} // namespace
