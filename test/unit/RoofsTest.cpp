#include "model/measured/PlaceByCounters.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

/// 10 SMs at 1 GHz, so its 40 schedulers issue 4e10 warp instructions a second.
Gpu tenSmGpu() {
  Gpu G{.Name = "Ten", .Arch = "sm_90", .Sms = 10, .ClockHz = 1e9};
  G.DramBytesPerSecond = 1e11;
  G.Peak[Fp32] = 10 * 128 * 2 * 1e9;
  return G;
}

double secondsOf(Limiter Name, llvm::ArrayRef<Roof> Roofs) {
  for (const Roof &Each : Roofs)
    if (Each.Name == Name)
      return Each.Seconds;
  return -1;
}

/// A million warps, each of which runs 300 FMAs and 100 other instructions,
/// and reads 128 bytes.
class RoofsOfOneLaunch : public testing::Test {
protected:
  static constexpr int64_t Warps = 1000000, Fmas = 300, Others = 100,
                           Flops = Warps * Fmas * 32 * 2, Bytes = Warps * 128;

  static std::vector<Roof> staticRoofs() {
    Counts Work;
    Work.MachineFlops[Fp32] = Flops;
    Work.DramBytes = Bytes;
    Breakdown Detail;
    Detail.Instructions = Warps * (Fmas + Others);
    Detail.OverheadInstructions = Warps * Others;
    return Demand({.Grid = {Warps, 1, 1}, .Block = {32, 1, 1}}, Work, Detail)
        .roofs(tenSmGpu());
  }

  static std::vector<Roof> countedRoofs(const Gpu &On) {
    MeasuredLaunch Launch;
    Measurement &M = Launch.Measured;
    M.Flops = {{"fp32", Flops}};
    M.DramBytes = Bytes;
    M.WarpInstructions = Warps * (Fmas + Others);
    return placeByCounters(Launch, On);
  }
};

TEST_F(RoofsOfOneLaunch, AgreeOnDramAndArithmetic) {
  for (const std::vector<Roof> &Roofs :
       {staticRoofs(), countedRoofs(tenSmGpu())}) {
    EXPECT_DOUBLE_EQ(secondsOf(Limiter::Dram, Roofs), Bytes / 1e11);
    EXPECT_DOUBLE_EQ(secondsOf(Limiter::Compute, Roofs), Warps * Fmas / 4e10);
  }
}

TEST_F(RoofsOfOneLaunch, CountersChargeEveryInstructionASlot) {
  EXPECT_DOUBLE_EQ(secondsOf(Limiter::Issue, countedRoofs(tenSmGpu())),
                   Warps * (Fmas + Others) / 4e10);
  EXPECT_DOUBLE_EQ(secondsOf(Limiter::Issue, staticRoofs()),
                   Warps * Others / 4e10);
}

TEST_F(RoofsOfOneLaunch, WhatIsNotKnownHasNoRoof) {
  EXPECT_EQ(secondsOf(Limiter::L2, countedRoofs(tenSmGpu())), -1);
  EXPECT_TRUE(countedRoofs(Gpu()).empty());
}

TEST_F(RoofsOfOneLaunch, AnUnverifiedCeilingIsAnEstimateForCountersToo) {
  Gpu On = tenSmGpu();
  On.Unverified = {"dram-gb-per-s"};
  for (const Roof &Each : countedRoofs(On))
    EXPECT_EQ(Each.IsEstimate,
              Each.Name == Limiter::Dram || Each.Name == Limiter::Latency);
}

TEST(Roofs, TheRidgeItselfIsMemoryBound) {
  Gpu On = tenSmGpu();
  EXPECT_EQ(placeOnRoofline(Fp32, 2e11, 2e11, 1e11, On).Bound,
            Boundedness::Memory);
  EXPECT_EQ(placeOnRoofline(Fp32, 2e11 + 1, 2e11, 1e11, On).Bound,
            Boundedness::Compute);
}

} // namespace
