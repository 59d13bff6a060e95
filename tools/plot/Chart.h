#ifndef ROOFLINE_TOOLS_PLOT_CHART_H
#define ROOFLINE_TOOLS_PLOT_CHART_H

// tools/plot draws rooflines. This file chooses what a picture shows, in FLOP/s
// and FLOP/byte; Picture.h lays that out, and Canvas.h hands it to Cairo.
//
//   Chart Shown = buildChart(Result.first(), H100, {.IsHierarchical = true});
//   Expected<Picture> Image = drawChart(Shown, ImageFormat::Svg);
//
// A measured point is filled. A hollow one is expected from the source.

#include "model/report/AnyReport.h"

namespace roofline {

/// What a roofline picture shows, in the units of its axes.
struct Chart {
  /// A horizontal ceiling, or a diagonal's height at an intensity of 1.
  struct Ceiling {
    std::string Label;
    double Value;
    bool IsEstimate = false;
    /// Of a diagonal.
    Limiter Level = Limiter::Compute;
    /// Of a ceiling on arithmetic.
    Precision Of = Fp32;
  };

  struct Point {
    Limiter Level;
    double X, Y;
    /// Otherwise it is at the expected time.
    bool IsMeasured;
    /// Lines for a tooltip.
    std::string Details;
  };

  /// One launch.
  struct Series {
    std::string Name;
    Precision Of = Fp32;
    std::vector<Point> Points;
    /// The least and the most intensity that is plausible, at height RangeY.
    std::optional<std::pair<double, double>> Range;
    double RangeY = 0;
    /// Its kernel's place in the report.
    size_t Kernel = 0;
    /// The same in each picture of a report.
    size_t Number = 0;
    /// Of a program's time, which gives its points their area.
    std::optional<double> Share;
  };

  std::string Title, XLabel, YLabel;
  std::vector<Ceiling> Flats, Diagonals;
  /// The most important first.
  std::vector<Series> Launches;
  /// By reason, the kernels that have no place in the picture.
  std::map<std::string, std::vector<std::string>> Unplotted;
};

enum class ChartMode : uint8_t { Flop, Instruction };

struct ChartOptions {
  /// With none, FLOPs, unless only instructions give a point.
  std::optional<ChartMode> Mode;
  bool IsHierarchical = false;
  /// Empty ones follow from the mode and from the kernels.
  std::vector<Limiter> Levels;
  std::vector<Precision> Precisions;
  std::string Title;
};

/// \p On has no peaks if the GPU is not known.
Chart buildChart(const GpuKernels<AnyKernel> &OnGpu, const Gpu &On,
                 const ChartOptions &Options);

/// "DRAM", "L2" or "L1".
llvm::StringRef levelName(Limiter Level);

} // namespace roofline

#endif
