#ifndef ROOFLINE_PLUGIN_DIAGNOSTICS_H
#define ROOFLINE_PLUGIN_DIAGNOSTICS_H

#include "plugin/Options.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace roofline {

/// Shows a report as the compiler's own warnings, notes and remarks.
void diagnose(const Report &R, const Options &Flags,
              clang::DiagnosticsEngine &To);

} // namespace roofline

#endif
