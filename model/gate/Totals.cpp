#include "model/gate/Totals.h"

#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "support/Rank.h"
#include "support/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

FunctionSizes::FunctionSizes(const Baseline &Before, StringRef GpuName) {
  for (const BaselineKernel &Kernel : Before)
    if (Kernel.GpuName == GpuName)
      for (const BaselineLaunch &Launch : Kernel.Launches)
        for (const HostCall &Call : Launch.Call.CalledIn)
          Variables[{Call.File, Call.Function}].insert(
              Launch.Call.Variables.begin(), Launch.Call.Variables.end());
}

std::optional<Launch> FunctionSizes::pinOf(const KernelReport &Kernel,
                                           const LaunchReport &Added) const {
  Launch Pin{.Name = "new " + itostr(&Added - Kernel.Launches.data()),
             .Grid = Added.Call.Grid,
             .Block = Added.Call.Block};
  for (const HostCall &Call : Added.Call.CalledIn)
    if (auto Known = Variables.find({Call.File, Call.Function});
        Known != Variables.end())
      Pin.Variables.insert(Known->second.begin(), Known->second.end());
  return Added.Call.Refusal.empty() && shareVariable(Pin, Added.Call)
             ? std::optional(Pin)
             : std::nullopt;
}

static std::vector<HostCall> callsOf(const Launch &Call,
                                     const std::string &File) {
  return Call.CalledIn.empty() && Call.Origin.File.empty()
             ? std::vector<HostCall>{{File}}
             : Call.CalledIn;
}

void Totals::addOld(const void *Kernel, const std::string &File,
                    const BaselineLaunch &Launch) {
  for (const HostCall &Call : callsOf(Launch.Call, File))
    Sums[{Call.File, Call.Function}].Old.push_back(
        {Kernel, Call.Branch, Call.Loop, Call.Copies,
         static_cast<double>(Call.Times), Launch.Values, Launch.Call.Grid});
}

void Totals::addNew(const void *Kernel, const NewLaunch &Launch) {
  const LaunchReport &Counted =
      Launch.Compared ? *Launch.Compared : *Launch.Launch;
  for (const HostCall &Call :
       callsOf(Launch.Launch->Call, Launch.Kernel->Where.File))
    Sums[{Call.File, Call.Function}].New.push_back(
        {Kernel, Call.Branch, Call.Loop, Call.Copies,
         static_cast<double>(Call.Times), figuresOf(Counted), Counted.Call.Grid,
         Launch});
}

/// One function, or one branch of it, before and after.
class Totals::Comparison {
public:
  Comparison(Sum Terms, StringRef Function, double Tolerance)
      : Terms(std::move(Terms)), Function(Function), Tolerance(Tolerance) {
    if (Function == TheRecording)
      evenOutRuns();
    for (const Term &Each : this->Terms.Old)
      Calls[Each.Kernel].first += Each.Times;
    for (const Term &Each : this->Terms.New)
      Calls[Each.Kernel].second += Each.Times;
    HasLost = any_of(make_second_range(Calls), [&](auto Count) {
      return Count.second * (1 + Tolerance) < Count.first;
    });
    if (!HasLost)
      dropOtherProblems();
    for (const Term &Each : this->Terms.New)
      if (auto [Before, After] = Calls[Each.Kernel];
          After > Before * (1 + Tolerance) &&
          (!Added || weightOf(Each) > weightOf(*Added)))
        Added = &Each;
    bool HasTimes = all_of(concat<const Term>(this->Terms.Old, this->Terms.New),
                           [](const Term &Each) {
                             return Each.Values.contains(ExpectedFigure) ||
                                    !Each.Values.at(TimeFigure);
                           });
    Time = HasTimes ? ExpectedFigure : TimeFigure;
  }

  /// Where nothing launches the kernels, only equal arithmetic shows that they
  /// share a job.
  bool isOneProblem() const {
    return keepsFlops() ||
           (!Function.empty() && all_of(Terms.New, [](const Term &Each) {
             return Each.Now.Compared;
           }));
  }

