#include "tools/plot/Axes.h"
#include "tools/plot/Picture.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

using namespace roofline;

namespace {

/// Its kernels lie within \p Decades of each other, just under the diagonal.
Chart crowdedChart(unsigned Seed, int Kernels, double Decades) {
  Chart Result{
      .Flats = {{"fp32 60 TFLOP/s", 60e12}, {"fp64 58 TFLOP/s", 58e12}},
      .Diagonals = {{"DRAM 3 TB/s", 3e12, false, Limiter::Dram}}};
  std::mt19937 Random(Seed);
  std::uniform_real_distribution<double> Exponent(0, Decades);
  Result.Launches.reserve(Kernels);
  for (int Kernel = 0; Kernel < Kernels; ++Kernel) {
    double X = 0.2 * std::pow(10, Exponent(Random));
    Result.Launches.push_back(
        {"a_rather_long_kernel_name",
         Fp32,
         {{Limiter::Dram, X, std::min(X, 20.0) * 2.8e12, true}}});
  }
  return Result;
}

TEST(Plot, EveryKernelGetsALabelAndNoneCollide) {
  constexpr size_t ForCeilings = 5;
  unsigned Seed = 0;
  for (int Kernels : {10, 30, 40})
    for (double Decades : {0.0, 0.5, 4.0}) {
      std::vector<Rect> Labels =
          llvm::cantFail(drawChart(crowdedChart(++Seed, Kernels, Decades),
                                   ImageFormat::Svg))
              .Labels;
      ASSERT_EQ(Labels.size(), Kernels + ForCeilings) << Seed;
      for (size_t A = 0; A < Labels.size(); ++A)
        for (size_t B = 0; B < A; ++B)
          EXPECT_FALSE(Labels[A].overlaps(Labels[B])) << Seed;
    }
}

TEST(Plot, AxesHoldEveryPointAndRidge) {
  Chart Wide = crowdedChart(1, 5, 9);
  Wide.Launches[0].Points[0] = {Limiter::Dram, 1e-7, 10, true};
  Wide.Launches[1].Points[0] = {Limiter::Dram, 1, 1e17, true};
  Axes Scale(Wide, {0, 0, 500, 300});
  for (const Chart::Series &Each : Wide.Launches)
    EXPECT_TRUE(Scale.Frame.holds(
        Rect::around(Scale.at(Each.Points[0].X, Each.Points[0].Y), 4, 4)));
  EXPECT_TRUE(Scale.Frame.holds(Rect::around(Scale.at(20, 60e12), 4, 4)));
}

} // namespace
