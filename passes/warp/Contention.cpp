// Lanes that the hardware serves one after another: atomics on one address, and
// loads from different addresses of constant memory.

#include "passes/warp/Inspector.h"

#include "passes/Guesses.h"
#include "passes/count/Footprint.h"
#include "passes/warp/Transactions.h"
#include "passes/warp/WarpSample.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

/// The means over the warps that run an access.
struct Inspector::LaneSpread {
  double Lanes = 1, Addresses = 1, Sectors = 1;
  bool OnData = false;
};

Inspector::LaneSpread Inspector::spreadOf(const SymbolicAccess &T) {
  WarpSample Sample = sampleWarps(Of, Call.Block, T.Address, ForWarps);
  if (Sample.Warps.empty())
    return {};
  LaneSpread Mean{0, 0, 0};
  double Weight = 1 / static_cast<double>(Sample.Warps.size());
  for (const WarpAccess &Warp : Sample.Warps) {
    Mean.Lanes += Weight * static_cast<double>(Warp.Active.count());
    Mean.Addresses += Weight * static_cast<double>(distinctAddresses(Warp));
    Mean.Sectors +=
        Weight * static_cast<double>(sectorsOf(Sizes, Warp, 0, 1).Used);
    Mean.OnData |= Warp.OnData;
  }
  if (const sampler::AccessStatistics *Seen = sampledLanes(T, Mean.OnData))
    return {Seen->Lanes, Seen->Addresses, Seen->Used};
  return Mean;
}

/// nvcc adds up a warp's integers first, if it sees that they share an address.
/// AMD's compiler does so with floats too.
static bool isAggregated(const KernelModel &Kernel, const Access &Op,
                         const Gpu &On) {
  const auto *Update = dyn_cast<AtomicRMWInst>(Op.At);
  using enum AtomicRMWInst::BinOp;
  return Update &&
         (is_contained({Add, Sub, Min, Max, UMin, UMax, And, Or, Xor},
                       Update->getOperation()) ||
          (On.isCdna() && Update->isFloatingPointOperation())) &&
         !Kernel.slice().dependsOnThread(*Op.Pointer);
}

/// Whether it spins until it can swap one constant for another.
static bool takesLock(const KernelModel &Kernel, const Access &Op) {
  if (!Kernel.flow().loops().getLoopFor(Op.At->getParent()))
    return false;
  auto HasConstants = [](const Instruction &Swap) {
    return count_if(Swap.operand_values(), IsaPred<ConstantInt>) >= 2;
  };
  if (isa<AtomicCmpXchgInst>(Op.At))
    return HasConstants(*Op.At);
  // Inline assembly follows its markers, and their guard.
  const BasicBlock *Own = Op.At->getParent();
  for (const BasicBlock *Block : {Own, Own->getSingleSuccessor()})
    if (Block)
      for (const Instruction &I : *Block)
        if (const auto *Call = dyn_cast<CallBase>(&I);
            Call && Kernel.target().kindOf(*Call) == CallKind::CompareAndSwap)
          return HasConstants(I);
  return false;
}