  /// Whether a launch that is new may be for other sizes than the rest.
  bool restsOnGuess() const {
    auto IsResized = [](const Term &Each) {
      const auto &[Kernel, Launch, Compared, Before] = Each.Now;
      return Before && Compared != Launch && Launch->Call.Variables.empty() &&
             Launch->Call.Args != Compared->Call.Args;
    };
    double Largest =
        weightOf(*max_element(Terms.Old, [](const Term &A, const Term &B) {
          return weightOf(A) < weightOf(B);
        }));
    // Where its grid follows from the others' sizes, what is left are pitches.
    auto IsGuessed = [&](const Term &Each) {
      const auto &[Kernel, Launch, Compared, Before] = Each.Now;
      const std::set<std::string> &Left = Compared->Call.Assumed;
      return !Before && !Left.empty() &&
             (Compared == Launch || Left.contains(GridKey) ||
              !Launch->Call.Assumed.contains(GridKey) ||
              weightOf(Each) > threshold::LargestAddedPass * Largest);
    };
    return !keepsFlops() &&
           (any_of(Terms.New, IsGuessed) ||
            (!Added->Now.Before && any_of(Terms.New, IsResized)));
  }

  /// The figure that is worse, or null.
  const char *worseFigure() const {
    auto [OldBytes, NewBytes] = totalsOf(DramFigure);
    auto [OldTime, NewTime] = totalsOf(Time);
    if (NewBytes > OldBytes * (1 + Tolerance) &&
        NewBytes - OldBytes > threshold::NegligibleBytes &&
        NewTime * (1 + Tolerance) >= OldTime)
      return DramFigure;
    return NewTime > OldTime * (1 + Tolerance) &&
                   NewTime - OldTime > threshold::ShortestDivided
               ? Time
               : nullptr;
  }

  void addChanges(bool Fails, std::vector<Change> &Into) const {
    for (const char *Figure : {DramFigure, Time})
      if (auto [Before, After] = totalsOf(Figure);
          !isNear(Before, After, Tolerance))
        Into.push_back(
            {name(), "",
             formatv("all launches: {0}, from {1}", rounded(countOf(Terms.New)),
                     rounded(countOf(Terms.Old))),
             Figure, Before, After, Fails && After > Before});
  }

  Finding describeRise() const {
    constexpr int Digits = 3;
    StringRef Figure = worseFigure();
    auto [Before, After] = totalsOf(worseFigure());
    const auto &[Kernel, Launch, Compared, Earlier] = Added->Now;
    std::string Ratio = Before > 0 ? rounded(After / Before, Digits) : "many";
    return {
        (Figure == DramFigure ? MoreTrafficRule : SlowerRule).str(),
        Launch->Call.Origin.File == Kernel->Where.File ? Launch->Call.Origin
                                                       : Kernel->Where,
        formatv(
            "with {0} launch of kernel '{1}', the kernels of {2} {3}: {4}, up "
            "from {5}",
            Calls.at(Added->Kernel).first > 0 ? "another" : "a",
            Kernel->shortName(),
            Function == TheRecording || Function.empty() ? name()
                                                         : "'" + name() + "'",
            Figure == DramFigure ? "move " + Ratio + " times the bytes at DRAM"
                                 : "take " + Ratio + " times as long",
            describeValue(Figure, After), describeValue(Figure, Before)),
        {aboutLaunch(*Kernel, *Compared,
                     "moves " + describeValue(DramFigure, weightOf(*Added)))}};
  }

  /// Set if the same launches now share their loop with more copies.
  std::optional<Rise> addedCopy() const {
    const Term &Now = Terms.New.front();
    if (HasLost || Added || Now.Copies <= Terms.Old.front().Copies)
      return std::nullopt;
    const auto &[Kernel, Launch, Compared, Earlier] = Now.Now;
    return Rise{
        Kernel,
        {MoreTrafficRule.str(),
         Launch->Call.Origin.File == Kernel->Where.File ? Launch->Call.Origin
                                                        : Kernel->Where,
         formatv("the loop in '{0}' that launches kernel '{1}' now copies {2} "
                 "whole array with cudaMemcpy each time round",
                 name(), Kernel->shortName(),
                 Terms.Old.front().Copies > 0 ? "another" : "a")}};
  }

