#include "tools/clangd/Results.h"

#include "model/rules/Describe.h"
#include "support/Units.h"
#include "tools/Table.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

static std::string verdictOf(const LaunchReport &Launch) {
  Boundedness Bound = Launch.Result.Bound;
  if (Bound == Boundedness::Unknown)
    return "no verdict";
  if (Bound == Boundedness::Depends)
    return "bound depends on sizes or data";
  Limiter Lowest = Launch.lowestRoof().Name;
  return nameOf(Bound).str() + "-bound" +
         (isClassicRoof(Lowest)
              ? ""
              : ", limited by " + describeLimiter(Lowest).str());
}

static std::string captionOf(ArrayRef<const LaunchReport *> Launches,
                             StringRef GpuName) {
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Verdicts;
  for (const LaunchReport *Launch : Launches)
    Verdicts.insert(verdictOf(*Launch));
  std::string Text = join(Verdicts, "; ") + " (" + GpuName.str();
  if (const LaunchReport &Only = *Launches[0];
      Launches.size() == 1 && Only.Result.Intensity && Only.Result.isDecided())
    Text += ", " + rounded(*Only.Result.Intensity) + " FLOP/byte";
  else if (Launches.size() > 1)
    Text += ", " + utostr(Launches.size()) + " launches";
  if (Launches.size() == 1 && Launches[0]->Predicted)
    Text += ", expected " + withUnit(Launches[0]->Predicted->Seconds, "s");
  return printable(Text + ")");
}

std::map<Location, std::string> Results::captions() {
  std::map<Location, std::vector<const LaunchReport *>> ByPlace;
  for (const KernelReport &Kernel : Found.Kernels)
    for (const LaunchReport &Launch : Kernel.Launches)
      if (isHere(Kernel.Where))
        ByPlace[Kernel.Where].push_back(&Launch);
  std::map<Location, std::string> Captions;
  for (const auto &[Where, Launches] : ByPlace)
    Captions[Where] = captionOf(Launches, Found.GpuName);
  return Captions;
}

json::Array Results::lenses() {
  json::Array All;
  for (const auto &[Where, Text] : captions())
    All.push_back(json::Object{
        {"range", tokenAt(Where)},
        {"command", json::Object{{"title", Text}, {"command", ""}}}});
  return All;
}

json::Array Results::hints(const lsp::Range &Within) {
  json::Array All;
  for (const auto &[Where, Text] : captions())
    if (lsp::Position End = positionOf({Where.File, Where.Line, UINT_MAX});
        Within.start <= End && End <= Within.end)
      All.push_back(json::Object{
          {"position", End}, {"label", Text}, {"paddingLeft", true}});
  return All;
}

} // namespace roofline
