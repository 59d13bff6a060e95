#include "engine/Session.h"

#include "engine/RecordedLaunches.h"
#include "model/rules/Rules.h"
#include "model/settings/SavedLaunches.h"
#include "passes/Budgets.h"
#include "runtime/format/KernelName.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

Session::Session(const Setup &For, const Question &Asked) : Asked(Asked) {
  Project = settingsFor(For.MainFile, For.ConfigPath, Base.Problems);
  if (Asked.Traced)
    Recorded = *Asked.Traced;
  else if (std::optional<std::string> Path = findSettings(
               sys::path::parent_path(For.MainFile), SavedLaunchesFile);
           Path && !std::holds_alternative<RecordedLaunches>(Asked.Wanted))
    Recorded = readSavedLaunches(*Path, Base.Problems);
  for (const auto &[Rule, IsOn] : For.Rules) {
    if (IsOn)
      Project.DisabledRules.erase(Rule);
    else
      Project.DisabledRules.insert(Rule);
  }
  StringRef Arch = For.Arch;
  appendProblems(
      chooseGpu(Project, For.GpuName, For.GpuFiles, Arch).moveInto(On),
      Base.Problems);
  if (!On)
    return;
  Base.GpuName = On->Name;
  if (!For.GpuName.empty() || !Project.GpuName.empty())
    return;
  bool HasPart = is_contained(On->DefaultFor, Arch.rtrim("af"));
  Base.GpuChoice = HasPart ? "the usual part for " + Arch.str() : "the default";
  // That is what clang compiles for when it is given no architecture.
  if (!HasPart && Arch != "sm_52")
    Base.Warnings.push_back({{},
                             "no GPU is known for " + Arch.str() +
                                 ", so verdicts and times are those of " +
                                 On->Name +
                                 " and may be far off; name a GPU, or describe "
                                 "yours in a GPU file"});
}

StringRef Session::chosenArch() const {
  return On && Base.GpuChoice.empty() ? StringRef(On->Arch) : "";
}

bool Session::selects(const KernelReport &Kernel) const {
  if (const auto *Calls = std::get_if<RecordedLaunches>(&Asked.Wanted))
    return Calls->ByKernel.contains(portableKernelName(Kernel.Symbol)) &&
           (!Kernel.InLibrary || Asked.LibraryKernels);
  if (const auto *Pins = std::get_if<PinnedLaunches>(&Asked.Wanted))
    return Pins->ByKernel.contains(portableKernelName(Kernel.Symbol));
  if (Asked.KernelName.empty())
    return !Kernel.InLibrary || Asked.LibraryKernels;
  return is_contained({Kernel.Name, Kernel.DisplayName, Kernel.Symbol},
                      Asked.KernelName);
}

/// Reports the arguments of \p Shape that none of \p Kernels has.
static void checkNames(const LaunchShape &Shape, const FileModel &File,
                       ArrayRef<const SourceKernel *> Kernels,
                       std::vector<Note> &Problems) {
  if (Shape.Args.empty())
    return;
  StringSet<> Names;
  SmallVector<StringRef> Known;
  for (const SourceKernel *Kernel : Kernels)
    for (const KernelInput &Input : File.inputsOf(*Kernel))
      if (auto [Name, IsNew] = Names.insert(Input.Name); IsNew)
        Known.push_back(Name->getKey());
  for (const auto &[Name, Value] : Shape.Args) {
    if (Kernels.empty() || Names.contains(Name))
      continue;
    bool OneName = all_of(Kernels, [&](const SourceKernel *Kernel) {
      return Kernel->Report.Name == Kernels[0]->Report.Name;
    });
    Note Problem{Shape.Origin,
                 (OneName ? "kernel '" + Kernels[0]->Report.Name + "' has no"
                          : "no kernel has an") +
                     " argument '" + Name + "'" + suggestion(Name, Known)};
    if (!is_contained(Problems, Problem))
      Problems.push_back(std::move(Problem));
  }
}

