#include "plugin/Election.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

TEST(Election, PicksTheNewestThatTheGpuRuns) {
  EXPECT_TRUE(isReportingPass("sm_90", "800,900", "", ""));
  EXPECT_FALSE(isReportingPass("sm_80", "800,900", "", ""));
  EXPECT_TRUE(isReportingPass("sm_80", "800,900", "sm_86", ""));
  EXPECT_FALSE(isReportingPass("sm_90", "800,900", "sm_86", ""));
  EXPECT_TRUE(isReportingPass("sm_90", "800,900", "gfx942", ""));
}

} // namespace
