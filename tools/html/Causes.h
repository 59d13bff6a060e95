#ifndef ROOFLINE_TOOLS_HTML_CAUSES_H
#define ROOFLINE_TOOLS_HTML_CAUSES_H

#include "model/time/Prediction.h"
#include "tools/html/Markup.h"

namespace roofline {

/// The causes of time in the few groups that colours can tell apart.
class CauseGroups {
public:
  void add(const Prediction &Time, double Calls);
  /// Parts of a bar, which together take \p Share of its length.
  void writeSegments(double Share, Markup &Page) const;
  static void writeLegend(Markup &Page);

private:
  static constexpr size_t Count = 6;
  std::array<double, Count> Seconds{};
};

/// A row and a bar for each cause that matters.
void writeCauses(const Prediction &Time, Markup &Page);

} // namespace roofline

#endif
