#ifndef ROOFLINE_TOOLS_PLOT_PICTURE_H
#define ROOFLINE_TOOLS_PLOT_PICTURE_H

#include "tools/plot/Canvas.h"
#include "tools/plot/Chart.h"

namespace roofline {

struct Picture {
  /// The file's contents. In an SVG, each point has a tooltip: a circle of
  /// class "point", whose data-kernel is its kernel's place in the report.
  std::string Bytes;
  /// The room that each label of a launch or of a ceiling takes.
  std::vector<Rect> Labels;
};

llvm::Expected<Picture> drawChart(const Chart &Of, ImageFormat Format);

} // namespace roofline

#endif
