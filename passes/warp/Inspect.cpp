#include "passes/warp/Inspection.h"

#include "model/rules/Advice.h"
#include "passes/Budgets.h"
#include "passes/count/Count.h"
#include "passes/count/Footprint.h"
#include "passes/ir/Names.h"
#include "passes/warp/WarpSample.h"

using namespace llvm;

namespace roofline {

Inspection::Inspection(const KernelModel &Kernel, const Gpu &On,
                       const Launch &Call, Counts &Work, Scenario Data)
    : Kernel(Kernel), Sizes(Kernel.sizes()), On(On), Call(Call), Work(Work),
      ForTrace(budget::ExecutionSteps), Steps(budget::CountSteps),
      ForWarps(budget::WarpSteps), Of(traceLanes(Kernel, Call, Data, ForTrace)),
      Times(Of, Steps), Warps(Of.Occasions.size()) {}

const Integer &Inspection::warpsOf(size_t OccasionIndex) {
  std::optional<Integer> &Known = Warps[OccasionIndex];
  if (Known)
    return *Known;
  Known = Times[OccasionIndex].Count;
  if (*Known == 0)
    return *Known;
  WarpSample Sample =
      sampleWarps(Of, Call.Block, Of.Occasions[OccasionIndex].Points, ForWarps);
  // What no sampled warp runs is so rare that a lane runs it alone.
  if (Sample.Lanes != 0)
    Known = ceilDiv(*Known * static_cast<int64_t>(Sample.Warps.size()),
                    Integer(Sample.Lanes));
  return *Known;
}

std::optional<Storage> Inspection::storageOf(const Touch &T) const {
  if (T.Space == Memory::Global)
    return Storage::Global;
  if (T.Space == Memory::Shared)
    return Storage::Shared;
  if (T.Space == Memory::Local && Kernel.isSpilled(*T.Op))
    return Storage::Local;
  return std::nullopt;
}

std::string Inspection::nameOf(const Touch &T) const {
  if (T.Space == Memory::Local)
    return Kernel.spilledArray(*T.Op)->Name;
  std::string Name =
      T.Address.empty() ? "" : arrayName(Of.Vars, T.Address.Pieces[0].Form);
  return Name == DynamicSharedName ? dynamicSharedName(Kernel.body()) : Name;
}

ArrayTraffic &Inspection::array(Storage Space, const std::string &Name) {
  return Arrays.try_emplace({Space, Name}, ArrayTraffic{{}, Name, Space})
      .first->second;
}

void Inspection::findScales() {
  constexpr std::array Metrics{RequestedBytes, SharedBytes, LocalBytes};
  std::array<Integer, Metrics.size()> Traced;
  for (const Touch &T : Of.Touches)
    if (std::optional<Storage> Space = storageOf(T))
      Traced[static_cast<size_t>(*Space)] += Times.bytes(T);
  Integer Counted = total(Work.Flops), Guessed = 0;
  for (const BlockRun &Run : Of.Runs)
    for (int64_t Flops : Run.Work->Flops)
      if (Flops != 0)
        Guessed += Times[Run.OccasionIndex].Count * Flops;
  for (auto [Scale, Here, Which] : zip(Scales, Traced, Metrics)) {
    Scale = ratio(Work.Bytes[Which].total(), Here);
    Counted += Work.Bytes[Which].total();
    Guessed += Here;
  }
  WorkScale = Guessed == 0 ? 1 : ratio(Counted, Guessed);
}

Breakdown Inspection::run() {
  findScales();
  findImpossibleOccasions();
  Result.SectorAccuracy = Work.Accuracies[RequestedBytes];
  Result.WavefrontAccuracy = Work.Accuracies[SharedBytes];
  for (const RequestGroup &Group : formRequests(Kernel, Of))
    addRequests(Group);
  for (const Touch &T : Of.Touches) {
    if (storageOf(T) == Storage::Local)
      addLocalAccess(T);
    else if (storageOf(T))
      labelAccuracy(T);
  }
  addArrays();
  addL2Traffic();
  shareOutDram();
  addSerialAtomics();
  addBlocks();

  append_range(Result.Accesses, make_second_range(Accesses));
  append_range(Result.Arrays, make_second_range(Arrays));
  append_range(Result.Lines, make_second_range(Lines));
  return std::move(Result);
}

static Integer sectorBytes(const Counts &Work) {
  Integer Sum = 0;
  for (const ArrayFootprint &Array : make_second_range(Work.Footprints))
    Sum += Array.InSectors.total();
  return Sum;
}

void inspect(const KernelModel &Kernel, const Gpu &On, LaunchReport &Report,
             std::optional<Counts> Lean) {
  const Launch &Call = Report.Call;
  Inspection Typical(Kernel, On, Call, Report.Work, Scenario::Typical);
  const Breakdown &Detail = Report.Detail.emplace(Typical.run());
  if (Report.Result.Bound != Boundedness::Unknown) {
    Report.Roofs = Demand(Call, Report.Work, Detail).roofs(On);
    double Minimum =
        minimumSeconds(Call, Report.Work, Detail, Typical.certainTraffic(), On);
    if (Lean && (Report.Work.first(Assumption::Data) ||
                 sectorBytes(*Lean) < sectorBytes(Report.Work))) {
      Inspection Least(Kernel, On, Call, *Lean, Scenario::Lean);
      Breakdown OfLean = Least.run();
      Minimum = std::min(Minimum, minimumSeconds(Call, *Lean, OfLean,
                                                 Least.certainTraffic(), On));
    }
    Report.Result.MinimumSeconds = Minimum;
  }
  Report.Advised = advise(Report, On);
}

} // namespace roofline