  Sum Terms;
  bool HasLost = false;
  /// The largest launch of the kernels that are called more often than before.
  const Term *Added = nullptr;

private:
  std::string name() const {
    return Function.empty() ? "the file" : Function.split(" < ").first.str();
  }

  static double valueOf(const Term &Each, const char *Figure) {
    auto Found = Each.Values.find(Figure == StringRef(DramFigure) &&
                                          Each.Values.contains(VisibleFigure)
                                      ? VisibleFigure
                                      : Figure);
    return Found == Each.Values.end() ? 0 : Found->second.value_or(0);
  }
  static double weightOf(const Term &Each) { return valueOf(Each, DramFigure); }

  static double totalOf(ArrayRef<Term> All,
                        function_ref<double(const Term &)> Value) {
    double Total = 0;
    for (const Term &Each : All)
      Total += Each.Times * Value(Each);
    return Total;
  }
  static double countOf(ArrayRef<Term> All) {
    return totalOf(All, [](const Term &) { return 1; });
  }

  std::pair<double, double> totalsOf(const char *Figure) const {
    auto Value = [&](const Term &Each) { return valueOf(Each, Figure); };
    return {totalOf(Terms.Old, Value), totalOf(Terms.New, Value)};
  }

  bool keepsFlops() const {
    auto Flops = [](const Term &Each) { return flopsOf(Each.Values); };
    return totalOf(Terms.Old, Flops) > 0 &&
           isNear(totalOf(Terms.Old, Flops), totalOf(Terms.New, Flops),
                  Tolerance);
  }

  /// A longer run calls all the kernels of its loop more often, and those round
  /// the loop once.
  void evenOutRuns() {
    std::map<const void *, std::pair<double, double>> Counts;
    for (const Term &Each : Terms.Old)
      Counts[Each.Kernel].first += Each.Times;
    for (const Term &Each : Terms.New)
      Counts[Each.Kernel].second += Each.Times;
    double Most = 0, Longer = HUGE_VAL;
    for (auto [Before, After] : make_second_range(Counts))
      Most = std::max(Most, After > 0 ? Before : 0);
    for (auto [Before, After] : make_second_range(Counts))
      if (After > 0 && Before > 0 && Before * threshold::InMainLoop >= Most &&
          (Before > 1 || Most == 1))
        Longer = std::min(Longer, After / Before);
    // With no kernel in common, the most frequent ones stand for the loop.
    if (Most == 0) {
      auto MostCalls = [](ArrayRef<Term> All) {
        return max_element(All, [](const Term &A,
                                   const Term &B) { return A.Times < B.Times; })
            ->Times;
      };
      Longer = MostCalls(Terms.New) / MostCalls(Terms.Old);
    }
    for (Term &Each : Terms.New)
      if (auto [Before, After] = Counts[Each.Kernel];
          Before != After && (Before > 0 || After > 1))
        Each.Times /= Longer;
  }

  /// A kernel that was there, launched once more at another size, is another
  /// test and not another pass.
  void dropOtherProblems() {
    std::erase_if(Terms.New, [&](const Term &Each) {
      bool IsOther =
          !Each.Now.Before && Calls[Each.Kernel].first > 0 &&
          Function != TheRecording && none_of(Terms.Old, [&](const Term &Old) {
            return Old.Kernel == Each.Kernel && Old.Grid == Each.Grid;
          });
      Calls[Each.Kernel].second -= IsOther ? Each.Times : 0;
      return IsOther;
    });
  }

  StringRef Function;
  double Tolerance;
  /// By kernel, before and after.
  std::map<const void *, std::pair<double, double>> Calls;
  const char *Time;
};

