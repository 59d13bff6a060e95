#include "model/gate/Regressions.h"

#include "model/Thresholds.h"
#include "model/gate/Gate.h"
#include "model/rules/Describe.h"
#include "support/LlvmVersions.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

double flopsOf(const Figures &Values) {
  double Sum = 0;
  for (const auto &[Name, Value] : Values)
    Sum += precisionNamed(Name) ? Value.value_or(0) : 0;
  return Sum;
}

std::string describeFigure(StringRef Figure) {
  for (auto [Name, Phrase] : {std::pair{DramFigure, "DRAM"},
                              {VisibleFigure, "visible DRAM"},
                              {L2Figure, "L2"},
                              {L1Figure, "L1"},
                              {SharedFigure, "shared memory"},
                              {TimeFigure, "roof time"},
                              {ExpectedFigure, "expected time"},
                              {WarpsFigure, "warps an SM"},
                              {SpillFigure, "spills"}})
    if (Figure == Name)
      return Phrase;
  return Figure.str() + " machine FLOPs";
}

std::string describeValue(StringRef Figure, std::optional<double> Value) {
  if (!Value)
    return "unknown";
  if (Figure == WarpsFigure)
    return rounded(*Value);
  return withUnit(*Value, Figure.ends_with("_seconds") ? "s"
                          : precisionNamed(Figure)     ? "FLOP"
                                                       : "B");
}

namespace {

class Comparer {
public:
  Comparer(const KernelReport &Kernel, const LaunchPair &Pair,
           const LaunchReport &Now, const std::string &GpuName,
           double Tolerance, Comparable MayFail)
      : Kernel(Kernel), Pair(Pair), Now(Now), GpuName(GpuName),
        Tolerance(Tolerance), MayFail(MayFail), Before(Pair.Before->Values),
        After(figuresOf(Now)),
        Time(any_of(std::array{RegistersFigure, EstimatedRegistersFigure},
                    [&](const char *Source) {
                      return Before[Source] && After[Source];
                    })
                 ? ExpectedFigure
                 : TimeFigure) {}

  Differences run() {
    Found.Compared = &Now;
    // Two samples differ by chance. The same one gives the same range.
    if (auto Old = Before[SampleErrorFigure], New = After[SampleErrorFigure];
        Old && New && Old != New)
      Tolerance = std::max(Tolerance, std::hypot(*Old, *New));
    for (Precision P : AllPrecisions)
      for (Figures *Side : {&Before, &After})
        Side->try_emplace(PrecisionNames[P].str(), 0);
    if (Before[DramFigure] && !After[DramFigure]) {
      addChange(DramFigure, MayFail(NowUnknownRule));
      report(NowUnknownRule, MayFail(NowUnknownRule),
             "can no longer be counted: " + Now.Result.Reason);
      return std::move(Found);
    }
    if (!Before[DramFigure] && After[DramFigure]) {
      addChange(DramFigure, false);
      Found.WasUnknown = true;
      return std::move(Found);
    }
    Found.IsFaster =
        Time == ExpectedFigure
            ? After[Time] < Before[Time].value_or(0) * (1 - threshold::Faster)
            : fell(Time);
    checkTraffic();
    if (Before[TimeFigure] && !After[TimeFigure] && Now.Result.LacksHardware) {
      addChange(TimeFigure, MayFail(NowUnknownRule));
      report(NowUnknownRule, MayFail(NowUnknownRule),
             "has no roof time any more: " + Now.Result.Reason);
    }
    checkTime();
    // A new option is counted as if it were on half of the time.
    if (Time == ExpectedFigure &&
        After[OpenFlagsFigure] > Before[OpenFlagsFigure])
      doubtRises("a new argument that nobody gave");
    if (Before[SampleErrorFigure] &&
        After[DataGuessesFigure] > Before[DataGuessesFigure])
      noteLostSample();
    else if (Now.Sampled && Now.Sampled->HadData &&
             After[DataGuessesFigure] < Before[DataGuessesFigure])
      doubtRises("a sample in the place of a guess");
    checkArithmetic();
    return std::move(Found);
  }

private:
  bool exceeds(StringRef Figure, std::optional<double> High,
               std::optional<double> Low) const {
    // The file keeps five digits of a time.
    constexpr double Rounding = 1e-4;
    return High && Low &&
           *High > *Low * (1 + Tolerance +
                           (Figure.ends_with("_seconds") ? Rounding : 0)) &&
           (Figure != ExpectedFigure ||
            *High - *Low > threshold::NegligibleSeconds) &&
           (!Figure.ends_with("_bytes") ||
            *High - *Low > threshold::NegligibleBytes);
  }
  bool rose(const std::string &Figure) {
    return exceeds(Figure, After[Figure], Before[Figure]);
  }
  bool fell(const std::string &Figure) {
    return exceeds(Figure, Before[Figure], After[Figure]);
  }

