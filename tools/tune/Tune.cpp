#include "tools/tune/Tune.h"

#include "model/Thresholds.h"
#include "support/Rank.h"
#include "tools/compile/Build.h"
#include "tools/compile/Sources.h"
#include "tools/tune/Expression.h"
#include "tools/tune/RankingView.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {
namespace {

/// A mistake in a size is an error. A size that no GPU takes skips the variant.
Error setShape(const TuneOptions &Options, Variant &Into) {
  LaunchShape &Shape = Into.Shape;
  for (const std::string &Assignment : Options.Args)
    if (Error Wrong = Shape.setArg(Assignment))
      return Wrong;
  std::map<std::string, std::string> Names(Into.Macros.begin(),
                                           Into.Macros.end());
  for (const auto &[Name, Value] : Shape.Args)
    Names.try_emplace(Name, toString(Value));
  for (auto [Text, Set] :
       {std::pair<StringRef, Error (LaunchShape::*)(StringRef)>{
            Into.Block, &LaunchShape::setBlock},
        {Options.Grid, &LaunchShape::setGrid},
        {Options.SharedBytes, &LaunchShape::setSharedBytes}}) {
    if (Text.empty() || !Into.Skipped.empty())
      continue;
    Expected<std::string> Numbers = evaluateSizes(Text, Names);
    if (!Numbers)
      return Numbers.takeError();
    Into.Skipped = llvm::toString((Shape.*Set)(*Numbers));
    if (Shape.Block)
      for (auto [Letter, Extent] : zip(StringRef("xyz"), *Shape.Block))
        Names[std::string("block.") + Letter] = itostr(Extent);
  }
  return Error::success();
}

std::string whyUnranked(const LaunchReport &Launch) {
  constexpr int64_t MostStaticShared = 48 << 10;
  if (!Launch.Call.Refusal.empty())
    return Launch.Call.Refusal;
  if (!Launch.Predicted || !Launch.Resident)
    return "it has no expected time: " + Launch.Result.Reason;
  const Occupancy &Held = *Launch.Resident;
  if (Held.SharedBytes - Launch.Call.SharedBytes > MostStaticShared)
    return "it has more than 48 KiB of static shared memory";
  if (Held.BlocksPerSm == 0)
    return formatv("an SM has too little for one block: {0}",
                   nameOf(Held.LimitedBy));
  return "";
}

bool solvesProblemOf(const LaunchReport &Launch, const LaunchReport &First) {
  return all_of(
      std::array{std::pair(&Launch, &First), std::pair(&First, &Launch)},
      [](auto Pair) {
        return isAtLeast(Pair.first->Work.Bytes[UniqueBytes].total(),
                         threshold::SameProblem,
                         Pair.second->Work.Bytes[UniqueBytes].total());
      });
}

class Tuner {
public:
  Tuner(const TuneOptions &Options, Build &Models, Compilation Source)
      : Options(Options), Models(Models), Source(std::move(Source)) {}

  /// The first variant that has a time sets the problem for the others.
  Error findReference(MutableArrayRef<Variant> All) {
    std::string Reason;
    for (Variant &Each : All) {
      if (Each.Skipped.empty())
        assess(&Each);
      if (Ambiguity)
        return inputError(*Ambiguity);
      if (Each.Skipped.empty()) {
        Reference = Each.Result;
        return Error::success();
      }
      if (Reason.empty())
        Reason = (All.size() > 1
                      ? "no variant has a time; " + describeVariant(Each) + ": "
                      : "") +
                 Each.Skipped;
    }
    return inputError(Reason);
  }

  const Launch &reference() const { return Reference->Call; }

  Ranking rank(std::vector<Variant> All) {
    std::vector<Variant *> Open;
    for (Variant &Each : All) {
      for (const auto &[Name, Value] : reference().Args)
        if (reference().Assumed.contains(Name))
          Each.Shape.Args.try_emplace(Name, Value);
      if (Each.Skipped.empty())
        Open.push_back(&Each);
    }
    assess(Open);
    if (Options.Grid.empty()) {
      matchProblem(Open);
      dropIdleBlocks(Open);
    }
    Ranking Result{GpuName};
    for (Variant &Each : All)
      (Each.Skipped.empty() ? Result.Ranked : Result.Skipped)
          .push_back(std::move(Each));
    // Equals stay in the order in which they were given.
    rankBy(Result.Ranked, [](const Variant &Each) {
      return -Each.Result->Predicted->Seconds;
    });
    return Result;
  }

private:
  Dim3 gridOfAsManyThreads(const Variant &Of) const {
    Dim3 Grid = reference().Grid;
    for (auto [Blocks, Before, Now] :
         zip(Grid, reference().Block, Of.Result->Call.Block))
      Blocks = divideCeilSigned(Blocks * Before, Now);
    return Grid;
  }

