// The workload from which model/time predicts: instructions by unit, traffic
// by level, and the waits of a warp.

#include "passes/warp/Inspector.h"

#include "model/time/ExpectedTime.h"
#include "passes/Guesses.h"
#include "passes/ir/MathLibrary.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

double Inspector::divergenceOf(size_t DomainIndex) const {
  return Sampled.regionOf(DomainIndex) ? 1 : guessDivergence(Of, DomainIndex);
}

static bool isDouble(const Value &V) {
  return V.getType()->getScalarType()->isDoubleTy();
}

/// Whether \p I rounds a number, or turns it into another type: "floorf",
/// "double2int_rd".
static bool converts(const Instruction &I, StringRef MathName) {
  if (isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(I))
    return true;
  auto [From, To] = MathName.split('2');
  if (To.contains('_') && !From.contains("half") && !To.contains("half"))
    return true;
  MathName.consume_back("f");
  return is_contained({"floor", "ceil", "trunc", "rint", "round", "nearbyint"},
                      MathName);
}

/// The instructions of one run of \p I, by the unit that takes them.
static Workload unitsOf(const Instruction &I, const BlockWork &Does,
                        const InstructionCost &Cost, const Gpu &On) {
  Workload Own;
  bool OnTensorCores = any_of(AllPrecisions, [&](Precision P) {
    return isTensor(P) && Does.MachineFlops[P] != 0;
  });
  (OnTensorCores                  ? Own.Other
   : Does.MachineFlops[Fp64] != 0 ? Own.Fp64
   : Does.MachineFlops[Fp32] != 0 ? Own.Fp32
                                  : Own.Half) = Cost.Arithmetic;
  Own.Special = static_cast<double>(Cost.SpecialFunctions);
  double Rest = std::max(0.0, Cost.Overhead - Own.Special);
  const auto *Call = dyn_cast<CallBase>(&I);
  std::string MathName = Call ? mathFunctionName(*Call) : "";
  bool UsesDouble =
      isDouble(I) || (I.getNumOperands() > 0 && isDouble(*I.getOperand(0)));
  if (I.isIntDivRem() && !isa<Constant>(I.getOperand(1))) {
    Own.Division = Rest;
  } else if (Call && Target::of(I).shuffledValue(*Call)) {
    Own.Memory = Rest;
  } else if (Cost.Fp64Conversions != 0 || converts(I, MathName)) {
    // With a double, it waits for the slower of the two units.
    Own.Special += UsesDouble && On.isCdna() ? 0 : Rest;
    Own.Fp64 += UsesDouble ? Rest : 0;
  } else if (UsesDouble &&
             (isa<FCmpInst>(I) || MathName == "fmin" || MathName == "fmax")) {
    Own.Fp64 += Rest;
  } else {
    Own.Other += Rest;
  }
  if (I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(64) &&
      none_of(I.operands(), IsaPred<SExtInst, ZExtInst>) && Cost.Overhead > 0)
    Own.Other += guess::WideProduct;
  return Own;
}

void Inspector::addToLoad(const Instruction &I, const BlockWork &Does,
                          const InstructionCost &Cost, double Warps) {
  Workload Own = unitsOf(I, Does, Cost, On);
  for (double Workload::*Unit :
       {&Workload::Fp32, &Workload::Fp64, &Workload::Half, &Workload::Special,
        &Workload::Memory, &Workload::Division, &Workload::Other})
    Result.Load.*Unit += Warps * Own.*Unit;
  if (Own.Division > 0)
    Divisions[Kernel.locateInUserCode(I.getDebugLoc())] += Warps * Own.Division;
}

