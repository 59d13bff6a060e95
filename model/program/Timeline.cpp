#include "model/program/Timeline.h"

#include "model/program/Costs.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace roofline {

void Timeline::endProcess() {
  Host = 0;
  IsInGraph = false;
  Done.clear();
}

void Timeline::beginGraph() {
  Host += hostCallSeconds();
  IsInGraph = true;
}

void Timeline::run(uint32_t Device, StringRef Row, double Seconds) {
  Host += IsInGraph ? 0 : hostCallSeconds();
  auto [Entry, IsNew] = Done.try_emplace(Device, 0);
  Devices += IsNew ? 1 : 0;
  double &Free = Entry->second, Start = std::max(Free, Host);
  // A device also waits while the host waits for another, which is not due to
  // the calls.
  Idle += std::min(Start - Free, hostCallSeconds());
  Free = Start + Seconds;
  End = std::max(End, Free);
  occupy(Row, Start, Free);
}

void Timeline::wait() {
  for (double Free : make_second_range(Done))
    Host = std::max(Host, Free);
}

void Timeline::occupy(StringRef Row, double From, double To) {
  for (; To >= Steps * StepSeconds; StepSeconds *= 2)
    for (auto &Each : Rows)
      for (size_t Step = 0; Step < Steps; ++Step)
        Each.second[Step] =
            2 * Step < Steps ? Each.second[2 * Step] + Each.second[2 * Step + 1]
                             : 0;
  std::array<double, Steps> &Busy = Rows[Row];
  for (auto Step = static_cast<size_t>(From / StepSeconds);
       Step < Steps && From < To; ++Step) {
    double Until = std::min(To, static_cast<double>(Step + 1) * StepSeconds);
    Busy[Step] += Until - std::exchange(From, Until);
  }
}

void Timeline::finish(Program &Into) {
  constexpr size_t MostRows = 24;
  Into.Seconds = End;
  Into.LaunchSeconds = Idle;
  Into.Devices = Devices;
  Into.StepSeconds = StepSeconds;
  std::set<std::pair<double, StringRef>, std::greater<>> ByTime;
  for (const auto &[Name, Busy] : Rows)
    if (double Total = std::reduce(Busy.begin(), Busy.end()); Total > 0)
      ByTime.emplace(Total, Name);
  for (auto [Total, Name] : ByTime) {
    if (Into.Timeline.size() == MostRows)
      break;
    TimelineRow &Row = Into.Timeline.emplace_back(TimelineRow{Name.str()});
    for (double Busy :
         ArrayRef(Rows[Name])
             .take_front(static_cast<size_t>(std::ceil(End / StepSeconds)))) {
      double Share = Busy / (StepSeconds * static_cast<double>(Devices));
      Row.Busy +=
          static_cast<char>('0' + std::clamp(std::ceil(9 * Share), 0.0, 9.0));
    }
  }
}

} // namespace roofline
