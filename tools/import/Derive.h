#ifndef ROOFLINE_TOOLS_IMPORT_DERIVE_H
#define ROOFLINE_TOOLS_IMPORT_DERIVE_H

#include "model/measured/Counters.h"
#include "tools/import/Samples.h"

namespace roofline {

/// Gives a launch its time as the duration counter, and turns its rates into
/// totals. That must precede any mixing with another run's figures.
void normalizeReadings(Readings &Launch, Samples &Names);

/// Of normalised readings. \p Capability is 0 if it is not known.
Counters deriveCounters(const Readings &Launch, int Capability);

} // namespace roofline

#endif