  std::string describeRise(const std::string &Figure, const std::string &What) {
    constexpr int Digits = 3;
    return formatv("{0} {1}: {2}, up from {3}",
                   Before[Figure] > 0
                       ? rounded(*After[Figure] / *Before[Figure], Digits) +
                             " times"
                       : "many times",
                   What, describeValue(Figure, After[Figure]),
                   describeValue(Figure, Before[Figure]));
  }

  void addChange(const std::string &Figure, bool Fails) {
    const Launch &Call = Pair.Before->Call;
    Found.Changes.push_back(
        {"", "", Call.Name.empty() ? describeSizes(Call) : Call.Name, Figure,
         Before[Figure], After[Figure], Fails});
  }

  /// One message stands for all the figures that rise together.
  bool isFirst(bool Fails) const {
    return Found.Regressions.empty() && (Fails || Found.Doubts.empty());
  }

  Finding &report(StringRef Rule, bool Fails, const std::string &Predicate) {
    Finding &Next =
        (Fails ? Found.Regressions : Found.Doubts)
            .emplace_back(
                Finding{Rule.str(), Kernel.Where,
                        describeKernel(Kernel, *Pair.Now) + " " + Predicate});
    const Location &Site = Pair.Now->Call.Origin;
    Next.Notes.push_back({Site.File.empty() ? Kernel.Where : Site,
                          "compared at the baseline's launch (" +
                              describeSizes(Pair.Before->Call) + ")"});
    if (const Assumption *Unseen = Now.Work.first(Assumption::Unseen))
      Next.Notes.push_back({Unseen->Where, Unseen->Message});
    return Next;
  }

  void doubtRises(StringRef Cause) {
    for (Finding &Rise : std::exchange(Found.Regressions, {})) {
      Rise.Message += "; this may be due to " + Cause.str();
      Found.Doubts.push_back(std::move(Rise));
    }
    for (Change &Moved : Found.Changes)
      Moved.Fails = false;
  }

  /// A fall says no more than a rise does.
  void noteLostSample() {
    constexpr StringRef Cause = "a guess in the place of a sample; 'roofline "
                                "predict --save' takes a new one";
    doubtRises(Cause);
    if (!Found.Doubts.empty())
      return;
    Found.Changes.clear();
    Found.IsFaster = false;
    report(NowUnknownRule, false,
           "cannot be compared, since it now rests on " + Cause.str());
  }

  /// Whether all of a rise may be due to registers that nvcc would not use.
  bool restsOnRegisters() {
    return Time == ExpectedFigure && Now.Resident->IsJustPastStep &&
           !rose(TimeFigure) && After[WarpsFigure] < Before[WarpsFigure] &&
           *After[Time] * *After[WarpsFigure] <=
               *Before[Time] * *Before[WarpsFigure];
  }

