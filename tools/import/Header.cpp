#include "tools/import/Header.h"

#include "tools/import/Metrics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace roofline {
namespace {

struct Meaning {
  ColumnRole Is;
  StringRef Unit;
};

/// By title, in lower case and without spaces, underscores and unit.
const StringMap<Meaning> &meanings() {
  using enum ColumnRole;
  static const StringMap<Meaning> Table{
      // Nsight Compute
      {"kernelname", {Kernel}},
      {"functionname", {Kernel}},
      {"id", {Id}},
      {"processid", {Process}},
      {"device", {Device}},
      {"devicename", {DeviceName}},
      {"deviceattributedisplayname", {DeviceName}},
      {"cc", {Capability}},
      {"invocations", {Calls}},
      {"gridsize", {Grid}},
      {"blocksize", {Block}},
      {"metricname", {MetricName}},
      {"metricunit", {MetricUnit}},
      {"metricvalue", {Value}},
      {"average", {Average}},
      {"hostname", {Text}},
      {"processname", {Text}},
      {"kerneltime", {Text}},
      // nvprof
      {"kernel", {Kernel}},
      {"name", {Kernel}},
      {"type", {Kind}},
      {"calls", {Calls}},
      {"eventname", {MetricName}},
      {"avg", {Average}},
      {"duration", {Duration}},
      {"gridx", {GridX}},
      {"gridy", {GridY}},
      {"gridz", {GridZ}},
      {"blockx", {BlockX}},
      {"blocky", {BlockY}},
      {"blockz", {BlockZ}},
      // nsys
      {"instances", {Calls}},
      {"category", {Category}},
      {"operation", {Operation}},
      {"totaltime", {Total}},
      {"gridxyz", {Grid}},
      {"blockxyz", {Block}},
      {"grdx", {GridX}},
      {"grdy", {GridY}},
      {"grdz", {GridZ}},
      {"blkx", {BlockX}},
      {"blky", {BlockY}},
      {"blkz", {BlockZ}},
      // rocprof
      {"totaldurationns", {Total, "ns"}},
      {"averagens", {Average, "ns"}},
      {"durationns", {Duration, "ns"}},
      {"beginns", {Start}},
      {"endns", {End}},
      {"starttimestamp", {Start}},
      {"endtimestamp", {End}},
      {"dispatchid", {Dispatch}},
      {"countername", {CounterName}},
      {"grd", {ThreadsX}},
      {"wgr", {BlockX}},
      {"gridsizex", {ThreadsX}},
      {"gridsizey", {ThreadsY}},
      {"gridsizez", {ThreadsZ}},
      {"workgroupsizex", {BlockX}},
      {"workgroupsizey", {BlockY}},
      {"workgroupsizez", {BlockZ}}};
  return Table;
}

Column columnOf(StringRef Title) {
  Column Result;
  if (size_t Open = Title.find_last_of("([");
      Open != StringRef::npos &&
      (Title.ends_with(")") || Title.ends_with("]"))) {
    Result.Unit = Title.slice(Open + 1, Title.size() - 1).trim();
    Title = Title.take_front(Open).rtrim();
  }
  Result.Title = Title;
  std::string Key = Title.lower();
  erase_if(Key, [](char C) { return !isAlnum(C); });
  if (auto Known = meanings().find(Key); Known != meanings().end()) {
    Result.Is = Known->second.Is;
    if (Result.Unit.empty())
      Result.Unit = Known->second.Unit;
  }
  return Result;
}

} // namespace

bool Header::isTitle(StringRef Cell) {
  Column Found = columnOf(Cell);
  return Found.Is != ColumnRole::Other && !Found.Unit.empty();
}

std::optional<Header> Header::recognize(ArrayRef<std::string> Cells) {
  Header Found;
  bool HasCounter = false;
  for (auto [Index, Cell] : enumerate(Cells)) {
    const Column &Each = Found.Columns.emplace_back(columnOf(Cell));
    if (Each.Is == ColumnRole::Other)
      HasCounter = HasCounter || !counterNamed(Each.Title, "").empty();
    else if (!Found.has(Each.Is))
      Found.Places[static_cast<size_t>(Each.Is)] = Index;
  }
  using enum ColumnRole;
  if (Found.has(Kernel) || !Found.has(Calls)) {
    Found.Places[static_cast<size_t>(Category)].reset();
  } else if (Found.has(Category) && Found.has(Operation)) {
    Found.Places[static_cast<size_t>(Kernel)] = Found.placeOf(Operation);
    Found.Columns[*Found.placeOf(Kernel)].Is = Kernel;
  }
  if (!Found.has(Kernel))
    return std::nullopt;
  // Traces of API calls have a name and a duration too.
  bool NamesKernels = Found.has(GridX) ||
                      !StringRef(Found.Columns[*Found.placeOf(Kernel)].Title)
                           .equals_insensitive("name");
  bool IsSummary = Found.has(Calls) && (Found.has(Average) || Found.has(Total)),
       IsTrace = Found.has(Duration) || (Found.has(Start) && Found.has(End));
  if (Found.isLong() ? Found.has(Value) || Found.has(Average)
                     : IsSummary || (NamesKernels && (IsTrace || HasCounter)))
    return Found;
  return std::nullopt;
}

} // namespace roofline
