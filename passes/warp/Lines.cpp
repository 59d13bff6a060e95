#include "passes/warp/Inspector.h"

#include "passes/Guesses.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace roofline {

LineCost &Inspector::lineOf(const Instruction &I) {
  Location Where = Kernel.locateInUserCode(I.getDebugLoc()),
           From = Kernel.callSiteOf(I.getDebugLoc());
  Where.Column = From.Column = 0;
  // In the order in which the kernel reaches them.
  return Lines
      .try_emplace(From.File.empty() ? std::pair(Where, From)
                                     : std::pair(From, Where),
                   Where, From)
      .first->second;
}

void Inspector::addBlocks() {
  for (const SymbolicAccess &T : Of.Accesses)
    if (std::optional<Storage> Space = storageOf(T);
        Space && Space != Storage::Local && Times.bytes(T) != 0) {
      LineCost &Line = lineOf(*T.Op->At);
      (Space == Storage::Global ? Line.GlobalBytes : Line.SharedBytes) +=
          scaled(Times.bytes(T), scaleOf(*Space));
    }

  for (const BlockRun &Run : Of.Runs)
    for (Precision P : AllPrecisions)
      if (Run.Repeats && Run.Work->Flops[P] != 0)
        lineOf(*Run.Repeats).Flops[P] += scaled(
            Times[Run.DomainIndex].Count * Run.Work->Flops[P], FlopScale);

  struct Runs {
    Integer ByThreads, ByWarps;
    /// With those that only some lanes' data lead into.
    double ByDivergentWarps = 0;
  };
  MapVector<const BasicBlock *, Runs> Blocks;
  for (auto [Block, DomainIndex] : Of.Blocks)
    if (Times[DomainIndex].Count != 0) {
      Blocks[Block].ByThreads += Times[DomainIndex].Count;
      Blocks[Block].ByWarps += warpsOf(DomainIndex);
      Blocks[Block].ByDivergentWarps +=
          warpsOf(DomainIndex).toDouble() * divergenceOf(DomainIndex);
    }

  InstructionCosts Costs(Kernel.body(), Kernel.flow().loops(),
                         Kernel.unrolling());
  std::map<const Promotion *, PromotionCost> Promoted;
  Integer Arithmetic = 0;
  double Slots = 0, FilledSlots = 0;
  for (const auto &[Block, Often] : Blocks) {
    Integer Threads = scaled(Often.ByThreads, WorkScale),
            Warps = scaled(Often.ByWarps, WorkScale);
    double Scale = scaleOf(*Block);
    auto AddMachineCode = [&](const Instruction &I, const BlockWork &Does,
                              double Copies) {
      InstructionCost Cost = Costs.of(I, Does);
      if (Cost.Arithmetic + Cost.Overhead == 0 && !Does.hasFlops())
        return;
      addToLoad(I, Does, Cost, Often.ByDivergentWarps * Scale * Copies);
      // What has left a loop is spread over the runs of the place it had.
      if (double AtHome = Blocks.lookup(I.getParent()).ByDivergentWarps)
        addStep(I, Does, Cost, Copies * Often.ByDivergentWarps / AtHome);
      double Size = Copies * (Cost.Arithmetic + Cost.Overhead);
      Slots +=
          Size * Often.ByDivergentWarps * static_cast<double>(Sizes.WarpSize);
      FilledSlots += Size * Often.ByThreads.toDouble();
      Integer Lanes = scaled(Threads, Copies);
      lineOf(I).WarpInstructions +=
          scaled(Warps, Copies * (Cost.Arithmetic + Cost.Overhead));
      if (Cost.Arithmetic > 0)
        Arithmetic += scaled(Warps, Copies * Cost.Arithmetic);
      Result.SpecialFunctions += Lanes * Cost.SpecialFunctions;
      Result.Fp64Conversions += Lanes * Cost.Fp64Conversions;
      if (Does.MachineFlops[Fp64] + Cost.Fp64Conversions == 0)
        return;
      if (const Promotion *Source = Kernel.promotionAt(I.getDebugLoc())) {
        PromotionCost &Sum =
            Promoted.try_emplace(Source, *Source).first->second;
        Sum.MachineFlops += Lanes * Does.MachineFlops[Fp64];
        Sum.Conversions += Lanes * Cost.Fp64Conversions;
      }
    };
    for (const Instruction &I : *Block) {
      BlockWork Does = classify(I);
      for (Precision P : AllPrecisions)
        if (Does.Flops[P] != 0)
          lineOf(I).Flops[P] += Threads * Does.Flops[P];
      for (const UnmaskedProduct &Each : Does.Unmasked)
        lineOf(I).Flops[Each.Of] += Idle.flopsOf(Each, Threads);
      if (!Kernel.emitted().replaces(I))
        AddMachineCode(I, Does, 1);
    }
    if (const BasicBlock *Next = Block->getSingleSuccessor())
      if (const Loop *L = Kernel.flow().loops().getLoopFor(Next);
          L && !L->contains(Block) && L->isInnermost() &&
          !Kernel.unrolling().unrolls(*L))
        Result.Load.Other += Often.ByDivergentWarps * Scale * guess::LoopSetUp;
    if (const EmittedBlock *Machine = Kernel.emitted().of(*Block))
      for (const EmittedOperation &Each : Machine->Operations)
        AddMachineCode(*Each.Source, Each.Work,
                       ratio(Each.Copies, Machine->Passes));
  }

  if (Slots > 0)
    Result.Load.ActiveLanes = std::min(1.0, FilledSlots / Slots);
  for (const LineCost &Line : make_second_range(Lines))
    Result.Instructions += Line.WarpInstructions;
  Result.OverheadInstructions = Result.Instructions - Arithmetic;
  append_range(Result.Promotions, make_second_range(Promoted));
  sort(Result.Promotions, [](const PromotionCost &A, const PromotionCost &B) {
    return std::tie(A.Source.Cause, B.MachineFlops) <
           std::tie(B.Source.Cause, A.MachineFlops);
  });
}

} // namespace roofline
