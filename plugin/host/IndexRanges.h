#ifndef ROOFLINE_PLUGIN_HOST_INDEXRANGES_H
#define ROOFLINE_PLUGIN_HOST_INDEXRANGES_H

#include "plugin/host/Frameworks.h"
#include "plugin/host/HostScope.h"

namespace roofline {

/// Reads the count, the iterators or the policy in a call of an EntryPoint.
IndexRange rangeOf(const clang::CallExpr &Call, size_t Rank, HostScope &Scope);

} // namespace roofline

#endif
