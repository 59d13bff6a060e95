#include "engine/Isolation.h"
#include "plugin/Election.h"

#include <gtest/gtest.h>

#include <unistd.h>

using namespace roofline;

namespace {

TEST(Isolation, KeepsWhatCameBeforeACrash) {
  IsolatedResult Run = runIsolated(
      [](SendMessage Send) {
        Send("first");
        abort();
      },
      10);
  EXPECT_EQ(Run.Messages, std::vector<std::string>{"first"});
  EXPECT_EQ(Run.Failure, "Aborted");
}

TEST(Isolation, EndsAHang) {
  auto Spin = [](SendMessage) {
    while (getpid() != 0)
      ;
  };
  EXPECT_EQ(runIsolated(Spin, 1).Failure, "no progress in 1 s");
}

TEST(Isolation, WaitsForAJobThatGetsNoProcessor) {
  EXPECT_EQ(runIsolated([](SendMessage) { sleep(2); }, 1).Failure, "");
}

TEST(Isolation, CarriesMoreThanAPipeHolds) {
  std::string Long(1 << 22, 'x');
  IsolatedResult Run = runIsolated([&](SendMessage Send) { Send(Long); }, 10);
  EXPECT_EQ(Run.Failure, "");
  EXPECT_TRUE(Run.Messages == std::vector{Long});
}

TEST(Election, PicksTheNewestThatTheGpuRuns) {
  EXPECT_TRUE(isReportingPass("sm_90", "800,900", "", ""));
  EXPECT_FALSE(isReportingPass("sm_80", "800,900", "", ""));
  EXPECT_TRUE(isReportingPass("sm_80", "800,900", "sm_86", ""));
  EXPECT_FALSE(isReportingPass("sm_90", "800,900", "sm_86", ""));
  EXPECT_TRUE(isReportingPass("sm_90", "800,900", "gfx942", ""));
}

} // namespace
