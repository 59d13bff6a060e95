#include "model/Minimum.h"

#include "model/Thresholds.h"

using namespace llvm;

namespace roofline {

/// Re-reads rest on a guess about the cache, so only the footprint counts. A
/// kernel is over before L2 has written back the last of its writes.
static double leastDramBytes(const CertainTraffic &Certain, const Gpu &On) {
  double Read = 0, Written = 0;
  for (const Traffic &Array : make_second_range(Certain)) {
    Read += Array.Read.toDouble();
    Written += Array.Write.toDouble();
  }
  double All = Read + Written;
  if (All == 0)
    return 0;
  // Reads and writes share L2 as they share the traffic.
  double Kept = std::min(Written, On.cacheBytes() * Written / All);
  // In a long stream, the writes cost DRAM more speed than L2 saves bytes.
  return std::min(All, (All - Kept) / threshold::SustainedDram);
}

/// Of the bytes that typically cross DRAM, only the certain ones must pass L2.
static Integer leastL2Bytes(const Breakdown &Detail,
                            const CertainTraffic &Certain) {
  std::map<StringRef, Integer> Joined;
  for (const AccessCost &Access : Detail.Accesses)
    Joined[Access.Array] += joinedBytes(Detail.Units, Access);
  Integer Sum = 0;
  for (const ArrayTraffic &Array : Detail.Arrays)
    if (auto Sure = Certain.find(Array.Name);
        Array.Space == Storage::Global && Sure != Certain.end())
      Sum += Sure->second.total() +
             greater(Array.L2Bytes - Array.DramBytes - Joined[Array.Name], 0);
  return Sum;
}

double minimumSeconds(const Launch &Call, const Counts &Work, Breakdown Detail,
                      const CertainTraffic &Certain, const Gpu &On) {
  Integer Spared = Detail.OverheadInstructions *
                   (threshold::OperationsPerInstruction - 1) /
                   threshold::OperationsPerInstruction;
  Detail.OverheadInstructions -= Spared;
  Detail.Instructions -= Spared;
  Detail.L2Bytes = leastL2Bytes(Detail, Certain);
  Demand Least(Call, Work, Detail);
  // L2 can answer two SMs' bulk reads of a line at once, and the copy engine's
  // writes are not known to take the turns of shared memory's reads.
  const Pipeline &Pipe = Detail.Load.Pipe;
  Least.L2Bytes -=
      std::min(Least.L2Bytes,
               std::max(0.0, Pipe.BulkReadBytes - Work.DramBytes.toDouble())) /
      2;
  Least.SharedBytes =
      std::max(0.0, Least.SharedBytes -
                        Detail.Load.Blocks * Pipe.Rounds * Pipe.StageBytes);
  Least.DramBytes = leastDramBytes(Certain, On);
  // CDNA's L1 is so small that its misses go by the order of the waves.
  if (On.isCdna())
    Least.L2Bytes = std::min(Least.L2Bytes, Least.DramBytes);
  for (auto *Flops : {&Least.MachineFlops, &Least.Unfused})
    (*Flops)[Fp32] /= On.PackedFp32Gain;
  return Least.minimumSeconds(On);
}

} // namespace roofline
