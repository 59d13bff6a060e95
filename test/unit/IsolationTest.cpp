#include "engine/Isolation.h"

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

TEST(Isolation, CarriesZeroBytes) {
  std::string Bytes("a\0b", 3);
  EXPECT_EQ(runIsolated([&](SendMessage Send) { Send(Bytes); }).Messages,
            std::vector{Bytes});
}

TEST(Isolation, ForksEachJobAndOutlivesOneThatCrashes) {
  std::vector<std::string> Results(5);
  forkEach(
      Results.size(), 2,
      [](size_t Index) {
        if (Index == 1)
          abort();
        return std::string(Index << 18, 'x');
      },
      [&](size_t Index, llvm::Expected<std::string> Given) {
        Results[Index] = Given ? std::to_string(Given->size() >> 18)
                               : llvm::toString(Given.takeError());
      });
  EXPECT_EQ(Results, (std::vector<std::string>{"0", "Aborted", "2", "3", "4"}));
}

} // namespace
