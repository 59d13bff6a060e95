#include "model/report/ReportJson.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

KernelReport staticKernel() {
  return {{"k", "k", "_Z1kv", {"k.cu", 2, 17}},
          {uncountedLaunch({.Name = "0"}, "no reason")}};
}

MeasuredKernel measuredKernel() {
  MeasuredKernel Kernel{staticKernel(), {{staticKernel().Launches[0]}}};
  Kernel.Measured.Calls = Kernel.Launches[0].Measured.Calls = 7;
  return Kernel;
}

std::string jsonOf(const auto &Result) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  writeJson(Result, Out);
  return Text;
}

/// It must come back as the same kind, and be written as before.
template <typename Kind> Kind readBack(const Kind &Written) {
  AnyReport Read = llvm::cantFail(readAnyReport(jsonOf(Written)));
  EXPECT_TRUE(std::holds_alternative<Kind>(Read));
  EXPECT_EQ(jsonOf(std::get<Kind>(Read)), jsonOf(Written));
  return std::get<Kind>(Read);
}

TEST(ReportKinds, SeveralGpusShareTheirMessages) {
  StaticReport Whole;
  for (const char *Name : {"A", "B"})
    Whole.add({{Name, "", {staticKernel()}}, {{{{}, "a typo"}}}});
  Whole.add({{"with no kernels"}});
  StaticReport Read = readBack(Whole);
  ASSERT_EQ(Read.Gpus.size(), 2U);
  EXPECT_EQ(Read.Gpus[1].GpuName, "B");
  EXPECT_EQ(Read.Problems.size(), 1U);
}

TEST(ReportKinds, EveryMeasuredLaunchHasItsTimes) {
  MeasuredReport Whole;
  Whole.add({{"A", "", {measuredKernel()}}});
  EXPECT_EQ(readBack(Whole).first().Kernels[0].Launches[0].Measured.Calls, 7);

  std::string Text = jsonOf(Whole);
  Text.replace(Text.rfind("measured"), 1, "x");
  EXPECT_EQ(toString(readAnyReport(Text).takeError()),
            "missing value at report.kernels[0].launches[0].measured");
}

TEST(ReportKinds, JoinedReportsKeepBothKinds) {
  MixedReport Whole;
  Whole.add({{"A", "", {staticKernel(), measuredKernel()}}});
  EXPECT_EQ(readBack(Whole).first().Kernels[1].index(), 1U);
}

TEST(ReportKinds, TheGateKeepsPinnedLaunchesByGpu) {
  GateReport Whole;
  KernelReport Kernel = staticKernel();
  for (const char *Name : {"A", "B"})
    Whole.add({{Name, "", {Kernel}}});
  Whole.Pinned[{"B", Kernel.Where, Kernel.Symbol}] = Kernel.Launches;
  Whole.Scope.Files = {"k.cu"};
  Whole.Outcome.Passes = false;
  GateReport Read = readBack(Whole);
  EXPECT_TRUE(Read.pinned("A", Kernel).empty());
  EXPECT_EQ(Read.pinned("B", Kernel).size(), 1U);
  EXPECT_EQ(Read.Scope.Files.size(), 1U);
  EXPECT_FALSE(Read.Outcome.Passes);
}

} // namespace
