#ifndef ROOFLINE_TOOLS_PROFILE_METRICSETS_H
#define ROOFLINE_TOOLS_PROFILE_METRICSETS_H

#include <string>
#include <vector>

namespace roofline {

/// ncu's names for what each roofline needs. \p Capability is 90 for sm_90; one
/// that is not known gets the metrics that every GPU has.
std::vector<std::string> flopMetrics(int Capability);
std::vector<std::string> instructionMetrics(int Capability);

} // namespace roofline

#endif
