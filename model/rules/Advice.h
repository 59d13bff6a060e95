#ifndef ROOFLINE_MODEL_RULES_ADVICE_H
#define ROOFLINE_MODEL_RULES_ADVICE_H

#include "model/report/Report.h"

namespace roofline {

/// What could lift the launch's lowest roof, the most promising first.
std::vector<Advice> advise(const LaunchReport &Launch, const Gpu &On);

} // namespace roofline

#endif
