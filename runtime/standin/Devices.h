#ifndef ROOFLINE_RUNTIME_STANDIN_DEVICES_H
#define ROOFLINE_RUNTIME_STANDIN_DEVICES_H

#include "runtime/standin/StandIn.h"

namespace roofline::standin {

inline constexpr int64_t WarpSize = 32, MostBlockThreads = 1024;
/// What a block may have without asking for more.
inline constexpr int64_t UsualSharedBytes = 48 << 10;

/// 0 for a feature that is absent, or that this does not know.
int64_t attributeOf(const StandInSettings &Machine, cudaDeviceAttr Which);

bool isDevice(int Device);

} // namespace roofline::standin

#endif