  void checkTime() {
    bool Rose = rose(Time), IsUnsure = Rose && restsOnRegisters(),
         Fails = Rose && !IsUnsure && MayFail(Time);
    if (!Rose && !fell(Time))
      return;
    addChange(Time, Fails);
    bool IsExpected = Time == ExpectedFigure;
    for (const char *Figure : {WarpsFigure, SpillFigure})
      if (IsExpected && Before[Figure] != After[Figure])
        addChange(Figure, false);
    if (!Rose || !isFirst(Fails))
      return;
    std::string Rise = describeRise(Time, "as long on " + GpuName);
    if (!IsExpected) {
      report(SlowerRule, Fails,
             "needs " + Rise + ", limited by " +
                 describeLimiter(Now.lowestRoof().Name).str());
      return;
    }
    Finding &Slower = report(SlowerRule, Fails, "is expected to take " + Rise);
    Slower.Notes.push_back(
        {Kernel.Where, "the time goes to " + describeCauses(*Now.Predicted)});
    if (After[WarpsFigure] < Before[WarpsFigure] ||
        After[SpillFigure] > Before[SpillFigure])
      Slower.Notes.push_back(
          {Kernel.Where,
           formatv("it has {0}; it had {1} warps and {2} of spills",
                   describeOccupancy(*Now.Resident),
                   describeValue(WarpsFigure, Before[WarpsFigure]),
                   describeValue(SpillFigure, Before[SpillFigure]))});
    if (IsUnsure)
      Slower.Message += "; a few registers decide this, and your compiler may "
                        "use fewer";
  }

  /// Shared memory is part of L1, and tiling moves traffic from one to the
  /// other.
  bool chipTrafficRose() {
    auto Sum = [](Figures &Side) {
      return Side[L1Figure] && Side[SharedFigure]
                 ? std::optional(*Side[L1Figure] + *Side[SharedFigure])
                 : std::nullopt;
    };
    return exceeds(L1Figure, Sum(After), Sum(Before));
  }

  /// Traffic at a cache goes with the size of a block and with guesses at the
  /// data, and rises where DRAM's falls. Then the time alone decides.
  bool isFree() {
    return Time == ExpectedFigure && !rose(Time) &&
           (Now.Call.Block != Pair.Before->Call.Block || fell(DramFigure) ||
            Now.Work.first(Assumption::Data));
  }

  void checkTraffic() {
    if (rose(VisibleFigure) || fell(VisibleFigure))
      addChange(VisibleFigure, rose(VisibleFigure) && MayFail(DramFigure));
    if (rose(VisibleFigure))
      report(MoreTrafficRule, MayFail(DramFigure),
             "moves " + describeRise(
                            VisibleFigure,
                            "the bytes at DRAM in the code that can be seen"));
    for (std::string Figure : {DramFigure, L2Figure, L1Figure, SharedFigure}) {
      bool IsOnChip = Figure == L1Figure || Figure == SharedFigure,
           // More traffic is the usual price of a faster kernel.
          IsRepaid = Figure == DramFigure ? Time == ExpectedFigure && fell(Time)
                                          : Found.IsFaster || isFree(),
           IsWorse =
               rose(Figure) && !IsRepaid && (!IsOnChip || chipTrafficRose()),
           // The two on the chip are judged by their sum, and by the time.
          Fails =
              IsWorse &&
              (IsOnChip ? all_of(std::array{L1Figure, SharedFigure, TimeFigure},
                                 MayFail)
                        : MayFail(Figure));
      if (rose(Figure) || fell(Figure))
        addChange(Figure, Fails);
      if (IsWorse && isFirst(Fails))
        report(MoreTrafficRule, Fails,
               "moves " + describeRise(Figure, "the bytes at " +
                                                   describeFigure(Figure)));
    }
  }

  void checkArithmetic() {
    auto Doubles = [](Figures &Side) {
      return Side[PrecisionNames[Fp64].str()].value_or(0) +
             Side[PrecisionNames[TensorFp64].str()].value_or(0);
    };
    bool IsNew = Doubles(Before) == 0 && Doubles(After) > 0,
         Fails = IsNew && MayFail(NewFp64Rule);
    for (Precision P : AllPrecisions)
      if (std::string Figure = PrecisionNames[P].str();
          rose(Figure) || fell(Figure))
        addChange(Figure, Fails && (P == Fp64 || P == TensorFp64));
    if (!IsNew)
      return;
    Finding &Doubled = report(NewFp64Rule, Fails,
                              "now does " + withUnit(Doubles(After), "FLOP") +
                                  " in fp64, and did none");
    for (const LineCost &Line :
         Now.Detail ? ArrayRef(Now.Detail->Lines) : ArrayRef<LineCost>())
      if (Line.Flops[Fp64] != 0) {
        Doubled.Notes.push_back({Line.Where, "this line computes in fp64"});
        break;
      }
  }

