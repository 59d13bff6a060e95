#include "tools/analyze/ExplainView.h"

#include "model/Levels.h"
#include "model/rules/Describe.h"
#include "support/Units.h"
#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

static void printSection(std::vector<Row> Rows, StringRef Alignment,
                         raw_ostream &Out) {
  if (Rows.size() < 2)
    return;
  for (Row &Cells : Rows)
    Cells[0].insert(0, "  ");
  Out << '\n';
  printTable(Rows, Alignment, Out);
}

static std::string orDash(const Integer &Count, StringRef Unit) {
  return Count == 0 ? "-" : StringRef(amount(Count, Unit)).rtrim().str();
}

static std::string orDash(std::optional<double> Value) {
  return Value ? rounded(*Value) : "-";
}

static std::string lineName(const Location &Where) {
  return sys::path::filename(Where.File).str() + ":" + utostr(Where.Line);
}

static std::string arrayName(StringRef Name, Storage Space) {
  std::string Text = Name.empty() ? "(unnamed)" : Name.str();
  return Space == Storage::Global ? Text
                                  : Text + " (" + nameOf(Space).str() + ")";
}

static void printCauses(const Prediction &Time, raw_ostream &Out) {
  constexpr double LeastShown = 0.01;
  std::vector<Row> Rows{{"cause", "expected", "share"}};
  auto Add = [&](StringRef Name, double Seconds) {
    Rows.push_back({Name.str(), withUnit(Seconds, "s"),
                    itostr(std::lround(100 * Seconds / Time.Seconds)) + "%"});
  };
  double Rest = 0;
  for (const TimeShare &Each : Time.Causes)
    if (Each.Seconds >= LeastShown * Time.Seconds)
      Add(describeCause(Each.Cause), Each.Seconds);
    else
      Rest += Each.Seconds;
  if (Rest >= LeastShown * Time.Seconds / 2)
    Add("all others", Rest);
  printSection(Rows, "lrr", Out);
}

static void printRoofs(const LaunchReport &Launch, raw_ostream &Out) {
  std::vector<Level> Levels = levelsOf(Launch);
  std::vector<Row> Rows{
      {"roof", "time", "traffic", "FLOP/byte", "instructions/32 B", ""}};
  for (const Roof &Each : Launch.Roofs) {
    auto At =
        find_if(Levels, [&](const Level &L) { return L.Name == Each.Name; });
    Level Here = At == Levels.end() ? Level() : *At;
    if (Each.Seconds > 0)
      Rows.push_back({nameOf(Each.Name).str(), withUnit(Each.Seconds, "s"),
                      orDash(Here.Bytes, "B"), orDash(Here.Intensity),
                      orDash(Here.InstructionIntensity),
                      Each.IsEstimate ? "estimated ceiling" : ""});
  }
  printSection(Rows, "lrrrrl", Out);
}

static void printWarps(const Breakdown &Detail, raw_ostream &Out) {
  std::vector<Row> Rows{{"warps", orDash(Detail.Instructions, "") +
                                      " instructions (estimated), " +
                                      orDash(Detail.OverheadInstructions, "") +
                                      " of them not arithmetic"}};
  auto Add = [&](StringRef Name, const Traffic &Requests, const Traffic &Moved,
                 StringRef Unit, Accuracy Level) {
    if (Requests.total() != 0)
      Rows.push_back(
          {Name.str(), orDash(Requests.total(), "") + " requests, " +
                           rounded(ratio(Moved.total(), Requests.total())) +
                           " " + Unit.str() + " each (" + nameOf(Level).str() +
                           ")"});
  };
  Add("global", Detail.GlobalRequests, Detail.GlobalSectors, "sectors",
      Detail.SectorAccuracy);
  Add("shared", Detail.SharedRequests, Detail.SharedWavefronts, "wavefronts",
      Detail.WavefrontAccuracy);
  if (Detail.SpecialFunctions != 0)
    Rows.push_back(
        {"special", orDash(Detail.SpecialFunctions, "") + " function results"});
  printSection(Rows, "ll", Out);
}

static void printArrays(const Breakdown &Detail, raw_ostream &Out) {
  std::vector<Row> Rows{
      {"array", "read", "distinct", "written", "distinct", "L1", "L2", "DRAM"}};
  for (const ArrayTraffic &Array : Detail.Arrays)
    Rows.push_back(
        {arrayName(Array.Name, Array.Space), orDash(Array.Requested.Read, "B"),
         orDash(Array.Unique.Read, "B"), orDash(Array.Requested.Write, "B"),
         orDash(Array.Unique.Write, "B"), orDash(Array.L1Bytes, "B"),
         orDash(Array.L2Bytes, "B"), orDash(Array.DramBytes, "B")});
  printSection(Rows, "lrrrrrrr", Out);
}

/// The accesses that take clearly more transactions than they need.
static void printAccesses(const Breakdown &Detail, raw_ostream &Out) {
  std::vector<Row> Rows{{"access", "", "stride", "per request", "needed"}};
  for (const AccessCost &Access : Detail.Accesses)
    if (Access.excess() * 2 >= Access.Needed && Access.excess() > 0)
      Rows.push_back(
          {lineName(Access.Where),
           (Access.IsWrite ? "store " : "load ") +
               arrayName(Access.Array, Access.Space),
           Access.Stride ? itostr(*Access.Stride) + " B" : "-",
           rounded(ratio(Access.Transactions, Access.Requests)) +
               (Access.Space == Storage::Shared ? " wavefronts" : " sectors"),
           rounded(ratio(Access.Needed, Access.Requests))});
  printSection(Rows, "llrrr", Out);
}

static void printLines(const Breakdown &Detail, raw_ostream &Out) {
  constexpr int64_t NotableOnePartIn = 10;
  std::vector<Row> Rows{{"line", "work", "global", "shared", "instructions"}};
  for (const LineCost &Line : Detail.Lines)
    if (total(Line.Flops) + Line.GlobalBytes + Line.SharedBytes != 0 ||
        Line.WarpInstructions * NotableOnePartIn > Detail.Instructions)
      Rows.push_back(
          {(Line.CalledFrom.File.empty() ? ""
                                         : lineName(Line.CalledFrom) + " > ") +
               lineName(Line.Where),
           orDash(total(Line.Flops), "FLOP"), orDash(Line.GlobalBytes, "B"),
           orDash(Line.SharedBytes, "B"), orDash(Line.WarpInstructions, "")});
  printSection(Rows, "lrrrr", Out);
}

void printExplanation(const LaunchReport &Launch, raw_ostream &Out) {
  if (!Launch.Detail)
    return;
  if (Launch.Predicted)
    printCauses(*Launch.Predicted, Out);
  printRoofs(Launch, Out);
  printWarps(*Launch.Detail, Out);
  printArrays(*Launch.Detail, Out);
  printAccesses(*Launch.Detail, Out);
  printLines(*Launch.Detail, Out);
  if (!Launch.Advised.empty())
    Out << '\n';
  for (const Advice &Each : Launch.Advised)
    Out << "  advice: " << Each.Message << '\n';
}

} // namespace roofline
