#include "passes/count/Count.h"

#include "passes/count/CountLog.h"
#include "passes/count/Dram.h"
#include "passes/count/IdleLanes.h"
#include "passes/sample/EmptyMemory.h"
#include "passes/sample/Sites.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace llvm;

namespace roofline {
namespace {

/// The flags that do what \p Comment does; empty if there are none.
std::string asFlags(StringRef Comment) {
  if (!Comment.consume_front("// roofline: assume "))
    return "";
  SmallVector<std::string> Flags;
  for (StringRef Given : split(Comment, ' ')) {
    auto [Name, Value] = Given.split('=');
    Flags.push_back(
        is_contained({"grid", "block", "cluster", "shared-bytes"}, Name)
            ? ("--" + Name.split('-').first + " " + Value).str()
            : "--arg " + Given.str());
  }
  return join(Flags, " ");
}

Metric metricOf(Memory Space) {
  if (Space == Memory::Shared)
    return SharedBytes;
  if (Space == Memory::Local)
    return LocalBytes;
  return Space == Memory::Global ? RequestedBytes : ConstantBytes;
}

using WorkSet = SmallPtrSet<const BlockWork *, 16>;

/// Adds up counts, and with them the assumptions that they rest on.
class CountsBuilder {
public:
  /// \p Log may be null.
  CountsBuilder(const KernelModel &Kernel, IdleLanes Idle, CountLog *Log)
      : Kernel(Kernel), Idle(std::move(Idle)), Log(Log) {}

  void note(const Assumption &A, MetricSet Affects) {
    for (auto [Index, Current] : enumerate(Result.Accuracies))
      if (Affects[Index]) {
        Current = worseOf(Current, A.accuracy());
        if (Log)
          Log->addCause(static_cast<Metric>(Index), A);
      }
    if (!is_contained(Result.Assumptions, A))
      Result.Assumptions.push_back(A);
  }

  void note(const Execution &Of, const AssumptionSet &RestsOn, Metric Affects) {
    AssumptionSet New = RestsOn;
    New.reset(Noted[{&Of, Affects}]);
    Noted[{&Of, Affects}] |= New;
    for (size_t Place : New.set_bits())
      note(Of.Assumptions[Place], MetricSet().set(Affects));
  }

  /// The blocks that \p Wanted picks, with every count times \p Scale.
  void addWork(const Execution &Of, DomainCounter &Times, double Scale,
               function_ref<bool(const BlockWork *)> Wanted) {
    Counts Part;
    for (const BlockRun &Run : Of.Runs) {
      if (!Wanted(Run.Work) ||
          (!Run.Work->hasFlops() && Run.Work->Caveats.empty()))
        continue;
      const DomainCounter::Times &Often = Times[Run.DomainIndex];
      for (Precision P : AllPrecisions) {
        Part.Flops[P] += Often.Count * Run.Work->Flops[P];
        auto Add = [&](Integer &To, int64_t Flops) {
          if (Flops != 0)
            To += Often.Count * Flops / Run.Work->Passes;
        };
        Add(Part.MachineFlops[P], Run.Work->MachineFlops[P]);
        Add(Part.Fp16Accumulated[P], Run.Work->Fp16Accumulated[P]);
        Add(Part.Unfused[P], Run.Work->Unfused[P]);
      }
      for (const UnmaskedProduct &Each : Run.Work->Unmasked) {
        Integer More = Idle.flopsOf(Each, Often.Count);
        Part.Flops[Each.Of] += More;
        Part.MachineFlops[Each.Of] += More;
      }
      if (Run.Work->hasFlops())
        note(Of, Often.RestsOn, FlopsMetric);
      if (Run.FlopsRestOn.any())
        note(Of, Run.FlopsRestOn, FlopsMetric);
      addCaveats(Of, Run, Often);
    }
    for (const SymbolicAccess &T : Of.Accesses)
      if (Wanted(T.Work) && Of.isInMemory(T)) {
        Part.Bytes[metricOf(T.Space)].side(T.Op->IsWrite) += Times.bytes(T);
        note(Of, Times[T.DomainIndex].RestsOn, metricOf(T.Space));
        // An access that may go anywhere leaves every memory in doubt.
        if (T.Op->Space == Memory::Generic)
          for (Metric M : ByteMetrics)
            note(Of, Times[T.DomainIndex].RestsOn, M);
      }

    for (Precision P : AllPrecisions) {
      Result.Flops[P] += scaled(Part.Flops[P], Scale);
      Result.MachineFlops[P] += scaled(Part.MachineFlops[P], Scale);
      Result.Unfused[P] += scaled(Part.Unfused[P], Scale);
      Result.Fp16Accumulated[P] += scaled(Part.Fp16Accumulated[P], Scale);
    }
    for (Metric M : ByteMetrics)
      for (bool IsWrite : {false, true})
        Result.Bytes[M].side(IsWrite) +=
            scaled(Part.Bytes[M].side(IsWrite), Scale);
  }

