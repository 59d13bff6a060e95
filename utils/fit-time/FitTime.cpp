// Fits the constants of model/time/Constants.def to measured launches.
//
//   roofline-fit-time [GPU_FILE...] < rows
//
// A row is a weight, a measured time in seconds, and the `workload of` line
// that ROOFLINE_DEBUG gets for that launch. Rows of weight 0 are only scored.
// The result is the new FITTED lines, and on standard error how well they do.

#include "model/time/ExpectedTime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace roofline;

namespace {

struct Sample {
  double Weight = 0, Seconds = 0;
  Gpu On;
  Workload Load;

  double logError(const TimeConstants &With) const {
    return std::log(predict(Load, On, With).Seconds / Seconds);
  }
};

struct Constant {
  StringRef Name;
  double TimeConstants::*Field;
  double Least, Most;
};

constexpr Constant Constants[] = {
#define FITTED(Name, Value, Least, Most)                                       \
  {#Name, &TimeConstants::Name, Least, Most},
#include "model/time/Constants.def"
};

Expected<Sample> readSample(StringRef Line, const GpuRegistry &Known) {
  Sample Row;
  auto [Numbers, Logged] = Line.split(" workload of ");
  auto [GpuName, Figures] = Logged.split(" on ").second.split(": ");
  if (Numbers.split(' ').first.getAsDouble(Row.Weight) ||
      Numbers.split(' ').second.getAsDouble(Row.Seconds) || Row.Seconds <= 0)
    return inputError("expected a weight and a time: " + Line);
  if (Error Wrong = Known.find(GpuName).moveInto(Row.On))
    return Wrong;
  StringMap<double> Given;
  for (StringRef Item : split(Figures, ' '))
    if (Item.split('=').second.getAsDouble(Given[Item.split('=').first]))
      return inputError("expected NAME=NUMBER, not '" + Item + "'");
  Row.Load.forEachFigure([&]<typename T>(const std::string &Name, T &Figure) {
    Figure = static_cast<T>(Given.lookup(Name));
  });
  if (Row.Load.Blocks <= 0 || Row.Load.BlockThreads <= 0)
    return inputError("the workload has no threads: " + Line);
  return Row;
}

/// Launches whose counts are far off must not bend the constants, so an error
/// weighs less and less beyond a fifth. A weak pull towards the middle of its
/// limits settles a constant of which the launches say little.
double lossOf(ArrayRef<Sample> Rows, const TimeConstants &With) {
  constexpr double Scale = 0.2, Pull = 2;
  double Loss = 0;
  for (const Sample &Row : Rows)
    if (Row.Weight > 0)
      Loss += Row.Weight * std::log1p(std::pow(Row.logError(With) / Scale, 2));
  for (const Constant &Each : Constants)
    Loss += Pull * std::pow(std::log(With.*Each.Field /
                                     std::sqrt(Each.Least * Each.Most)) /
                                std::log(Each.Most / Each.Least),
                            2);
  return Loss;
}

/// Moves one constant at a time, in ever smaller steps.
TimeConstants fit(ArrayRef<Sample> Rows) {
  constexpr int Rounds = 30;
  TimeConstants Best;
  double Lowest = lossOf(Rows, Best);
  for (int Round = 0; Round < Rounds; ++Round)
    for (const Constant &Each : Constants)
      for (double Sign : {1.0, -1.0}) {
        TimeConstants Trial = Best;
        double Step = std::pow(Each.Most / Each.Least,
                               Sign * 0.25 * std::pow(0.88, Round));
        Trial.*Each.Field =
            std::clamp(Best.*Each.Field * Step, Each.Least, Each.Most);
        if (double Loss = lossOf(Rows, Trial); Loss < Lowest) {
          Lowest = Loss;
          Best = Trial;
          break;
        }
      }
  return Best;
}

void printScore(ArrayRef<Sample> Rows, const TimeConstants &With, bool Fitted) {
  std::vector<double> Errors;
  for (const Sample &Row : Rows)
    if ((Row.Weight > 0) == Fitted)
      Errors.push_back(std::abs(std::expm1(Row.logError(With))));
  if (Errors.empty())
    return;
  std::ranges::sort(Errors);
  errs() << formatv("{0} {1} launches: {2} within 25%, median error {3:P0}\n",
                    Errors.size(), Fitted ? "fitted" : "other",
                    count_if(Errors, [](double Off) { return Off <= 0.25; }),
                    Errors[Errors.size() / 2]);
}

} // namespace

int main(int Argc, char **Argv) {
  ExitOnError Check("roofline-fit-time: ", 2);
  GpuRegistry Known =
      Check(GpuRegistry::load(std::vector<std::string>(Argv + 1, Argv + Argc)));
  auto Text = Check(errorOrToExpected(MemoryBuffer::getSTDIN()));
  std::vector<Sample> Rows;
  for (StringRef Line : split(Text->getBuffer(), '\n'))
    if (!Line.trim().empty())
      Rows.push_back(Check(readSample(Line.trim(), Known)));
  TimeConstants Best = fit(Rows);
  for (const Constant &Each : Constants)
    outs() << format("FITTED(%s, %.3g, %g, %g)\n", Each.Name.str().c_str(),
                     Best.*Each.Field, Each.Least, Each.Most);
  errs() << formatv("loss {0:F1}\n", lossOf(Rows, Best));
  printScore(Rows, Best, true);
  printScore(Rows, Best, false);
}
