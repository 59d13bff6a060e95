#include "passes/count/Count.h"

#include "passes/count/Dram.h"

#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace llvm;

namespace roofline {
namespace {

Metric metricOf(Memory Space) {
  if (Space == Memory::Shared)
    return SharedBytes;
  if (Space == Memory::Local)
    return LocalBytes;
  return Space == Memory::Global ? RequestedBytes : ConstantBytes;
}

using WorkSet = SmallPtrSet<const BlockWork *, 16>;

/// Adds up counts, and with them the assumptions that they rest on.
class Ledger {
public:
  explicit Ledger(const KernelModel &Kernel) : Kernel(Kernel) {}

  void note(const Assumption &A, MetricSet Affects) {
    for (auto [Index, Current] : enumerate(Result.Accuracies))
      if (Affects[Index])
        Current = std::max(Current, A.accuracy());
    if (!is_contained(Result.Assumptions, A))
      Result.Assumptions.push_back(A);
  }

  void note(const Trace &Of, const Doubts &RestsOn, Metric Affects) {
    Doubts New = RestsOn;
    New.reset(Noted[{&Of, Affects}]);
    Noted[{&Of, Affects}] |= New;
    for (size_t Place : New.set_bits())
      note(Of.Assumptions[Place], MetricSet().set(Affects));
  }

  /// The blocks that \p Wanted picks, with every count times \p Scale.
  void addWork(const Trace &Of, Tally &Times, double Scale,
               function_ref<bool(const BlockWork *)> Wanted) {
    Counts Part;
    for (const BlockRun &Run : Of.Runs) {
      if (!Wanted(Run.Work) ||
          (!Run.Work->hasFlops() && Run.Work->Caveats.empty()))
        continue;
      const Tally::Times &Often = Times[Run.OccasionIndex];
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
      if (Run.Work->hasFlops())
        note(Of, Often.RestsOn, FlopsMetric);
      addCaveats(Of, Run, Often);
    }
    for (const Touch &T : Of.Touches)
      if (Wanted(T.Work) && Of.isInMemory(T)) {
        Part.Bytes[metricOf(T.Space)].side(T.Op->IsWrite) += Times.bytes(T);
        note(Of, Times[T.OccasionIndex].RestsOn, metricOf(T.Space));
        // An access that may go anywhere leaves every memory in doubt.
        if (T.Op->Space == Memory::Generic)
          for (Metric M : ByteMetrics)
            note(Of, Times[T.OccasionIndex].RestsOn, M);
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
    for (bool IsWrite : {false, true})
      if (Result.Accuracies[UniqueBytes] != Accuracy::Exact) {
        Integer &Unique = Result.Bytes[UniqueBytes].side(IsWrite);
        Unique = lesser(Unique, Result.Bytes[RequestedBytes].side(IsWrite));
      }
    sort(Result.Assumptions, [](const Assumption &A, const Assumption &B) {
      return std::tie(A.Where, A.Message) < std::tie(B.Where, B.Message);
    });
    return std::move(Result);
  }

  Counts Result;

private:
  void addCaveats(const Trace &Of, const BlockRun &Run,
                  const Tally::Times &Often) {
    bool Reached =
        Often.Count != 0 || (Often.RestsOn.any() &&
                             !Of.Occasions[Run.OccasionIndex].Points.empty());
    for (const Caveat &C : Run.Work->Caveats) {
      if (Reached)
        note({C.Why, Kernel.locate(C.At->getDebugLoc()), C.Message}, C.Affects);
      for (size_t M = 0; M < C.Affects.size(); ++M)
        if (C.Affects[M])
          note(Of, Often.RestsOn, static_cast<Metric>(M));
    }
  }

  const KernelModel &Kernel;
  std::map<std::pair<const Trace *, Metric>, Doubts> Noted;
};

/// The blocks whose counts, or else addresses, single threads could settle.
WorkSet unsettledWork(const Trace &Of, bool ByAddress) {
  WorkSet Found;
  auto Check = [&](const BlockWork *Work, const Doubts &RestsOn) {
    if (Of.Assumptions.anySampleable(RestsOn))
      Found.insert(Work);
  };
  for (const BlockRun &Run : Of.Runs)
    Check(Run.Work, Of.Occasions[Run.OccasionIndex].Points.RestsOn);
  for (const Touch &T : Of.Touches)
    Check(T.Work, ByAddress ? T.Address.RestsOn
                            : Of.Occasions[T.OccasionIndex].Points.RestsOn);
  return Found;
}

/// Follows all threads of a small launch, or a seeded sample. Returns how many;
/// 0 if they are too costly or settle nothing.
int64_t followThreads(const Launch &Call, Budget *Allowance, Trace &Into) {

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
    traceThread(Call, All ? Integer(Followed) : Drawn, Steps, Into);
    Costliest = std::max(Costliest, Before - Steps.left());
    if (Followed == 0 && !unsettledWork(Into, false).empty())
      return 0;
  }
  bool Enough = All ? Followed == Call.threads()
                    : Followed >= budget::FewestSampledThreads;
  return Enough && !Steps.exhausted() ? Followed : 0;
}

} // namespace

Counts count(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
             Scenario Data) {
  return countWithin(Kernel, Call, On, Data, nullptr);
}

Counts countWithin(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
                   Scenario Data, Budget *Allowance) {
  Budget ForTrace(budget::ExecutionSteps, Allowance),
      Steps(budget::CountSteps, Allowance);
  Trace Whole = traceLaunch(Kernel, Call, Data, ForTrace), Sample(Kernel, Data);
  WorkSet Unsettled = unsettledWork(Whole, false);
  int64_t Followed = 0;
  if (!Unsettled.empty() || !unsettledWork(Whole, true).empty())
    Followed = followThreads(Call, Allowance, Sample);
  bool FollowedAll = Followed == Call.threads();

  Trace &Main = FollowedAll ? Sample : Whole;
  Tally Times(Main, Steps);
  Ledger Books(Kernel);
  auto IsSampled = [&](const BlockWork *Work) {
    return Followed != 0 && !FollowedAll && Unsettled.contains(Work);
  };
  Books.addWork(Main, Times, 1, std::not_fn(IsSampled));
  if (Followed != 0 && !FollowedAll && !Unsettled.empty()) {
    Tally SampleTimes(Sample, Steps);
    Books.addWork(Sample, SampleTimes,
                  Call.threads().toDouble() / static_cast<double>(Followed),
                  IsSampled);
    Whole.Assumptions.settle(formatv("sampled on {0} threads", Followed).str());
    // No counts, but the places that made sampling necessary.
    Books.addWork(Whole, Times, 0, IsSampled);
  }

  std::vector<Bundle> Bundles = bundleGlobalAccesses(Main);
  Footprint Reached =
      footprintOf(Main, Bundles, Times, Call.threads(),
                  Followed != 0 ? reachOf(Sample) : SampledReach(), Steps);
  Books.note(Main, Reached.RestsOn, UniqueBytes);
  Books.Result.Bytes[UniqueBytes] = Reached.Unique;
  DramEstimate Dram(Call, On, Main, Times);
  Books.Result.DramBytes = Dram.total(Bundles, Reached);
  Books.Result.Footprints = std::move(Reached.ByName);
  Books.Result.SpilledDramBytes = Dram.spilled();
  if (Dram.overflowsCache())
    Books.note({Assumption::Cache, Kernel.where(),
                "not all that is reused stays in L2, so DRAM traffic exceeds "
                "the footprint",
                "", "how much of what it reuses stays in cache"},
               {});
  return Books.finish();
}

} // namespace roofline