void Inspector::addAtomics() {
  std::map<std::string, double> SerialByArray;
  for (const SymbolicAccess &T : Of.Accesses) {
    if (T.Op->How != Transfer::AtomicRead || T.Address.empty() ||
        (T.Space != Memory::Global && T.Space != Memory::Shared) ||
        Times[T.DomainIndex].Count == 0)
      continue;
    LaneSpread Mean = spreadOf(T);
    double Requests = warpsOf(T.DomainIndex).toDouble() * WorkScale;
    double Rivals =
        isAggregated(Kernel, *T.Op, On) ? 1 : Mean.Lanes / Mean.Addresses;
    // Most lanes of a loop round a compare-and-swap find that they need none.
    if (isa<AtomicCmpXchgInst>(T.Op->At))
      Rivals = std::min(Rivals, guess::IndependentLanes);
    Contention Found{Kernel.locateInUserCode(T.Op->At->getDebugLoc()),
                     nameOf(T), *storageOf(T), Requests, Rivals};
    Found.OnData = Mean.OnData;
    Found.IsSwap = isa<AtomicCmpXchgInst>(T.Op->At);
    if (T.Space == Memory::Shared) {
      Found.Turns = Requests * (Mean.OnData ? guess::SharedRivals : Rivals);
      // Shared memory adds floats in a loop of compare-and-swap, which other
      // warps at the same address make longer.
      if (T.Op->At->getType()->isFPOrFPVectorTy())
        Found.Turns *= guess::SwapLoopTurns *
                       (Kernel.slice().dependsOnThread(*T.Op->Pointer)
                            ? 1
                            : (1 + warpsIn(T.DomainIndex).WarpsOfBlock) / 2);
      Result.Load.SharedAtomicTurns += Found.Turns;
    } else {
      Found.Turns =
          Requests * Rivals * (Mean.OnData ? Mean.Addresses : Mean.Sectors);
      Result.Load.AtomicTurns += Found.Turns;
      if (!restsOn(T.Address.RestsOn, Assumption::Address))
        Found.SerialTurns = Found.Turns / sectorsInUse(T);
      if (Integer Locks =
              array(Storage::Global, Found.Array).Unique.Write / T.Bytes;
          Locks > 0 && Found.SerialTurns > 0 && takesLock(Kernel, *T.Op))
        Found.SerialTurns = Requests * Mean.Lanes / Locks.toDouble() *
                            guess::LockedRoundTrips *
                            Multiprocessor(On).L2Latency;
      SerialByArray[Found.Array] += Found.SerialTurns;
    }
    Result.Atomics.push_back(std::move(Found));
  }
  for (double Turns : make_second_range(SerialByArray))
    Result.Load.SerialAtomicTurns =
        std::max(Result.Load.SerialAtomicTurns, Turns);
}

/// The sectors that an atomic's updates go to at one time. Where only a loop
/// moves the address, all warps are near the same one.
double Inspector::sectorsInUse(const SymbolicAccess &T) {
  double All =
      std::max(1.0, ratio(array(Storage::Global, nameOf(T)).InSectors.Write,
                          Integer(Sizes.SectorBytes)));
  // One slice of L2 has all the sectors of a line.
  if (All * static_cast<double>(Sizes.SectorBytes) <=
      static_cast<double>(Sizes.LineBytes))
    return 1;
  bool IsInStep = all_of(T.Address.Pieces, [&](const Piece &P) {
    return all_of(P.Form.terms(), [&](const Term &Each) {
      return Of.Vars.is<var::Address, var::Counter>(Each.V);
    });
  });
  if (double Share = Sampled.hottestShare(T); Share > 0)
    All = std::clamp(1 / Share, 1.0, All);
  return IsInStep ? std::min(All, guess::DriftSectors) : All;
}

void Inspector::addConstantLoads() {
  for (const SymbolicAccess &T : Of.Accesses) {
    if (T.Space != Memory::Constant || T.Bytes == 0 ||
        Times[T.DomainIndex].Count == 0)
      continue;
    // At a fixed place, a constant is the operand of another instruction.
    double Requests = warpsOf(T.DomainIndex).toDouble() * WorkScale;
    if (!Kernel.unrolling().isConstant(*T.Op->Pointer))
      Result.Load.Other += Requests;
    if (T.Address.empty())
      continue;
    LaneSpread Mean = spreadOf(T);
    double Addresses = Mean.Addresses;
    if (const auto *Table =
            dyn_cast<GlobalVariable>(getUnderlyingObject(T.Op->Pointer, 0));
        Table && Mean.OnData) {
      // Lanes that pick elements at random.
      double Elements = std::max(
          1.0, static_cast<double>(Table->getDataLayout().getTypeAllocSize(
                   Table->getValueType())) /
                   T.Bytes.toDouble());
      Addresses = Elements * (1 - std::pow(1 - 1 / Elements, Addresses));
      Addresses = 1 + (Addresses - 1) * guess::DifferingData;
    }
    // AMD's GPUs read such a table as they do global memory.
    if (Addresses <= 1.001 || On.isCdna())
      continue;
    Contention Found{Kernel.locateInUserCode(T.Op->At->getDebugLoc()),
                     arrayName(Of.Vars, T.Address.Pieces[0].Form),
                     Storage::Global,
                     Requests,
                     Addresses,
                     Requests * (Addresses - 1)};
    Found.OnData = Mean.OnData;
    Result.Load.ConstantReplays += Found.Turns;
    Result.ConstantLoads.push_back(std::move(Found));
  }
}

} // namespace roofline
