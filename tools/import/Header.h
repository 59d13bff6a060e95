#ifndef ROOFLINE_TOOLS_IMPORT_HEADER_H
#define ROOFLINE_TOOLS_IMPORT_HEADER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace roofline {

enum class ColumnRole : uint8_t {
  Kernel,
  Id,
  Process,
  Device,
  DeviceName,
  Capability,
  Kind,
  // nsys's summaries of all work: what kind it is, and a name.
  Category,
  Operation,
  // rocprofv3's counters, which have a row each.
  Dispatch,
  CounterName,
  Calls,
  Grid,
  GridX,
  GridY,
  GridZ,
  Block,
  BlockX,
  BlockY,
  BlockZ,
  // rocprof gives the grid in threads.
  ThreadsX,
  ThreadsY,
  ThreadsZ,
  MetricName,
  MetricUnit,
  Value,
  Average,
  Total,
  Duration,
  Start,
  End,
  /// Looks like a number, but follows no locale.
  Text,
  Other
};

struct Column {
  std::string Title;
  ColumnRole Is = ColumnRole::Other;
  /// From its title, or from the row below.
  std::string Unit;
  /// Where a table has a column for each metric, and this one is of use.
  const std::string *Counter = nullptr;
};

/// The header of a table by any of the profilers.
class Header {
public:
  /// Nothing if \p Cells are no header of a table about kernels.
  static std::optional<Header> recognize(llvm::ArrayRef<std::string> Cells);

  /// Whether it is a profiler's title with a unit, as a program's output is
  /// not.
  static bool isTitle(llvm::StringRef Cell);

  bool has(ColumnRole Wanted) const { return placeOf(Wanted).has_value(); }
  std::optional<size_t> placeOf(ColumnRole Wanted) const {
    return Places[static_cast<size_t>(Wanted)];
  }
  /// Whether each row is one metric of a launch, rather than all of them.
  bool isLong() const { return has(ColumnRole::MetricName); }

  std::vector<Column> Columns;
  unsigned Line = 0;

private:
  std::array<std::optional<size_t>, static_cast<size_t>(ColumnRole::Other)>
      Places;
};

} // namespace roofline

#endif
