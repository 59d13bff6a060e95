#include "model/time/Occupancy.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace roofline {

// Each scheduler has a part of the register file, which warps get in units.
constexpr int64_t RegisterParts = 4;

static int64_t roundedUp(int64_t Value, int64_t Unit) {
  return divideCeilSigned(Value, Unit) * Unit;
}

Occupancy occupancyOf(const Resources &Uses, int64_t BlockThreads,
                      int64_t WarpSize, const Multiprocessor &Sm) {
  int64_t Warps = divideCeilSigned(BlockThreads, WarpSize);
  Occupancy Result{Uses};
  Result.MostWarpsPerSm = std::max<int64_t>(Sm.Threads / WarpSize, 1);
  Result.BlocksPerSm = Result.MostWarpsPerSm / Warps;
  auto Limit = [&](OccupancyLimit By, int64_t Blocks) {
    if (Blocks < Result.BlocksPerSm) {
      Result.BlocksPerSm = Blocks;
      Result.LimitedBy = By;
    }
  };
  Limit(OccupancyLimit::Blocks, Sm.Blocks);
  auto BlocksWith = [&](int64_t Registers) {
    return Sm.Registers / RegisterParts /
           roundedUp(std::max<int64_t>(Registers, 1) * WarpSize,
                     Sm.RegisterUnit) *
           RegisterParts / Warps;
  };
  if (Uses.Registers > 0)
    Limit(OccupancyLimit::Registers, BlocksWith(Uses.Registers));
  if (int64_t OfBlock =
          roundedUp(Uses.SharedBytes + Sm.ReservedSharedBytes, Sm.SharedUnit))
    Limit(OccupancyLimit::Shared, Sm.SharedBytes / OfBlock);
  Result.WarpsPerSm = Result.BlocksPerSm * Warps;
  constexpr int64_t FewRegisters = 3;
  Result.IsJustPastStep =
      Result.LimitedBy == OccupancyLimit::Registers &&
      BlocksWith(Uses.Registers - FewRegisters) > Result.BlocksPerSm;
  return Result;
}

int64_t registersFor(int64_t Warps, int64_t WarpSize,
                     const Multiprocessor &Sm) {
  return Sm.Registers / roundedUp(Warps, RegisterParts) / Sm.RegisterUnit *
         Sm.RegisterUnit / WarpSize;
}

} // namespace roofline
