#include "tools/tune/RankingView.h"

#include "support/Units.h"
#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace roofline {

std::string describeVariant(const Variant &Each) {
  SmallVector<std::string> Parts;
  for (const auto &[Name, Value] : Each.Macros)
    Parts.push_back(join_items('=', Name, Value));
  if (!Each.Block.empty())
    Parts.push_back("block " + (Each.Shape.Block ? toString(*Each.Shape.Block)
                                                 : Each.Block));
  return Parts.empty() ? "as written" : join(Parts, " ");
}

static Row rowOf(const Variant &Each, size_t Rank, double Best) {
  const LaunchReport &Launch = *Each.Result;
  const Prediction &Time = *Launch.Predicted;
  const Occupancy &Held = *Launch.Resident;
  Row Cells{utostr(Rank)};
  append_range(Cells, make_second_range(Each.Macros));
  append_values(Cells, toString(Launch.Call.Block), toString(Launch.Call.Grid),
                withUnit(Time.Seconds, "s"), rounded(Time.Seconds / Best, 3),
                (Held.IsEstimate ? "~" : "") + itostr(Held.Registers),
                itostr(Held.WarpsPerSm), nameOf(Time.Causes[0].Cause).str());
  return Cells;
}

void printRanking(const Ranking &Result, size_t Shown, raw_ostream &Out) {
  const Variant &Best = Result.Ranked[0];
  Out << printable(Best.Kernel.shortName() + " on " + Result.GpuName + " (" +
                   describeSizes(Best.Result->Call) + ")")
      << "\n\n";
  std::vector<Row> Rows{{"rank"}};
  append_range(Rows[0], make_first_range(Best.Macros));
  append_values(Rows[0], "block", "grid", "expected", "vs best", "registers",
                "warps/SM", "main cause");
  for (auto [Index, Each] :
       enumerate(ArrayRef(Result.Ranked).take_front(Shown)))
    Rows.push_back(rowOf(Each, Index + 1, Best.Result->Predicted->Seconds));
  printTable(Rows, std::string(Rows[0].size() - 1, 'r') + "l", Out);
  if (Result.Ranked.size() > Shown)
    Out << "and " << Result.Ranked.size() - Shown
        << " slower; --top shows more\n";

  std::map<StringRef, std::vector<const Variant *>> ByReason;
  for (const Variant &Each : Result.Skipped)
    ByReason[Each.Skipped].push_back(&Each);
  Out << '\n';
  for (const auto &[Reason, Group] : ByReason)
    Out << printable("skipped " + describeVariant(*Group[0]) +
                     (Group.size() > 1
                          ? " and " + utostr(Group.size() - 1) + " more"
                          : "") +
                     ": " + Reason.str())
        << '\n';
  Out << "These times are predicted. Check that the variant you pick still "
         "computes the same.\n";
}

static json::Value toJson(const Variant &Each) {
  json::Object Macros;
  for (const auto &[Name, Value] : Each.Macros)
    Macros[Name] = printable(Value);
  json::Object Fields{{"macros", std::move(Macros)}};
  if (!Each.Skipped.empty()) {
    Fields["block"] = Each.Shape.Block ? json::Array(*Each.Shape.Block)
                                       : json::Value(nullptr);
    Fields["reason"] = printable(Each.Skipped);
    return Fields;
  }
  const LaunchReport &Launch = *Each.Result;
  const Prediction &Time = *Launch.Predicted;
  const Occupancy &Held = *Launch.Resident;
  Fields["block"] = json::Array(Launch.Call.Block);
  Fields["grid"] = json::Array(Launch.Call.Grid);
  Fields["expected_seconds"] = Time.Seconds;
  Fields["expected_range"] = json::Array{Time.Least, Time.Most};
  Fields["main_cause"] = nameOf(Time.Causes[0].Cause);
  Fields["occupancy"] = json::Object{{"registers", Held.Registers},
                                     {"shared_bytes", Held.SharedBytes},
                                     {"spill_bytes", Held.SpillBytes},
                                     {"estimated", Held.IsEstimate},
                                     {"warps_per_sm", Held.WarpsPerSm},
                                     {"limited_by", nameOf(Held.LimitedBy)}};
  return Fields;
}

void writeRankingJson(const Ranking &Result, raw_ostream &Out) {
  json::OStream(Out, 2).value(json::Object{
      {"gpu", printable(Result.GpuName)},
      {"kernel", printable(Result.Ranked[0].Kernel.Name)},
      {"variants", json::Array(map_range(Result.Ranked, toJson))},
      {"skipped", json::Array(map_range(Result.Skipped, toJson))}});
  Out << '\n';
}

} // namespace roofline
