#include "model/rules/advice/Culprits.h"

namespace roofline {

/// Wider requests save clocks in L1 and in shared memory, but no sectors in L2.
std::optional<std::string> adviseVectorize(const AdviceInput &In) {
  bool IsShared = In.Lowest.Name == Limiter::Shared;
  if (!hasNarrowRequests(In.Detail,
                         IsShared ? Storage::Shared : Storage::Global))
    return std::nullopt;
  return IsShared ? "move 16 bytes with each request to shared memory"
                  : "move more bytes with each request: use vector types, and "
                    "keep all lanes of a warp busy";
}

} // namespace roofline