/// Whether a function launched it and no longer does, so that it has only
/// moved.
bool Totals::hasLeftAnother(const void *Kernel) const {
  auto Count = [&](ArrayRef<Term> All) {
    std::map<StringRef, double> ByBranch;
    for (const Term &Each : All)
      if (Each.Kernel == Kernel)
        ByBranch[Each.Branch] += Each.Times;
    return ByBranch;
  };
  return any_of(Sums, [&](const auto &Entry) {
    std::map<StringRef, double> Now = Count(Entry.second.New);
    return !Entry.first.second.empty() && Entry.first.second != TheRecording &&
           any_of(Count(Entry.second.Old),
                  [&](const auto &Old) { return Now[Old.first] < Old.second; });
  });
}

// A new branch is an alternative, and not a further step. Loops run different
// numbers of times, and what stands beside them prepares or checks their work.
std::pair<std::vector<Totals::Sum>, bool> Totals::partsOf(const Sum &Function) {
  auto LoopsOf = [](ArrayRef<Term> All) {
    std::set<int64_t> Loops;
    for (const Term &Each : All)
      if (Each.Loop != 0)
        Loops.insert(Each.Loop);
    return Loops;
  };
  bool KeepsLoops =
      LoopsOf(Function.Old).size() == LoopsOf(Function.New).size();
  std::map<std::pair<StringRef, ptrdiff_t>, Sum> Parts;
  for (auto Side : {&Sum::Old, &Sum::New}) {
    std::set<int64_t> Loops = LoopsOf(Function.*Side);
    for (const Term &Each : Function.*Side)
      (Parts[{Each.Branch,
              KeepsLoops ? std::distance(Loops.begin(), Loops.find(Each.Loop))
                         : 0}].*
       Side)
          .push_back(Each);
  }
  std::vector<Sum> Both;
  copy_if(
      make_second_range(Parts), std::back_inserter(Both),
      [](const Sum &Each) { return !Each.Old.empty() && !Each.New.empty(); });
  return {Both, KeepsLoops};
}

Totals::Outcome Totals::judge(double Tolerance) const {
  // The innermost function speaks for those that call it.
  std::vector<std::pair<StringRef, const Sum *>> Functions;
  for (const auto &[Key, Terms] : Sums)
    if (!Terms.Old.empty() && !Terms.New.empty())
      Functions.emplace_back(Key.second, &Terms);
  rankBy(Functions, [](const auto &Each) {
    return std::pair(-std::ssize(Each.second->New), Each.first.size());
  });

  Outcome Result;
  for (auto [Function, Terms] : Functions) {
    Comparison Whole(*Terms, Function, Tolerance);
    if (!Whole.HasLost || !Whole.isOneProblem() || Whole.worseFigure())
      continue;
    bool IsNew = false;
    for (const Term &Each : Terms->New)
      IsNew |= Result.Repaid.insert(Each.Now.Launch).second;
    if (IsNew)
      Whole.addChanges(false, Result.Changes);
  }
  std::set<const LaunchReport *> Settled = Result.Repaid;
  for (auto [Function, Terms] : Functions) {
    auto [Parts, KeepsLoops] = partsOf(*Terms);
    bool HasLoops = any_of(Terms->New, std::mem_fn(&Term::Loop));
    for (const Sum &Branch : Parts) {
      Comparison Part(Branch, Function, Tolerance);
      if (std::optional<Rise> Copy =
              KeepsLoops ? Part.addedCopy() : std::nullopt)
        Result.Rises.push_back(std::move(*Copy));
      if (!Part.Added || !Part.isOneProblem() || !Part.worseFigure() ||
          hasLeftAnother(Part.Added->Kernel) ||
          !Settled.insert(Part.Added->Now.Launch).second)
        continue;
      std::string Doubt;
      if (Part.restsOnGuess())
        Doubt = "its sizes may not be those of the others";
      else if (!KeepsLoops || (HasLoops && Part.Added->Loop == 0))
        Doubt = "it may not run as often as the others";
      Result.Rises.push_back(
          {Part.Added->Now.Kernel, Part.describeRise(), Doubt});
      Part.addChanges(Doubt.empty(), Result.Changes);
    }
  }
  return Result;
}

} // namespace roofline