Report Session::opening(const FileModel &File) const {
  Report Result = Base;
  SmallVector<const SourceKernel *> Selected;
  std::map<StringRef, SmallVector<const SourceKernel *>> ByName;
  for (const SourceKernel &Kernel : File.Kernels) {
    if (selects(Kernel.Report)) {
      Selected.push_back(&Kernel);
      ByName[Kernel.Report.Name].push_back(&Kernel);
    } else if (!is_contained(Result.Skipped, Kernel.Report.Name)) {
      Result.Skipped.push_back(Kernel.Report.Name);
    }
  }
  checkNames(Asked.Shape, File, Selected, Result.Problems);
  for (const SourceKernel *Kernel : Selected)
    for (const LaunchShape &Shape : settingsOf(*Kernel).Shapes)
      checkNames(Shape, File, ByName[Kernel->Report.Name], Result.Problems);
  append_range(Result.Problems, File.Problems);
  return Result;
}

KernelSettings Session::settingsOf(const SourceKernel &Kernel) const {
  KernelSettings Settings;
  std::set<std::string> Seen;
  for (const std::string &Name :
       {Kernel.Report.Name, Kernel.QualifiedName, Kernel.Report.DisplayName})
    if (auto Found = Project.Kernels.find(Name);
        Found != Project.Kernels.end() && Seen.insert(Name).second)
      Settings = Found->second.over(Settings);
  return Kernel.Comments.over(Settings);
}

std::vector<LaunchPlan> Session::plans(const FileModel &File,
                                       const SourceKernel &Kernel,
                                       const KernelSettings &Settings) const {
  std::vector<LaunchShape> Shapes = Settings.Shapes;
  std::vector<LaunchPlan> Sites = Kernel.Sites;
  Shapes.resize(std::max<size_t>(Shapes.size(), 1));
  Sites.resize(std::max<size_t>(Sites.size(), 1));

  bool FlagsApply =
      Asked.Shape.Grid || Asked.Shape.Block || Asked.Shape.SharedBytes ||
      any_of(File.inputsOf(Kernel), [&](const KernelInput &Input) {
        return Asked.Shape.Args.contains(Input.Name);
      });
  if (!FlagsApply && (Asked.Traced || Shapes.front().empty()))
    if (std::vector<LaunchPlan> Saved = plansOfRecorded(Recorded, File, Kernel);
        !Saved.empty())
      return Saved;
  if (FlagsApply) {
    Shapes = {Asked.Shape.over(Shapes.front())};
    Shapes[0].Name.clear();
  }
  // A shape is one launch, which the first site only completes.
  if (!Shapes.front().empty()) {
    auto Placing = [&](const LaunchPlan &Site) {
      return fingerprint({.Pointers = Site.Pointers},
                         Target::of(*Kernel.Body).sizes());
    };
    if (!all_equal(to_vector(map_range(Sites, Placing))))
      Sites[0].Doubt = "its launch sites overlap or offset its pointers in "
                       "different ways, and the first is taken";
    Sites.resize(1);
  }

  std::vector<LaunchPlan> Plans;
  for (const LaunchShape &Shape : Shapes)
    for (const LaunchPlan &Site : Sites) {
      Plans.push_back(Site);
      Plans.back().Given = Shape;
      Plans.back().KeepsLiterals = FlagsApply;
      if (FlagsApply)
        Plans.back().Site = {};
    }
  return Plans;
}

