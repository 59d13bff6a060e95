#ifndef ROOFLINE_TOOLS_PLOT_AXES_H
#define ROOFLINE_TOOLS_PLOT_AXES_H

#include "tools/plot/Canvas.h"
#include "tools/plot/Chart.h"

namespace roofline {

/// Logarithmic axes that hold every point and every ridge of a chart.
class Axes {
public:
  Axes(const Chart &Of, Rect Frame);

  PagePoint at(double X, double Y) const;
  double leastX() const;
  double mostX() const;
  double leastY() const;
  /// With the grid, the numbers and the titles.
  void draw(const Chart &Of, Canvas &On) const;

  const Rect Frame;

private:
  /// Decimal logarithms.
  double Left, Right, Bottom, Top;
};

} // namespace roofline

#endif