void Inspector::addStep(const Instruction &I, const BlockWork &Does,
                        const InstructionCost &Cost, double Copies) {
  Workload Own = unitsOf(I, Does, Cost, On);
  if (Own.instructions() == 0)
    return;
  // The instructions of a longer sequence are partly independent.
  double InTurn = Own.instructions() > 2 ? guess::DependentShare : 1;
  Timing &Into = Timings[&I];
  Into.Instructions += Copies * Own.instructions();
  const auto *Call = dyn_cast<CallBase>(&I);
  // The fast forms have next to no arithmetic.
  Into.Branches |=
      Does.MathArithmetic > 2 && Copies > 0.5 &&
      (!Call || Kernel.target().hasSlowPath(mathFunctionName(*Call)));
  Into.Latency += ((WaitPath(WaitPath::Alu,
                             Own.Fp32 + Own.Half + Own.Division + Own.Other) +
                    WaitPath(WaitPath::Fp64Unit, Own.Fp64)) *
                       InTurn +
                   WaitPath(WaitPath::SpecialUnit, Own.Special) +
                   WaitPath(WaitPath::Shared, Own.Memory)) *
                  Copies;
}

/// A warp waits for the slowest sector of the loads that it has in flight.
WaitPath Inspector::latencyOf(const SymbolicAccess &T,
                              const std::map<std::string, Traffic> &AtL1) {
  if (T.Space == Memory::Shared)
    return {WaitPath::Shared, 1};
  if (T.Space != Memory::Global)
    return {WaitPath::L1,
            Of.isInMemory(T) && (T.Space == Memory::Local || !T.Address.empty())
                ? 1.0
                : 0.0};
  if (T.Op->How == Transfer::AtomicRead)
    return {WaitPath::L2, 1};
  const ArrayTraffic &Array = array(Storage::Global, nameOf(T));
  auto Asked = AtL1.find(Array.Name);
  if (Asked == AtL1.end() || Asked->second.Read == 0)
    return {WaitPath::L1, 1};
  auto Misses = [&](const Integer &Bytes) {
    double Share = std::clamp(ratio(Bytes, Asked->second.Read), 0.0, 1.0);
    return 1 - std::pow(1 - Share, guess::LoadsAwaited);
  };
  double PastL1 = Misses(Array.L2Bytes - Asked->second.Write),
         PastL2 =
             std::min(PastL1, Misses(Array.DramBytes - Array.InSectors.Write));
  return WaitPath(WaitPath::L1, 1 - PastL1) +
         WaitPath(WaitPath::L2, PastL1 - PastL2) +
         WaitPath(WaitPath::Dram, PastL2);
}

void Inspector::addTraffic() {
  Workload &Load = Result.Load;
  std::map<std::string, Traffic> AtL1;
  for (const AccessCost &Access : make_second_range(Accesses)) {
    Load.Memory += Access.Requests.toDouble();
    if (Access.Space == Storage::Shared) {
      Load.SharedWavefronts += Access.Transactions.toDouble();
      continue;
    }
    Integer Bytes = Access.Transactions * Sizes.SectorBytes;
    Load.L1Passes += l1Passes(Sizes, Access.Requests, Access.Transactions);
    Load.L1ExtraLines += extraLines(Sizes, Access);
    Load.StoreLines += storeLines(Sizes, Access);
    Load.JoinableBytes += joinedBytes(Sizes, Access).toDouble();
    if (Access.Space == Storage::Local)
      // Lanes that part among lines fill their sectors less.
      Load.LocalBytes +=
          Bytes.toDouble() *
          std::sqrt(std::max(1.0, ratio(Access.Lines, Access.Requests)));
    else
      AtL1[Access.Array].side(Access.IsWrite) += Bytes;
  }
  for (const ArrayTraffic &Array : make_second_range(Arrays)) {
    Integer Written =
        Array.Space == Storage::Global
            ? lesser(AtL1[Array.Name].Write + BulkBytes[Array.Name].Write,
                     Array.L2Bytes)
            : Array.L2Bytes / 2;
    // Neighbouring blocks use different parts of L2, and each part fetches what
    // they share.
    if (On.LastLevelBytes > 0)
      Load.LastLevelBytes += std::min(Array.L2Bytes.toDouble(),
                                      On.L2Parts * Array.DramBytes.toDouble());
    Load.L2WriteBytes += Written.toDouble();
    Load.L2ReadBytes += Array.L2Bytes.toDouble() - Written.toDouble();
    if (Array.InSectors.total() != 0)
      Load.DramWriteBytes +=
          Array.DramBytes.toDouble() *
          ratio(Array.InSectors.Write, Array.InSectors.total());
  }
  Load.LastLevelBytes = std::max(
      Load.LastLevelBytes, lesser(Work.PastL2Bytes, Result.L2Bytes).toDouble());
  Load.DramReadBytes =
      std::max(0.0, Work.DramBytes.toDouble() - Load.DramWriteBytes);

  SmallPtrSet<const Access *, 32> Seen;
  for (const SymbolicAccess &T : Of.Accesses)
    if (Times[T.DomainIndex].Count != 0 && Seen.insert(T.Op).second &&
        Of.isInMemory(T)) {
      Timing &Into = Timings[T.Op->At];
      Into.Instructions += 1;
      if (!T.Op->IsWrite && !isAsynchronous(T.Op->How))
        Into.Latency += latencyOf(T, AtL1);
    }
}

