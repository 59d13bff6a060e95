#include "model/Levels.h"

namespace roofline {

static double dominantFlops(const LaunchReport &Launch) {
  return Launch.Work.MachineFlops[Launch.Result.Dominant].toDouble();
}

std::vector<Level> levelsOf(const LaunchReport &Launch) {
  if (!Launch.Detail)
    return {};
  const Breakdown &Detail = *Launch.Detail;
  Integer Shared =
      Detail.SharedWavefronts.total() * Detail.Units.WavefrontBytes;
  std::vector<Level> Levels{{Limiter::Dram, Launch.Work.DramBytes},
                            {Limiter::L2, Detail.L2Bytes},
                            {Limiter::L1, Detail.L1Bytes},
                            {Limiter::Shared, Shared}};
  if (Launch.Result.Bound == Boundedness::Unknown)
    return Levels;
  for (Level &Each : Levels) {
    if (Each.Bytes != 0)
      Each.Intensity = dominantFlops(Launch) / Each.Bytes.toDouble();
    // The instruction roofline's L1 takes in shared memory, which is part of
    // it.
    Integer Moved = Each.Bytes + (Each.Name == Limiter::L1 ? Shared : 0);
    if (Moved != 0)
      Each.InstructionIntensity = Detail.Instructions.toDouble() *
                                  ProfilerUnits.SectorBytes / Moved.toDouble();
  }
  return Levels;
}

double attainableFlops(const LaunchReport &Launch) {
  return dominantFlops(Launch) / Launch.lowestRoof().Seconds;
}

} // namespace roofline
