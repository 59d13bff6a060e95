#include "tools/analyze/ComparisonView.h"

#include "model/report/GpuComparison.h"
#include "support/Units.h"
#include "tools/Table.h"
#include "tools/analyze/TextView.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

static std::string cellOf(const LaunchReport *Launch) {
  if (!Launch)
    return "-";
  std::string Bound = nameOf(Launch->Result.Bound).str();
  if (!Launch->Predicted || Launch->Roofs.empty())
    return Bound;
  Roof Lowest = Launch->lowestRoof();
  return Bound + ", " + withUnit(Launch->Predicted->Seconds, "s") + " (" +
         nameOf(Lowest.Name).str() + ")";
}

static std::string describeFlip(const ComparedLaunch &Row,
                                const StaticReport &R) {
  SmallVector<std::string> Sides;
  for (Boundedness Bound : {Boundedness::Compute, Boundedness::Memory}) {
    SmallVector<std::string> Where;
    for (auto [On, Launch] : zip(R.Gpus, Row.ByGpu))
      if (Launch && Launch->Result.Bound == Bound)
        Where.push_back(On.GpuName + " (" +
                        PrecisionNames[Launch->Result.Dominant].str() +
                        " ridge " + rounded(Launch->Result.Ridge) + ")");
    Sides.push_back(nameOf(Bound).str() + "-bound on " + join(Where, ", "));
  }
  return join(Sides, "; ");
}

void printComparison(const StaticReport &R, raw_ostream &Out) {
  std::vector<Row> Rows{{"kernel"}};
  for (const auto &On : R.Gpus)
    Rows[0].push_back(On.GpuName);
  std::string Flips;
  for (const ComparedLaunch &Each : compareGpus(R)) {
    std::string Name =
        launchLabel(*Each.Kernel, Each.Kernel->Launches[Each.Index]);
    append_range(Rows.emplace_back(Row{Name}), map_range(Each.ByGpu, cellOf));
    if (Each.flips())
      Flips += Name + " flips: " + describeFlip(Each, R) + "\n";
  }
  if (Rows.size() == 1) {
    Out << "No kernels.\n";
    return;
  }
  printTable(Rows, std::string(Rows[0].size(), 'l'), Out);
  Out << "\nEach cell has the bound, the expected time and the limiter.\n"
      << (Flips.empty() ? "No verdict flips.\n" : Flips);
}

} // namespace roofline
