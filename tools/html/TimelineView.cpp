#include "tools/html/TimelineView.h"

#include "support/Units.h"
#include "tools/html/Escape.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static void writeLane(StringRef Busy, raw_ostream &Out) {
  Out << formatv("<svg viewBox=\"0 0 {0} 1\" preserveAspectRatio=\"none\">",
                 Busy.size());
  for (size_t At = 0, End = 0; At < Busy.size(); At = End) {
    End = std::min(Busy.find_first_not_of(Busy[At], At), Busy.size());
    if (Busy[At] > '0' && Busy[At] <= '9')
      Out << formatv("<rect x=\"{0}\" width=\"{1}\" height=\"1\" "
                     "opacity=\"{2:F1}\"/>",
                     At, End - At, (Busy[At] - '0' + 1) / 10.0);
  }
  Out << "</svg>";
}

void writeTimeline(const Program &Whole, raw_ostream &Out) {
  constexpr int Ticks = 4;
  if (Whole.Timeline.empty())
    return;
  Out << "<table class=\"timeline\"><caption>Predicted timeline</caption>\n";
  for (const TimelineRow &Lane : Whole.Timeline) {
    Out << "<tr><th>" << escaped(Lane.Name) << "</th><td>";
    writeLane(Lane.Busy, Out);
    Out << "</td></tr>\n";
  }
  Out << "<tr><th></th><td><div class=\"axis\">";
  for (int Tick = 0; Tick <= Ticks; ++Tick)
    Out << "<span>" << withUnit(Whole.Seconds * Tick / Ticks, "s") << "</span>";
  Out << "</div></td></tr></table>\n";
}

} // namespace roofline