void Session::assessPlans(
    const KernelModel &Model, ArrayRef<LaunchPlan> Plans,
    std::vector<Note> &Problems,
    function_ref<void(const LaunchPlan &, LaunchReport)> Use) const {
  std::vector<Launch> Seen;
  for (const LaunchPlan &Plan : Plans) {
    Expected<LaunchReport> Next = Plan.Given.Pointers
                                      ? assessSaved(Model, Plan, *On)
                                      : assessOrRefuse(Model, Plan, *On);
    if (!Next) {
      appendProblems(Next.takeError(), Problems);
    } else if (none_of(Seen, [&](const Launch &Earlier) {
                 return Earlier.isSameAs(Next->Call);
               })) {
      Seen.push_back(Next->Call);
      Use(Plan, std::move(*Next));
    }
  }
}

/// The old sizes may not fit new types. The gate then misses the launch, and
/// says that it cannot compare.
static void addPinned(const KernelModel &Model, const LaunchPlan &Plan,
                      const Launch &Now, ArrayRef<PinnedLaunches::Pair> Pins,
                      const Gpu &On, KernelReport &Into) {
  for (const auto &[Wanted, Pin] : Pins)
    if (Wanted.isSameAs(Now))
      if (auto Counted =
              expectedToOptional(assessPinned(Model, Plan, Now, Pin, On))) {
        Counted->Call.Name = Pin.Name;
        Into.Launches.push_back(std::move(*Counted));
      }
}

Answer
Session::answer(const FileModel &File, const SourceKernel &Kernel,
                function_ref<std::shared_ptr<const KernelModel>()> Build) {
  Answer Given;
  std::vector<Note> &Problems = Given.Result.Problems;
  KernelReport &Entry = Given.Result.Kernels.emplace_back(Kernel.Report);
  if (Kernel.Defect) {
    Problems.push_back(*Kernel.Defect);
    return Given;
  }
  KernelSettings Settings = settingsOf(Kernel);
  std::vector<LaunchPlan> Plans = plans(File, Kernel, Settings);
  if (Asked.OnlyFindings && !Settings.Expected) {

    size_t &Assessed = LaunchesAssessed[{Entry.Where, Entry.Name}];
    Plans.resize(
        std::min(Plans.size(), budget::LaunchesPerTemplate - Assessed));
    Assessed += Plans.size();
    if (Plans.empty())
      return Given;
  }

  std::shared_ptr<const KernelModel> Model = Build();
  std::string Name = portableKernelName(Entry.Symbol);
  auto AddLaunch = [&](const LaunchPlan &Plan, LaunchReport Launch) {
    if (Asked.Formulas != FormulaSearch::None)
      generalize(*Model, Plan, *On, Asked.Formulas == FormulaSearch::Thorough,
                 Launch);
    Entry.Launches.push_back(std::move(Launch));
  };
  std::visit(
      makeVisitor(
          [&](const SourceLaunches &) {
            assessPlans(*Model, Plans, Problems, AddLaunch);
            applyRules(Entry, Settings, *On, Project.DisabledRules);
          },
          [&](const RecordedLaunches &Calls) {
            for (const Launch &Call : Calls.ByKernel.at(Name)) {
              const LaunchReport &Counted = Entry.Launches.emplace_back(
                  assessRecorded(Call, *Model, Plans, *On, Calls.IsPrediction));
              if (Calls.IsPrediction)
                Given.Facts[Entry.Symbol].Uses.push_back(
                    usesOfRecorded(Call, *Model, Counted));
            }
            applyRules(Entry, Settings, *On, Project.DisabledRules);
          },
          [&](const PinnedLaunches &Pins) {
            assessPlans(*Model, Plans, Problems,
                        [&](const LaunchPlan &Plan, const LaunchReport &Now) {
                          addPinned(*Model, Plan, Now.Call,
                                    Pins.ByKernel.at(Name), *On, Entry);
                        });
          },
          [&](const KernelParameters &) {
            Given.Facts[Entry.Symbol] = {parametersOf(*Model),
                                         limitsOf(*Model, *On)};
          }),
      Asked.Wanted);
  if (!Asked.Breakdowns)
    for (LaunchReport &Launch : Entry.Launches)
      Launch.Detail.reset();
  return Given;
}

} // namespace roofline
