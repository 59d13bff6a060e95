#ifndef ROOFLINE_RUNTIME_FORMAT_TRACEFORMAT_H
#define ROOFLINE_RUNTIME_FORMAT_TRACEFORMAT_H

// What the shim and the command agree on; docs/traces.md describes it. The
// headers of this folder need the standard library only.

#include <string_view>

namespace roofline {

inline constexpr int TraceVersion = 1;
inline constexpr std::string_view TraceMagic = "roofline-trace",
                                  ParametersMagic = "roofline-parameters";

inline constexpr const char *TraceVariable = "ROOFLINE_TRACE",
                            *DefaultTraceFolder = "roofline.trace",
                            *TraceExtension = ".trace",
                            *ParametersFile = "parameters.txt";

/// A letter gives the type of each recorded argument. The shim only looks for
/// this one: of a pointer, it keeps whether it is null and nothing else.
inline constexpr char PointerLetter = 'p';

/// Where a shape's arguments come from.
enum class ArgumentSource : char {
  /// The call that launched it.
  Launch = 'l',
  /// For a node of a graph: the last call with the same grid and block.
  Earlier = 'e',
  None = '-'
};

} // namespace roofline

#endif