  /// A site that takes its blocks for square gives others far too large a grid.
  void dropIdleBlocks(ArrayRef<Variant *> All) {
    std::map<Variant *, Variant> Smaller;
    for (Variant *Each : All)
      if (Each->Skipped.empty() && !Each->Shape.Grid &&
          Each->Result->Call.threads() * 2 > reference().threads() * 3)
        Smaller.emplace(Each, *Each).first->second.Shape.Grid =
            gridOfAsManyThreads(*Each);
    assess(to_vector(make_pointer_range(make_second_range(Smaller))));
    for (auto &[Each, Trial] : Smaller)
      if (Trial.Skipped.empty() && solvesProblemOf(*Trial.Result, *Reference))
        *Each = std::move(Trial);
  }

  /// Where the site's grid does not follow the block, a kernel has a thread for
  /// each element, or else a block for each row.
  void matchProblem(std::vector<Variant *> Open) {
    auto KeepUnmatched = [&] {
      erase_if(Open, [&](const Variant *Each) {
        return !Each->Skipped.empty() ||
               solvesProblemOf(*Each->Result, *Reference);
      });
    };
    for (bool KeepsThreads : {true, false}) {
      KeepUnmatched();
      for (Variant *Each : Open)
        Each->Shape.Grid =
            KeepsThreads ? gridOfAsManyThreads(*Each) : reference().Grid;
      assess(Open);
    }
    KeepUnmatched();
    for (Variant *Each : Open)
      Each->Skipped = "it reaches other data than the first variant; give "
                      "--grid if that is meant";
  }

  void assess(ArrayRef<Variant *> Some) {
    std::vector<Compilation> Jobs(Some.size(), Source);
    std::vector<Question> Questions;
    for (auto [Each, Job] : zip(Some, Jobs)) {
      for (const auto &[Name, Value] : Each->Macros)
        append_values(Job.CompilerFlags, "-U" + Name,
                      formatv("-D{0}={1}", Name, Value));
      Questions.push_back({.KernelName = Options.KernelName,
                           .Shape = Each->Shape,
                           .Breakdowns = false});
    }
    for (auto [Each, Given] : zip(Some, Models.answer(Jobs, Questions)))
      take(Given.Result, *Each);
  }

  void take(Report &Said, Variant &Into) {
    if (!Said.Problems.empty()) {
      Into.Skipped =
          InputError(Said.Problems[0].Where, Said.Problems[0].Message)
              .message();
      return;
    }
    std::set<StringRef> Names;
    for (const KernelReport &Kernel : Said.Kernels)
      Names.insert(Kernel.Name);
    if (Names.size() > 1)
      Ambiguity = "choose a kernel with --kernel: " + join(Names, ", ");
    else if (Names.empty())
      Ambiguity =
          Options.KernelName.empty()
              ? "'" + Source.File + "' has no kernel"
              : "there is no kernel '" + Options.KernelName + "'" +
                    suggestion(Options.KernelName,
                               SmallVector<StringRef>(Said.Skipped.begin(),
                                                      Said.Skipped.end()));
    if (Names.size() != 1 || Said.Kernels[0].Launches.empty()) {
      Into.Skipped = "it has no launch of the kernel";
      return;
    }
    GpuName = Said.GpuName;
    Into.Kernel = Said.Kernels[0];
    Into.Result = std::move(Said.Kernels[0].Launches[0]);
    Into.Skipped = whyUnranked(*Into.Result);
  }

