#include "engine/Session.h"

#include "engine/RecordedLaunches.h"
#include "model/gate/Baseline.h"
#include "model/report/Labels.h"
#include "model/rules/Rules.h"
#include "model/settings/SavedLaunches.h"
#include "passes/Budgets.h"
#include "runtime/format/KernelName.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

static bool guessesSizes(const Question &Asked) {
  return std::holds_alternative<SourceLaunches>(Asked.Wanted) ||
         std::holds_alternative<PinnedLaunches>(Asked.Wanted);
}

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
  bool HasPart = is_contained(On->DefaultFor, Arch) ||
                 is_contained(On->DefaultFor, Arch.rtrim("af"));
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
  return Kernel.Symbol == Asked.KernelName ||
         is_contained(Kernel.names(), Asked.KernelName);
}

std::set<const SourceKernel *>
Session::kernelsNeeded(const FileModel &File) const {
  SharedVariables Variables(File);
  std::set<const SourceKernel *> Needed;
  for (const SourceKernel &Kernel : File.Kernels)
    if (selects(Kernel.Report) && !Kernel.Defect) {
      Needed.insert(&Kernel);
      if (guessesSizes(Asked))
        for (const LaunchPlan &Site : Kernel.Sites)
          Needed.merge(Variables.peersOf(Site));
    }
  return Needed;
}

static bool takesArgument(const FileModel &File, const SourceKernel &Kernel,
                          StringRef Name) {
  return any_of(File.inputsOf(Kernel),
                [&](const KernelInput &Input) { return Input.Name == Name; });
}

/// Whether \p Name is a host variable of its launches, or a member that it is
/// passed.
static bool usesVariable(const FileModel &File, const SourceKernel &Kernel,
                         StringRef Name) {
  return any_of(Kernel.Sites,
                [&](const LaunchPlan &Site) {
                  return !variablesCalled(Site, Name).empty();
                }) ||
         any_of(File.inputsOf(Kernel), [&](const KernelInput &Input) {
           return isCalled(Input.Name, Name);
         });
}

/// Reports the arguments of \p Shape that none of \p Kernels has.
static void checkNames(const LaunchShape &Shape, const FileModel &File,
                       ArrayRef<const SourceKernel *> Kernels,
                       std::vector<Note> &Problems) {
  if (Shape.Args.empty())
    return;
  StringSet<> Names;
  SmallVector<StringRef> Known;
  auto Offer = [&](StringRef Name) {
    if (auto [Entry, IsNew] = Names.insert(Name); IsNew)
      Known.push_back(Entry->getKey());
  };
  for (const SourceKernel *Kernel : Kernels)
    for (const KernelInput &Input : File.inputsOf(*Kernel))
      Offer(spokenName(Input.Name));
  for (const SourceKernel *Kernel : Kernels)
    for (const LaunchPlan &Site : Kernel->Sites)
      for (StringRef Variable : openVariablesOf(Site))
        Offer(Variable.rsplit('|').second);
  for (const std::string &Name : make_first_range(Shape.Args)) {
    if (Kernels.empty() || any_of(Kernels, [&](const SourceKernel *Kernel) {
          return usesVariable(File, *Kernel, Name);
        }))
      continue;
    auto NameOf = [](const SourceKernel *Kernel) {
      return Kernel->Report.Captures.empty()
                 ? Kernel->Report.Name
                 : withoutArguments(Kernel->Report.DisplayName);
    };
    bool OneName = all_equal(to_vector(map_range(Kernels, NameOf)));
    Note Problem{Shape.Origin,
                 (OneName ? "kernel '" + NameOf(Kernels[0]) + "' has no"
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
    } else if (std::string Name =
                   Kernel.Report.Captures.empty() || Kernel.Report.InLibrary
                       ? Kernel.Report.Name
                       : Kernel.Report.shortName();
               !is_contained(Result.Skipped, Name)) {
      Result.Skipped.push_back(Name);
    }
  }
  // The names were checked against all kernels before some were pinned.
  if (!std::holds_alternative<PinnedLaunches>(Asked.Wanted))
    checkNames(Asked.Shape.over(Asked.Common), File, Selected, Result.Problems);
  for (const SourceKernel *Kernel : Selected)
    for (const LaunchShape &Shape : settingsOf(*Kernel).Shapes)
      checkNames(Shape, File, ByName[Kernel->Report.Name], Result.Problems);
  append_range(Result.Problems, File.Problems);
  return Result;
}

KernelSettings Session::settingsOf(const SourceKernel &Kernel) const {
  KernelSettings Settings;
  for (const std::string &Name : Kernel.Report.names())
    if (auto Found = Project.Kernels.find(Name); Found != Project.Kernels.end())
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
      Asked.Shape.Grid || Asked.Shape.Block || Asked.Shape.Cluster ||
      Asked.Shape.SharedBytes ||
      any_of(make_first_range(Asked.Shape.Args),
             [&](StringRef Name) { return takesArgument(File, Kernel, Name); });
  bool FlagsSetVariables =
      any_of(make_first_range(Asked.Shape.Args),
             [&](StringRef Name) { return usesVariable(File, Kernel, Name); });
  if (!FlagsApply && !FlagsSetVariables &&
      (Asked.Traced || Shapes.front().empty()))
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
      if (FlagsSetVariables)
        Plans.back().Given.Args = Asked.Shape.over(Shape).Args;
      Plans.back().Host.Given = Asked.Common.over(Project.Common).Args;
      Plans.back().KeepsLiterals = FlagsApply;
      for (HostCall &Call : Plans.back().CalledIn)
        Call.Branch += Shape.Name;
      if (FlagsApply)
        Plans.back().Site = {};
    }
  return Plans;
}

