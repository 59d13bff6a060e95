#include "Requests.h"
#include "Occasions.h"
#include "RequestCost.h"

#include <bit>

using namespace llvm;

namespace roofline::reference {

void Requests::record(const LaneAccess &Access) {
  uint64_t Key = deriveOccasion(Access.Occasion, uint64_t(Access.Where));
  for (uint64_t Offset = 0; Offset < Access.Size;) {
    uint64_t Size =
        std::bit_floor(std::min(Access.Width, Access.Size - Offset));
    // The lanes of a copy may differ in length, and so in their last pieces.
    Key = deriveOccasion(Key, Size);
    join(Key, Access, Offset, Size);
    Offset += Size;
  }
}

void Requests::join(uint64_t Key, const LaneAccess &Access, uint64_t Offset,
                    uint8_t Size) {
  Request Empty{NoTouch, Size, Access.Where == Space::Shared, Access.IsWrite};
  uint32_t &Last = Open.try_emplace(Key, Empty).first->second.LastTouch;
  // Only a cycle that is no natural loop brings a lane back. Its nth visit then
  // goes with the other lanes' nth.
  if (Last != NoTouch && Touches[Last].Lane == Access.Lane)
    return join(deriveOccasion(Key, 0), Access, Offset, Size);
  Touches.push_back({Access.Address + Offset, Last, Access.Lane});
  Last = Touches.size() - 1;
}

void Requests::finishWarp() {
  for (const Request &Made : llvm::make_second_range(Open)) {
    LaneAddresses Lanes;
    for (uint32_t I = Made.LastTouch; I != NoTouch; I = Touches[I].Previous)
      Lanes[Touches[I].Lane] = Touches[I].Address;
    auto Side = Made.IsWrite ? &Traffic::Write : &Traffic::Read;
    if (Made.IsShared) {
      ++(Totals.SharedRequests.*Side);
      Totals.SharedWavefronts.*Side += countWavefronts(Lanes, Made.Size);
    } else {
      ++(Totals.GlobalRequests.*Side);
      Totals.GlobalSectors.*Side += countSectors(Lanes, Made.Size);
    }
  }
  Open.clear();
  Touches.clear();
}

} // namespace roofline::reference