  const KernelReport &Kernel;
  const LaunchPair &Pair;
  const LaunchReport &Now;
  const std::string &GpuName;
  double Tolerance;
  Comparable MayFail;
  Figures Before, After;
  /// The figure that is judged. An expected time compares only with one whose
  /// registers were found in the same way.
  std::string Time;
  Differences Found;
};

double largestSize(const Launch &Call) {
  double Largest = 0;
  for (const Scalar &Value : make_second_range(Call.Args))
    if (std::holds_alternative<Integer>(Value))
      Largest = std::max(Largest, toDouble(Value));
  return Largest;
}

bool doesSameWork(const BaselineLaunch &Before, const LaunchReport &Now,
                  double Tolerance) {
  Figures New = figuresOf(Now);
  return isNear(flopsOf(Before.Values), flopsOf(New), Tolerance) &&
         Before.Values.at(DramFigure) <=
             New[DramFigure].value_or(0) * (1 + Tolerance);
}

/// Other arguments may follow from the code, as a count of tiles or of vectors
/// does. A smaller problem shows in its figures.
bool solvesSameProblem(const BaselineLaunch &Before, const LaunchReport &Now,
                       double Tolerance) {
  if (largestSize(Before.Call) != largestSize(Now.Call))
    return doesSameWork(Before, Now, Tolerance);
  Figures New = figuresOf(Now);
  return Before.Values.at(DramFigure) <=
             New[DramFigure].value_or(0) * (1 + Tolerance) ||
         (flopsOf(New) > 0 &&
          isNear(flopsOf(Before.Values), flopsOf(New), Tolerance));
}

/// With no argument to tell its size, a problem is the data that its threads
/// divide among them, however many there are.
bool regroupsSameData(const BaselineLaunch &Before, const LaunchReport &Now,
                      double Tolerance) {
  double Then = Before.Values.at(DramFigure).value_or(0),
         Today = Now.Work.DramBytes.toDouble();
  return Then >=
             greater(Before.Call.threads(), Now.Call.threads()).toDouble() &&
         isNear(Then, Today, Tolerance) &&
         all_of(Before.Call.Args, [&](const auto &Old) {
           return lookupOr(Now.Call.Args, Old.first, Old.second) == Old.second;
         });
}

} // namespace

Differences compareLaunch(const KernelReport &Kernel, const LaunchPair &Pair,
                          ArrayRef<LaunchReport> Pinned,
                          const std::string &GpuName, double Tolerance,
                          Comparable MayFail) {
  Differences AsLaunched =
      Comparer(Kernel, Pair, *Pair.Now, GpuName, Tolerance, MayFail).run();
  if (!Pair.Pin)
    return AsLaunched;
  const Launch &Pin = *Pair.Pin;
  const Launch &Today = Pair.Now->Call;
  bool Passes = AsLaunched.Regressions.empty() && AsLaunched.Doubts.empty();
  if (Today.Assumed.empty() &&
      regroupsSameData(*Pair.Before, *Pair.Now, Tolerance))
    return AsLaunched;
  // Fewer blocks are no excuse for a regression, and may be its cause.
  if (Today.Assumed.empty() &&
      (Passes ? solvesSameProblem(*Pair.Before, *Pair.Now, Tolerance)
              : Today.Args == Pin.Args && Today.threads() < Pin.threads()))
    return AsLaunched;
  // With no host variable to go by, an argument may count other things now, as
  // that of a kernel with vectors does. Its guess fills the same arrays.
  bool IsTied = shareVariable(Pin, Today);
  if (Passes && !IsTied && Pair.IsRetyped &&
      doesSameWork(*Pair.Before, *Pair.Now, Tolerance))
    return AsLaunched;
  const auto *Counted = find_if(
      Pinned, [&](const LaunchReport &L) { return L.Call.Name == Pin.Name; });
  if (Counted == Pinned.end() ||
      (!IsTied && Counted->Call.threads() != Pin.threads() &&
       !Counted->Call.Assumed.empty() &&
       any_of(make_first_range(Pin.Args), [&](const std::string &Name) {
         return !Counted->Call.Args.contains(Name);
       })))
    return {.IsIncomparable = true};
  return Comparer(Kernel, Pair, *Counted, GpuName, Tolerance, MayFail).run();
}

} // namespace roofline
