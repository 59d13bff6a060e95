#ifndef ROOFLINE_RUNTIME_MEASURE_WRITEYAML_H
#define ROOFLINE_RUNTIME_MEASURE_WRITEYAML_H

#include "runtime/measure/Rates.h"

#include <iosfwd>
#include <vector>

namespace roofline::measure {

/// Writes a GPU file, as docs/gpus.md describes it.
void writeYaml(std::ostream &Out, const DeviceFacts &On,
               const std::vector<Figure> &Figures);

} // namespace roofline::measure

#endif
