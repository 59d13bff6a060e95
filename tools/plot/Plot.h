#ifndef ROOFLINE_TOOLS_PLOT_PLOT_H
#define ROOFLINE_TOOLS_PLOT_PLOT_H

#include "tools/Exit.h"
#include "tools/report/Gather.h"

namespace roofline {

struct PlotOptions : InputOptions {
  std::string Timing, Events, Metrics, Mode, Type, Title,
      Output = "roofline.png";
  std::vector<std::string> Kernels, Memories, Precisions;
  bool DetectsGpu = false;
};

ExitStatus runPlot(PlotOptions Options);

} // namespace roofline

#endif