  const TuneOptions &Options;
  Build &Models;
  Compilation Source;
  std::string GpuName;
  std::optional<LaunchReport> Reference;
  std::optional<std::string> Ambiguity;
};

Expected<std::vector<Variant>> variantsOf(const TuneOptions &Options,
                                          ArrayRef<std::string> Blocks) {
  Expected<std::vector<Variant>> All = combine(Options.Macros, Blocks);
  if (All)
    for (Variant &Each : *All)
      if (Error Wrong = setShape(Options, Each))
        return Wrong;
  return All;
}

/// The file to tune comes first.
Expected<std::vector<Compilation>> sourcesOf(const TuneOptions &Options) {
  std::vector<Compilation> Database;
  if (!Options.BuildFolder.empty())
    if (Error Wrong = readDatabase(Options.BuildFolder).moveInto(Database))
      return Wrong;
  std::vector<Compilation> Listed = jobsUnder(Options.File, Database);
  Compilation Own = Listed.empty() ? Compilation{Options.File} : Listed[0];
  erase_if(Database,
           [&](const Compilation &Job) { return Job.File == Own.File; });
  Database.insert(Database.begin(), Own);
  for (Compilation &Job : Database) {
    addTypedFlags(Options.CompilerFlags, Job);
    Job.GpuName = Options.GpuName;
    Job.ConfigPath = Options.ConfigPath;
    Job.GpuFiles = Options.GpuFiles;
  }
  return Database;
}

/// Those whose values are all told apart by nothing.
std::vector<std::string> idleMacros(const Ranking &Result) {
  std::vector<std::string> Idle;
  for (auto [Index, Macro] : enumerate(Result.Ranked[0].Macros)) {
    std::map<std::string, std::set<double>> TimesByRest;
    for (Variant Rest : concat<const Variant>(Result.Ranked, Result.Skipped)) {
      Rest.Macros[Index].second.clear();
      TimesByRest[describeVariant(Rest)].insert(
          Rest.Skipped.empty() ? Rest.Result->Predicted->Seconds : 0);
    }
    if (TimesByRest.size() < Result.Ranked.size() + Result.Skipped.size() &&
        all_of(make_second_range(TimesByRest),
               [](const std::set<double> &Times) { return Times.size() == 1; }))
      Idle.push_back(Macro.first);
  }
  return Idle;
}

Expected<Ranking> tune(const TuneOptions &Options) {
  std::vector<Variant> All;
  std::vector<Compilation> Sources;
  // The usual blocks are chosen only once the source's own is known.
  bool TriesUsualBlocks = Options.Macros.empty() && Options.Blocks.empty();
  TuneOptions First = Options;
  for (std::string *Size : {&First.Grid, &First.SharedBytes})
    if (TriesUsualBlocks && StringRef(*Size).contains("block."))
      Size->clear();
  if (Error Wrong = variantsOf(First, Options.Blocks).moveInto(All))
    return Wrong;
  if (Error Wrong = sourcesOf(Options).moveInto(Sources))
    return Wrong;
  CompileOptions Compiling = Options.Compiling;
  Compiling.HidesDiagnostics = !Compiling.Verbose;
  Expected<Build> Models = Build::open(Sources, Compiling);
  if (!Models)
    return Models.takeError();
  Tuner Search(Options, *Models, Sources[0]);

  // The launch as written says best what the problem is.
  std::vector<Variant> AsWritten;
  if (Options.Macros.empty() && Options.Grid.empty())
    AsWritten = expectedToOptional(variantsOf(Options, {})).value_or(AsWritten);
  if (AsWritten.empty() || errorToBool(Search.findReference(AsWritten)))
    if (Error Wrong = Search.findReference(All))
      return Wrong;
  if (TriesUsualBlocks)
    if (Error Wrong = variantsOf(Options, usualBlocks(Search.reference().Block))
                          .moveInto(All))
      return Wrong;
  Ranking Result = Search.rank(std::move(All));
  if (Result.Ranked.empty())
    return inputError("no variant has a time; " +
                      describeVariant(Result.Skipped[0]) + ": " +
                      Result.Skipped[0].Skipped);
  return Result;
}

} // namespace

ExitStatus runTune(const TuneOptions &Options) {
  Expected<Ranking> Result = tune(Options);
  if (!Result)
    return fail(Result.takeError());
  if (Options.Format == "json")
    writeRankingJson(*Result, outs());
  else
    printRanking(*Result, Options.Shown, outs());
  Messages Said;
  for (const std::string &Name : idleMacros(*Result))
    Said.Warnings.push_back({{},
                             "the values of '" + Name +
                                 "' change nothing; is it misspelt, or does "
                                 "the source #define it without #ifndef?"});
  return finish(Said);
}

} // namespace roofline