  Counts finish() {
    for (Assumption &Each : Result.Assumptions)
      if (!takesComments(Each.Where.File))
        Each.Remedy = asFlags(Each.Remedy);
    for (bool IsWrite : {false, true})
      if (Result.Accuracies[UniqueBytes] != Accuracy::Exact) {
        Integer &Unique = Result.Bytes[UniqueBytes].side(IsWrite);
        Unique = lesser(Unique, Result.Bytes[RequestedBytes].side(IsWrite));
      }
    assert((Result.Accuracies[RequestedBytes] != Accuracy::Exact ||
            Result.Bytes[UniqueBytes].total() <=
                Result.Bytes[RequestedBytes].total()) &&
           "more distinct bytes than were requested");
    assert((!Result.Assumptions.empty() ||
            all_of(Result.Accuracies,
                   [](Accuracy Label) { return Label == Accuracy::Exact; })) &&
           "a label with no assumption behind it");
    sort(Result.Assumptions, [](const Assumption &A, const Assumption &B) {
      return std::tie(A.Where, A.Message) < std::tie(B.Where, B.Message);
    });
    return std::move(Result);
  }

  Counts Result;

private:
  void addCaveats(const Execution &Of, const BlockRun &Run,
                  const DomainCounter::Times &Often) {
    bool Reached =
        Often.Count != 0 ||
        (Often.RestsOn.any() && !Of.Domains[Run.DomainIndex].Points.empty());
    for (const Caveat &C : Run.Work->Caveats) {
      if (Reached)
        note({C.Why, Kernel.locate(C.At->getDebugLoc()), C.Message}, C.Affects);
      // Other sizes would give such a kernel no work either.
      if (Reached && !Kernel.mayDoWork())
        continue;
      for (size_t M = 0; M < C.Affects.size(); ++M)
        if (C.Affects[M])
          note(Of, Often.RestsOn, static_cast<Metric>(M));
    }
  }

