#ifndef ROOFLINE_MODEL_GATE_UPDATEDBASELINE_H
#define ROOFLINE_MODEL_GATE_UPDATEDBASELINE_H

#include "model/gate/GateReport.h"
#include "model/gate/Pairing.h"

namespace roofline {

/// \p Before, with what this run saw in place of what it replaces.
Baseline updatedBaseline(const StaticReport &Whole, const Baseline &Before,
                         SeenFiles Covers);

} // namespace roofline

#endif
