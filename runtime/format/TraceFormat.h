#ifndef ROOFLINE_RUNTIME_FORMAT_TRACEFORMAT_H
#define ROOFLINE_RUNTIME_FORMAT_TRACEFORMAT_H

// What the recorders and the command agree on; docs/traces.md describes it. The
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

/// A letter gives the type of each recorded argument. A recorder only looks for
/// this one: of a pointer, it keeps the allocation and the offset.
inline constexpr char PointerLetter = 'p';

/// In the table of parameters, the kernel that stands for those with no source.
inline constexpr const char *AnyKernelName = "?";

enum class MemoryKind : char {
  Device = 'd',
  Managed = 'm',
  Pinned = 'h',
  Variable = 'v'
};

enum class CopyKind : char { ToDevice = 'u', ToHost = 'd', OnDevice = 'o' };

/// How an upload compares with the copy of the same bytes before it.
enum class CopyChange : char {
  Other = '-',
  Same = '=',
  /// Arithmetic on zeros may leave no sign.
  SameZeros = '0'
};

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