  const KernelModel &Kernel;
  IdleLanes Idle;
  CountLog *Log;
  std::map<std::pair<const Execution *, Metric>, AssumptionSet> Noted;
};

/// The blocks whose counts, or else addresses, single threads could settle.
WorkSet unsettledWork(const Execution &Of, bool ByAddress) {
  WorkSet Found;
  auto Check = [&](const BlockWork *Work, const AssumptionSet &RestsOn) {
    if (Of.Assumptions.anySampleable(RestsOn))
      Found.insert(Work);
  };
  for (const BlockRun &Run : Of.Runs)
    Check(Run.Work, Of.Domains[Run.DomainIndex].Points.RestsOn);
  for (const SymbolicAccess &T : Of.Accesses)
    Check(T.Work, ByAddress ? T.Address.RestsOn
                            : Of.Domains[T.DomainIndex].Points.RestsOn);
  return Found;
}

/// Follows all threads of a small launch, or a seeded sample. Returns how many;
/// 0 if they are too costly or settle nothing.
int64_t followThreads(const Launch &Call, Budget *Allowance, Execution &Into) {

  bool All = Call.threads() <= budget::SampledThreads;
  std::mt19937_64 Random(budget::SampledThreads);
  Budget Steps(budget::SampleSteps, Allowance);
  int64_t Followed = 0, Costliest = 0;
  // The other scenarios only have to say on which side of the ridge they lie.
  int64_t Wanted = All ? Call.threads().toInt64()
                   : Into.Data == Scenario::Typical
                       ? budget::SampledThreads
                       : budget::SampledThreads / 16;
  for (; Followed < Wanted && Steps.left() > 2 * Costliest; ++Followed) {
    Integer Drawn = Integer(static_cast<int64_t>(Random() >> 1)) *
                    Call.threads() / Integer::powerOfTwo(63);
    int64_t Before = Steps.left();
    executeThread(Call, All ? Integer(Followed) : Drawn, Steps, Into);
    Costliest = std::max(Costliest, Before - Steps.left());
    if (Followed == 0 && !unsettledWork(Into, false).empty())
      return 0;
  }
  bool Enough = All ? Followed == Call.threads()
                    : Followed >= budget::FewestSampledThreads;
  return Enough && !Steps.exhausted() ? Followed : 0;
}

/// Whether running warps could replace a guess with no data at hand.
bool isWorthSampling(const Execution &Of) {
  bool HasGuess = false, HasSampleable = false;
  auto Check = [&](const AssumptionSet &RestsOn) {
    for (size_t Place : RestsOn.set_bits()) {
      const TrackedAssumption &Each = Of.Assumptions[Place];
      HasSampleable |= Each.IsSampleable;
      HasGuess |=
          (Each.Why == Assumption::Data || Each.Why == Assumption::Address) &&
          !Each.IsOfOverlap && !Each.namesMissingInput();
    }
  };
  for (const IterationDomain &Each : Of.Domains)
    Check(Each.Points.RestsOn);
  for (const SymbolicAccess &T : Of.Accesses)
    Check(T.Address.RestsOn);
  // What a kernel keeps in its own arrays, or passes between its lanes, looks
  // like data.
  return HasSampleable || (HasGuess && !Of.Kernel.sites().Depends.needsData());
}

} // namespace

Counts count(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
             Scenario Data, raw_ostream *Log) {
  return countWithin(Kernel, Call, On, Data, nullptr, Log);
}

Counts countWithin(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
                   Scenario Data, Budget *Allowance, raw_ostream *LogTo) {
  assert(Call.threads() > 0 && "an empty launch");
  std::optional<CountLog> Log;
  if (LogTo)
    Log.emplace(*LogTo, Kernel, Call);
  Budget ForExecution(budget::ExecutionSteps, Allowance),
      Steps(budget::CountSteps, Allowance);
  Execution Whole = executeLaunch(Kernel, Call, Data, ForExecution, LogTo),
            Sample(Kernel, Data);
  Sample.Tiles = Whole.Tiles;
  DomainCounter WholeTimes(Whole, Steps);
  SampledCounts Sampled(Call.Sample.get(), Whole, WholeTimes, LogTo);
  WorkSet Unsettled = unsettledWork(Whole, false);
  // Single threads make a small launch exact. In a large one, they are for what
  // lies behind a loop that is too long to run.
  bool IsSmall = Call.threads() <= budget::SampledThreads;
  int64_t Followed = 0;
  if (IsSmall == !Call.Sample &&
      (!Unsettled.empty() || !unsettledWork(Whole, true).empty()))
    Followed = followThreads(Call, Allowance, Sample);
  bool FollowedAll = Followed == Call.threads();

  Execution &Main = FollowedAll ? Sample : Whole;
  if (!Call.Sample && isWorthSampling(Main)) {
    Launch WithSample = Call;
    WithSample.Sample = sampleInEmptyMemory(Kernel, Call, Allowance);
    return countWithin(Kernel, WithSample, On, Data, Allowance, LogTo);
  }
  DomainCounter ThreadTimes(Sample, Steps),
      &Times = FollowedAll ? ThreadTimes : WholeTimes;
  CountsBuilder Totals(Kernel, IdleLanes(Whole, Call.Block, WholeTimes),
                       Log ? &*Log : nullptr);
  auto IsSampled = [&](const BlockWork *Work) {
    return Followed != 0 && !FollowedAll && Unsettled.contains(Work);
  };
  Totals.addWork(Main, Times, 1, std::not_fn(IsSampled));
  bool ScalesThreads = Followed != 0 && !FollowedAll && !Unsettled.empty();
  if (ScalesThreads) {
    Totals.addWork(Sample, ThreadTimes,
                   Call.threads().toDouble() / static_cast<double>(Followed),
                   IsSampled);
    Whole.Assumptions.settle(formatv("sampled on {0} threads", Followed).str());
    // This adds no counts, only the assumptions that made sampling necessary.
    Totals.addWork(Whole, Times, 0, IsSampled);
  }

  std::vector<AccessGroup> Groups = groupGlobalAccesses(Main);
  Footprint Reached =
      footprintOf(Main, Groups, Times, Call.threads(),
                  Followed != 0 ? reachOf(Sample) : SampledReach(),
                  Sampled.reachesOf(Groups), Steps);
  Totals.note(Main, Reached.RestsOn, UniqueBytes);
  Totals.Result.Bytes[UniqueBytes] = Reached.Unique;
  DramEstimate Dram(Call, On, On.cacheBytes(), Main, Times);
  Dram.dropOwnReads(Groups, Reached);
  Totals.Result.DramBytes = Dram.total(Groups, Reached);
  if (On.LastLevelBytes > 0)
    Totals.Result.PastL2Bytes =
        DramEstimate(Call, On, On.L2Bytes, Main, Times).total(Groups, Reached);
  Totals.Result.Footprints = std::move(Reached.ByName);
  Totals.Result.SpilledDramBytes = Dram.spilled();
  if (Dram.overflowsCache())
    Totals.note({Assumption::Cache, Kernel.where(),
                 "not all that is reused stays in L2, so DRAM traffic exceeds "
                 "the footprint",
                 "", "how much of what it reuses stays in cache"},
                {});
  if (const auto &Seen = Call.Sample;
      Seen && Seen->HadData && !Seen->Failure.empty() &&
      (Totals.Result.first(Assumption::Data) ||
       Totals.Result.first(Assumption::Address)))
    Totals.note(
        {Assumption::Convention, Kernel.where(),
         "the program's data could not settle its counts: " + Seen->Failure, "",
         TheFailedSample},
        {});
  Totals.Result.Sample = Call.Sample;
  Counts Work = Totals.finish();
  if (Log) {
    Log->printBlocks(FollowedAll ? "blocks, thread by thread" : "blocks", Main,
                     Times, std::not_fn(IsSampled));
    if (ScalesThreads)
      Log->printBlocks("blocks in a sample of " + Twine(Followed) +
                           " threads, which is scaled to " +
                           Call.threads().str(),
                       Sample, ThreadTimes, IsSampled);
    Log->printTotals(Work);
  }
  return Work;
}

} // namespace roofline
