#ifndef ROOFLINE_MODEL_PROGRAM_COSTS_H
#define ROOFLINE_MODEL_PROGRAM_COSTS_H

#include "model/program/Program.h"
#include "specs/Gpu.h"

namespace roofline {

/// What the host spends on one call that starts work on the GPU.
double hostCallSeconds();

/// \p IsPageable says that the host's side is neither pinned nor managed.
double secondsToMove(Movement Kind, double Bytes, bool IsPageable,
                     const Gpu &On);

struct GemmRoof {
  Precision Unit;
  Boundedness Bound;
  double Seconds;
};

/// \p Best is the fastest unit that the call allows, which \p On may lack.
GemmRoof roofOfGemm(double Flops, double Bytes, Precision Best, const Gpu &On);

} // namespace roofline

#endif
