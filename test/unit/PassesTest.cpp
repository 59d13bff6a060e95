#include "model/report/ReportJson.h"
#include "passes/warp/Transactions.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

/// No real GPU's: 64 lanes, sectors of 64 bytes, and 32 banks of 4.
constexpr TargetSizes WideWarps{
    {.WarpSize = 64, .SectorBytes = 64, .WavefrontBytes = 128},
    /*BankBytes=*/4};

WarpAccess stridedWarp(int64_t Bytes) {
  WarpAccess Warp;
  Warp.Active.set();
  for (int Lane = 0; Lane < WideWarps.WarpSize; ++Lane)
    Warp.Address[Lane] = Lane * Bytes;
  return Warp;
}

TEST(Transactions, SectorsFollowTheTargetsSizes) {
  EXPECT_EQ(sectorsOf(WideWarps, stridedWarp(4), 0, 4).Used, 64 * 4 / 64);
  EXPECT_EQ(sectorsOf(WideWarps, stridedWarp(4), 4, 4).Used, 64 * 4 / 64 + 1);
  Transactions Apart = sectorsOf(WideWarps, stridedWarp(64), 0, 4);
  EXPECT_EQ(Apart.Used, 64);
  EXPECT_EQ(Apart.Needed, 64 * 4 / 64);
}

TEST(Transactions, AWarpWiderThanTheBanksTakesPhases) {
  auto Wavefronts = [](int64_t Stride) {
    return wavefrontsOf(WideWarps, stridedWarp(Stride), 0, 4, Transfer::Plain);
  };
  EXPECT_EQ(Wavefronts(4).Used, 2);
  EXPECT_EQ(Wavefronts(8).Used, 4);
  EXPECT_EQ(Wavefronts(128).Used, 64);
  EXPECT_EQ(Wavefronts(128).Needed, 2);
}

TEST(Transactions, StrideSeesTheUpperLanes) {
  WarpAccess Upper = stridedWarp(12);
  Upper.Active <<= 32;
  EXPECT_EQ(strideOf(Upper), 12);
}

/// 96 threads are two warps of 64, and each wavefront has 256 bytes.
TEST(Geometry, TravelsWithAReportAndSetsItsDemand) {
  LaunchReport Launch;
  Launch.Call.Block = {96, 1, 1};
  Launch.Detail.emplace().SharedWavefronts.Read = 10;
  auto SentAndRead = [&] {
    Report Sent;
    Sent.Kernels.emplace_back().Launches.push_back(Launch);
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    writeJson(Sent, Out);
    return *llvm::cantFail(readJson(Text)).Kernels[0].Launches[0].Detail;
  };
  EXPECT_EQ(Demand(Launch.Call, {}, SentAndRead()).SharedBytes, 10 * 128);
  Launch.Detail->Units = {.WarpSize = 64, .WavefrontBytes = 256};
  EXPECT_EQ(Demand(Launch.Call, {}, SentAndRead()).SharedBytes, 10 * 256);
  EXPECT_EQ(Launch.Call.warps(SentAndRead().Units.WarpSize), 2);
}

TEST(Printing, FormsAndPolytopes) {
  auto Printed = [](const auto &What) {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    What.print(OS);
    return Text;
  };
  EXPECT_EQ(Printed(Affine()), "0");
  EXPECT_EQ(Printed(Affine::of(0, -4) + Affine::of(2) - Integer(8)),
            "-4*v0 + v2 - 8");
  Polytope P;
  Var I = P.addVariable({0, 9}), J = P.addVariable({1, 5});
  P.require(Affine::of(I) + Affine::of(J), {2, 7});
  P.Tracked.push_back(Affine::of(I, 4));
  EXPECT_EQ(Printed(P), "{ v0 in 0..9, v1 in 1..5 : v0 + v1 in 2..7 } -> 4*v0");
}

TEST(Causes, EachPairHasOneWorse) {
  EXPECT_TRUE(isWorse(Cause::Data, Cause::MissingInput));
  EXPECT_TRUE(isWorse(Cause::MissingInput, Cause::Nonlinear));
  EXPECT_TRUE(isWorse(Cause::Data, Cause::Nonlinear));
  for (Cause A : {Cause::Nonlinear, Cause::MissingInput, Cause::Data})
    for (Cause B : {Cause::Nonlinear, Cause::MissingInput, Cause::Data})
      EXPECT_EQ(isWorse(A, B) + isWorse(B, A), A == B ? 0 : 1);
}

} // namespace