void Session::agreeOnGuesses(const FileModel &File, BuildModel Build,
                             MutableArrayRef<LaunchPlan> Plans) {
  if (!Shared)
    Shared.emplace(File);
  for (LaunchPlan &Plan : Plans)
    Shared->settle(Plan, [&](const SourceKernel &Peer) {
      SharedVariables::Guesses Found;
      for (const LaunchPlan &Each : plans(File, Peer, settingsOf(Peer)))
        if (Planner Sizes(*Build(Peer), Each, *On, Role::Distance);
            !errorToBool(Sizes.check()))
          Found.push_back(Sizes.guesses());
      return Found;
    });
}

std::vector<std::pair<const LaunchPlan *, LaunchReport>>
Session::assessPlans(const KernelModel &Model, ArrayRef<LaunchPlan> Plans,
                     std::vector<Note> &Problems) const {
  std::vector<std::pair<const LaunchPlan *, LaunchReport>> Distinct;
  for (const LaunchPlan &Plan : Plans) {
    Expected<LaunchReport> Next = Plan.Given.Pointers
                                      ? assessSaved(Model, Plan, *On)
                                      : assessOrRefuse(Model, Plan, *On);
    if (!Next) {
      appendProblems(Next.takeError(), Problems);
      continue;
    }
    auto Same = find_if(Distinct, [&](const auto &Earlier) {
      return Earlier.second.Call.isSameAs(Next->Call);
    });
    LaunchReport &Kept =
        Same == Distinct.end()
            ? Distinct.emplace_back(&Plan, std::move(*Next)).second
            : Same->second;
    addCalls(Kept.Call.CalledIn, Plan.CalledIn);
  }
  return Distinct;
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

/// What a library decides is not the user's to fix, though it can be held to a
/// budget.
static void disableUnfixable(LibraryShare Share,
                             std::set<std::string> &Disabled) {
  for (const Rule &Each : allRules())
    if (Share == LibraryShare::LaunchAndCode
            ? canBeAccepted(Each.Name)
            : Share == LibraryShare::Launch &&
                  is_contained({BlockShapeRule, TooFewBlocksRule, LastWaveRule,
                                NarrowLoadsRule},
                               Each.Name))
      Disabled.insert(Each.Name.str());
}

Answer Session::answer(const FileModel &File, const SourceKernel &Kernel,
                       BuildModel Build) {
  Answer Given;
  std::vector<Note> &Problems = Given.Result.Problems;
  KernelReport &Entry = Given.Result.Kernels.emplace_back(Kernel.Report);
  if (Kernel.Defect) {
    Problems.push_back(*Kernel.Defect);
    return Given;
  }
  KernelSettings Settings = settingsOf(Kernel);
  std::vector<LaunchPlan> Plans = plans(File, Kernel, Settings);
  if (Asked.OnlyFindings && !Settings.Expected &&
      Kernel.Share == LibraryShare::LaunchAndCode && Settings.Budgets.empty())
    return Given;
  if (Asked.OnlyFindings && !Settings.Expected) {

    size_t &Assessed = LaunchesAssessed[{Entry.Where, Entry.Name}];
    Plans.resize(
        std::min(Plans.size(), budget::LaunchesPerTemplate - Assessed));
    Assessed += Plans.size();
    if (Plans.empty())
      return Given;
  }

  std::shared_ptr<const KernelModel> Model = Build(Kernel);
  for (LaunchPlan &Plan : Plans)
    if (Plan.Given.Pointers)
      followRenames(*Model, Plan, Given.Result.Warnings);
  if (guessesSizes(Asked))
    agreeOnGuesses(File, Build, Plans);
  if (Plans.size() < Kernel.Sites.size() ||
      !Plans[0].Given.Origin.File.empty() || Plans[0].Given.Pointers)
    Entry.LaunchesLeftOut = 0;
  std::set<std::string> Disabled = Project.DisabledRules;
  if (!Asked.LibraryKernels)
    disableUnfixable(Kernel.Share, Disabled);
  std::string Name = portableKernelName(Entry.Symbol);
  std::visit(
      makeVisitor(
          [&](const SourceLaunches &) {
            for (auto &[Plan, Launch] : assessPlans(*Model, Plans, Problems)) {
              if (Asked.Formulas != FormulaSearch::None)
                generalize(*Model, *Plan, *On,
                           Asked.Formulas == FormulaSearch::Thorough, Launch);
              Entry.Launches.push_back(std::move(Launch));
            }
            applyRules(Entry, Settings, *On, Disabled);
          },
          [&](const RecordedLaunches &Calls) {
            for (const Launch &Call : Calls.ByKernel.at(Name)) {
              const LaunchReport &Counted = Entry.Launches.emplace_back(
                  assessRecorded(Call, *Model, Plans, *On, Calls.IsPrediction));
              if (Calls.IsPrediction)
                Given.Facts[Entry.Symbol].Uses.push_back(
                    usesOfRecorded(Call, *Model, Counted));
            }
            applyRules(Entry, Settings, *On, Disabled);
          },
          [&](const PinnedLaunches &Pins) {
            for (const auto &[Plan, Now] : assessPlans(*Model, Plans, Problems))
              addPinned(*Model, *Plan, Now.Call, Pins.ByKernel.at(Name), *On,
                        Entry);
          },
          [&](const KernelParameters &Wanted) {
            Given.Facts[Entry.Symbol] = {
                parametersOf(*Model), limitsOf(*Model, *On),
                Wanted.Translates ? samplerCodeOf(*Model) : ""};
          }),
      Asked.Wanted);
  if (!Asked.Breakdowns)
    for (LaunchReport &Launch : Entry.Launches)
      Launch.Detail.reset();
  return Given;
}

} // namespace roofline
