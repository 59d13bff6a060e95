#include "tools/import/Metrics.h"

#include "support/LlvmVersions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

#include <cmath>
#include <map>
#include <vector>

using namespace llvm;

namespace roofline {
namespace {

constexpr bool IfPresent = true;

struct Term {
  StringRef Counter;
  double Weight = 1;
  bool IsOptional = false;
};
using Sum = std::vector<Term>;

const std::multimap<Figure, Sum> &formulas() {
  static const std::multimap<Figure, Sum> Table{
#define FORMULA(Of, ...) {Figure::Of, Sum{__VA_ARGS__}},
#include "tools/import/Metrics.def"
  };
  return Table;
}

auto formulasOf(Figure Which) {
  return make_second_range(make_range(formulas().equal_range(Which)));
}

bool isInFormula(StringRef Counter) {
  static const StringSet<> All = [] {
    StringSet<> Names;
    for (const Sum &Terms : make_second_range(formulas()))
      for (const Term &Each : Terms)
        Names.insert(Each.Counter);
    return Names;
  }();
  return All.contains(Counter);
}

bool isTensorCounter(StringRef Counter) {
  Counter.consume_back(".peak_sustained");
  return Counter.starts_with(TensorPrefix) && !Counter.contains('.') &&
         !Counter.ends_with("_realtime");
}

bool isTime(StringRef Counter) {
  return Counter == DurationCounter || Counter.starts_with("gpu__time_");
}

std::optional<double> nanoseconds(StringRef Unit) {
  return StringSwitch<std::optional<double>>(Unit)
      .CasesLower({"ns", "nsec", "nsecond"}, 1)
      .CasesLower({"us", "usec", "usecond", "\u00B5s", "\u03BCs"}, 1e3)
      .CasesLower({"ms", "msec", "msecond"}, 1e6)
      .CasesLower({"s", "sec", "second"}, 1e9)
      .Default(std::nullopt);
}

/// For \p Unit as one of \p Nouns with a decimal prefix.
std::optional<double> multipleOf(StringRef Unit, ArrayRef<StringRef> Nouns) {
  double Scale = 1;
  for (StringRef Prefix : {"", "k", "m", "g", "t", "p"}) {
    if (StringRef Noun = Unit; Noun.consume_front_insensitive(Prefix) &&
                               is_contained(Nouns, Noun.lower()))
      return Scale;
    Scale *= 1e3;
  }
  return std::nullopt;
}

} // namespace

const Readings::Entry *Readings::find(StringRef Counter) const {
  const Entry *Found =
      find_if(Entries, [&](const Entry &E) { return *E.Counter == Counter; });
  return Found == Entries.end() ? nullptr : Found;
}

void Readings::add(const std::string *Counter, double Value) {
  auto *Known = find_if(Entries, [&](Entry E) { return E.Counter == Counter; });
  if (Known == Entries.end())
    Entries.push_back({Counter, Value});
  else if (std::isnan(Known->Value))
    Known->Value = Value;
}

std::optional<double> Readings::operator[](Figure Which) const {
  for (const Sum &Terms : formulasOf(Which)) {
    double Total = 0;
    for (const Term &Each : Terms) {
      const Entry *Found = find(Each.Counter);
      double Value = Found ? Found->Value : NAN;
      Total += Each.IsOptional && std::isnan(Value) ? 0 : Each.Weight * Value;
      if (std::isnan(Total))
        break;
    }
    if (!std::isnan(Total))
      return Total;
  }
  return std::nullopt;
}

bool Readings::mentions(Figure Which) const {
  return any_of(formulasOf(Which), [&](const Sum &Terms) {
    return any_of(Terms, [&](const Term &T) { return find(T.Counter); });
  });
}

std::optional<std::pair<StringRef, bool>> rateOf(StringRef Counter) {
  bool IsPerCycle = Counter.consume_back(".per_cycle_elapsed");
  if ((IsPerCycle || Counter.consume_back(".per_second")) &&
      countsWork(Counter))
    return std::pair(Counter, IsPerCycle);
  return std::nullopt;
}

bool countsWork(StringRef Counter) {
  return !Counter.contains('.') && !isTime(Counter) &&
         !Counter.starts_with("de") && !Counter.starts_with("launch__");
}

bool countsOperations(StringRef Counter) {
  return Counter.contains("inst_executed") || Counter.starts_with("flop_") ||
         Counter.starts_with(TensorPrefix);
}

/// The built-in roofline sections' labels, such as "Predicated-On DFMA Thread
/// Instructions Executed Per Cycle".
static std::string arithmeticLabelled(StringRef Label) {
  bool IsPeak = Label.consume_front("Theoretical ");
  if (!Label.consume_front("Predicated-On "))
    return "";
  auto [Operation, Rest] = Label.split(' ');
  std::string Counter =
      "sm__sass_thread_inst_executed_op_" + Operation.lower() + "_pred_on";
  if (Rest == "Thread Instructions Executed Per Cycle" && !IsPeak)
    return Counter + ".per_cycle_elapsed";
  if (Rest == "Thread Instructions Executed" && IsPeak)
    return Counter + ".peak_sustained";
  return "";
}

std::string counterNamed(StringRef Metric, StringRef Unit) {
  std::string Labelled = arithmeticLabelled(Metric);
  if (StringRef Name = Metric.rsplit(" (").second;
      Name.consume_back(")") && Name.contains("__"))
    Metric = Name;
  else if (!Labelled.empty())
    Metric = Labelled;
  // The default details page has labels, and one of them twice.
  Metric = StringSwitch<StringRef>(Metric)
               .Case("Duration", "gpu__time_duration")
               .Case("Elapsed Cycles", "gpc__cycles_elapsed.max")
               .Case("SM Frequency", "gpc__cycles_elapsed.avg.per_second")
               .Case("DRAM Frequency", "dram__cycles_elapsed.avg.per_second")
               .Case("Executed Instructions", "sm__inst_executed")
               .Case("Theoretical DRAM Bytes Accessible",
                     "dram__bytes.peak_sustained")
               .Case("# SMs", "launch__sm_count")
               .Case("Memory Throughput",
                     Unit.contains('/') ? "dram__bytes.per_second" : "")
               .Default(Metric);
  std::string Lower = Metric.lower();
  Metric = Lower;
  std::string Name = Metric.consume_front("smsp__") ? "sm__" : "";
  auto [Counter, Rest] = Metric.split(".sum");
  Name += (Counter + Rest).str();
  StringRef Base =
      rateOf(Name).value_or(std::pair(StringRef(Name), false)).first;
  return isInFormula(Base) || isTensorCounter(Base) ? Name : "";
}

std::optional<double> scaleOf(StringRef Counter, StringRef Unit) {
  if (isTime(Counter))
    return nanoseconds(Unit);
  if (Counter.contains(".pct_"))
    return Unit == "%" ? std::optional(1.0) : std::nullopt;
  auto [Over, Under] = Unit.split('/');
  bool IsPerSecond = Counter.ends_with(".per_second");
  if (std::optional<double> Hertz = multipleOf(Unit, {"hz"}))
    return IsPerSecond ? Hertz : std::nullopt;
  std::optional<double> Scale =
      Counter.contains("bytes") || Counter.ends_with("_size")
          ? multipleOf(Over, {"byte", "bytes", "b"})
          : multipleOf(Over, {"inst", "sector", "cycle", "thread", "sm", "op",
                              "ops", "wavefront"});
  if (Over.empty() || (Over == "1" && !Under.empty()))
    Scale = 1;
  if (!Scale)
    return std::nullopt;
  if (IsPerSecond) {
    std::optional<double> Period = nanoseconds(Under);
    return Period ? std::optional(*Scale * 1e9 / *Period) : std::nullopt;
  }
  bool IsPerCycle = Counter.ends_with(".per_cycle_elapsed") ||
                    Counter.ends_with(".peak_sustained") ||
                    Counter.starts_with("derived__");
  return Under.empty() || (IsPerCycle && Under == "cycle") ? Scale
                                                           : std::nullopt;
}

} // namespace roofline