void Inspector::addPaths() {
  Workload &Load = Result.Load;
  DenseMap<const BasicBlock *, double> Typical, Longest;
  bool IsUneven = false;
  for (auto [Block, DomainIndex] : Of.Blocks) {
    if (Times[DomainIndex].Count == 0)
      continue;
    const DomainWarps &Runs = warpsIn(DomainIndex);
    double Often =
        Runs.Count.toDouble() * divergenceOf(DomainIndex) * scaleOf(*Block);
    if (Block == Kernel.pressure().InLoop)
      Load.CrowdedRuns += Often;
    if (const sampler::RegionStatistics *Seen = Sampled.regionOf(DomainIndex)) {
      Typical[Block] += Often / Load.warps() * Seen->Slowest;
      Longest[Block] += Often / Load.warps() * Seen->Longest;
      IsUneven = true;
      continue;
    }
    Often /= Load.Blocks * Runs.WarpsOfBlock;
    Typical[Block] += Often;
    Longest[Block] += Often / Runs.ShareOfBlocks;
    IsUneven |= Runs.ShareOfBlocks < 1;
  }
  if (!Kernel.pressure().InLoop)
    Load.CrowdedRuns = Load.warps();
  WaitPath Latencies = latenciesOf(On);
  CriticalPath Usual = criticalPathOf(Kernel, {Timings, Typical, Latencies});
  Load.Typical = Usual.Waits;
  Load.CodeSize = Usual.CodeSize;
  Load.Longest =
      IsUneven ? criticalPathOf(Kernel, {Timings, Longest, Latencies}).Waits
               : Usual.Waits;
  addPipeline();
}

void Inspector::finishLoad() {
  Workload &Load = Result.Load;
  Load.Blocks = Call.blocks().toDouble();
  Load.BlockThreads = ratio(Call.threads(), Call.blocks());
  Load.WarpSize = static_cast<double>(Sizes.WarpSize);
  Load.Uses = resourcesOf(Kernel, Multiprocessor(On));
  Load.Uses.SharedBytes += Call.SharedBytes;
  Load.LocalArrayBytes = static_cast<double>(Kernel.spilledBytes());
  for (Precision P : AllPrecisions)
    if (double Peak = peakFor(Work, P, On); isTensor(P) && Peak > 0)
      Load.TensorSeconds += Work.MachineFlops[P].toDouble() / Peak;
  addTraffic();
  addAtomics();
  addConstantLoads();
  addPaths();
  for (const auto &[Where, Instructions] : Divisions)
    Result.Divisions.push_back({Where, Instructions});
}

} // namespace roofline
