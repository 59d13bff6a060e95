#include "passes/warp/Inspector.h"

#include "passes/Budgets.h"

#include "passes/count/Footprint.h"
#include "passes/ir/Names.h"
#include "passes/warp/WarpSample.h"

using namespace llvm;

namespace roofline {

Inspector::Inspector(const KernelModel &Kernel, const Gpu &On,
                     const Launch &Call, const Counts &Work, Scenario Data)
    : Kernel(Kernel), Sizes(Kernel.sizes()), On(On), Call(Call), Work(Work),
      ForExecution(budget::ExecutionSteps), Steps(budget::CountSteps),
      ForWarps(budget::WarpSteps),
      Of(executeWithLanes(Kernel, Call, Data, ForExecution)), Times(Of, Steps),
      Sampled(Work.Sample.get(), Of, Times), Idle(Of, Call.Block, Times),
      Warps(Of.Domains.size()), Footprints(Work.Footprints) {}

const Inspector::DomainWarps &Inspector::warpsIn(size_t DomainIndex) {
  std::optional<DomainWarps> &Known = Warps[DomainIndex];
  if (Known)
    return *Known;
  Known = {Times[DomainIndex].Count};
  if (Known->Count == 0)
    return *Known;
  WarpSample Sample =
      sampleWarps(Of, Call.Block, Of.Domains[DomainIndex].Points, ForWarps);
  if (const sampler::RegionStatistics *Seen = Sampled.regionOf(DomainIndex))
    Known->Count = greater(scaled(Known->Count, 1 / Seen->Lanes), 1);
  else if (Sample.Lanes != 0)
    Known->Count =
        ceilDiv(Known->Count * static_cast<int64_t>(Sample.Warps.size()),
                Integer(Sample.Lanes));
  // What no sampled warp runs is so rare that a lane runs it alone.
  if (Sample.Lanes == 0)
    return *Known;
  // A sample that the budget has cut short has not seen all warps of a block.
  Known->WarpsOfBlock = ForWarps.exhausted()
                            ? ratio(Call.warps(Sizes.WarpSize), Call.blocks())
                            : popcount(Sample.WarpsOfBlock);
  Known->ShareOfBlocks = Sample.ShareOfBlocks;
  return *Known;
}

std::optional<Storage> Inspector::storageOf(const SymbolicAccess &T) const {
  if (T.Space == Memory::Global)
    return Storage::Global;
  if (T.Space == Memory::Shared)
    return Storage::Shared;
  if (T.Space == Memory::Local && Kernel.isSpilled(*T.Op))
    return Storage::Local;
  return std::nullopt;
}

std::string Inspector::nameOf(const SymbolicAccess &T) const {
  if (T.Space == Memory::Local)
    return Kernel.spilledArray(*T.Op)->Name;
  std::string Name =
      T.Address.empty() ? "" : arrayName(Of.Vars, T.Address.Pieces[0].Form);
  return Name == DynamicSharedName ? dynamicSharedName(Kernel.body()) : Name;
}

ArrayTraffic &Inspector::array(Storage Space, const std::string &Name) {
  return Arrays.try_emplace({Space, Name}, ArrayTraffic{{}, Name, Space})
      .first->second;
}

void Inspector::findScales() {
  constexpr std::pair<Storage, Metric> Metrics[] = {
      {Storage::Global, RequestedBytes},
      {Storage::Shared, SharedBytes},
      {Storage::Local, LocalBytes}};
  std::map<Storage, Integer> Executed;
  for (const SymbolicAccess &T : Of.Accesses)
    if (std::optional<Storage> Space = storageOf(T))
      Executed[*Space] += Times.bytes(T);
  Integer Counted = total(Work.Flops), Guessed = 0;
  for (const BlockRun &Run : Of.Runs) {
    for (int64_t Flops : Run.Work->Flops)
      if (Flops != 0)
        Guessed += Times[Run.DomainIndex].Count * Flops;
    for (const UnmaskedProduct &Each : Run.Work->Unmasked)
      Guessed += Idle.flopsOf(Each, Times[Run.DomainIndex].Count);
  }
  FlopScale = Guessed == 0 ? 1 : ratio(Counted, Guessed);
  for (auto [Space, Which] : Metrics) {
    Scales[Space] = ratio(Work.Bytes[Which].total(), Executed[Space]);
    Counted += Work.Bytes[Which].total();
    Guessed += Executed[Space];
  }
  WorkScale = Guessed == 0 ? 1 : ratio(Counted, Guessed);
}

double Inspector::scaleOf(const BasicBlock &Block) const {
  const BlockWork *Does = Kernel.workOf(Block);
  if (Block.isEntryBlock())
    return 1;
  if (Does && Does->Flops != ByPrecision<int64_t>{})
    return FlopScale;
  // A loop's blocks run about as often as its arithmetic.
  const Loop *L = Kernel.flow().loops().getLoopFor(&Block);
  return FlopScale != 1 && L && L->isInnermost() &&
                 any_of(L->blocks(),
                        [&](const BasicBlock *Other) {
                          const BlockWork *Its = Kernel.workOf(*Other);
                          return Its && Its->hasFlops();
                        })
             ? FlopScale
             : WorkScale;
}

Inspection Inspector::run() {
  Result.Units = static_cast<const Geometry &>(Sizes);
  findScales();
  findImpossibleDomains();
  Result.SectorAccuracy = Work.Accuracies[RequestedBytes];
  Result.WavefrontAccuracy = Work.Accuracies[SharedBytes];
  for (const RequestGroup &Group : formRequests(Kernel, Of))
    addRequests(Group);
  for (const SymbolicAccess &T : Of.Accesses) {
    if (storageOf(T) == Storage::Local)
      addLocalAccess(T);
    else if (storageOf(T))
      labelAccuracy(T);
    if (storageOf(T) && isAsynchronous(T.Op->How))
      addAsynchronousAccess(T);
  }
  addArrays();
  addL2Traffic();
  shareOutDram();
  addSerialAtomics();
  addBlocks();
  finishLoad();

  append_range(Result.Accesses, make_second_range(Accesses));
  append_range(Result.Arrays, make_second_range(Arrays));
  append_range(Result.Lines, make_second_range(Lines));
  return {std::move(Result), certainTraffic(), std::move(Assumptions)};
}

Inspection inspect(const KernelModel &Kernel, const Launch &Call,
                   const Counts &Work, const Gpu &On, Scenario Data) {
  return Inspector(Kernel, On, Call, Work, Data).run();
}

} // namespace roofline
