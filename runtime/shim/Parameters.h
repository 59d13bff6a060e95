#ifndef ROOFLINE_RUNTIME_SHIM_PARAMETERS_H
#define ROOFLINE_RUNTIME_SHIM_PARAMETERS_H

#include "runtime/format/TraceFormat.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace roofline {

/// Where one scalar lies among a kernel's parameters.
struct ScalarPlace {
  bool IsPointer;
  size_t Bytes;
  /// Its parameter and its offset in that; and its offset in a packed buffer.
  size_t Index, Offset, Packed;
};

struct ParameterLayout {
  std::vector<ScalarPlace> Scalars;
  /// Their names and types, as the trace lists them.
  std::string Description = "-";
};

/// By portable name. Empty if there is no such file.
std::map<std::string, ParameterLayout>
readParameterTable(const std::string &Path);

/// The two ways in which the driver takes a launch's arguments.
struct LaunchArguments {
  void **Pointers, **Extra;
};

/// Eight bytes for each scalar. \p Carefully finds out, at the price of system
/// calls, whether the memory is there: the table may be of other sources than
/// the program.
std::optional<std::string> copyScalars(const ParameterLayout &Layout,
                                       LaunchArguments From, bool Carefully);

} // namespace roofline

#endif
