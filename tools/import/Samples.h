#ifndef ROOFLINE_TOOLS_IMPORT_SAMPLES_H
#define ROOFLINE_TOOLS_IMPORT_SAMPLES_H

// tools/import reads the files of other profilers: the CSV of ncu, nvprof, nsys
// and rocprof, and PyTorch's traces. Each row becomes a Sample of raw readings.
// Those of all files are merged by kernel, and Metrics.def makes them Counters.
//
//   Samples Read;
//   Error Wrong = readProfile(NcuCsv, Read);
//   for (const ProfiledGpu &On : mergeSamples(Read))
//     deriveCounters(On.Kernels[0].Launches[0].Values,
//     On.Capability).DramBytes;

#include "model/report/Report.h"
#include "tools/import/Metrics.h"

#include <deque>

namespace roofline {

/// Zeros where the file does not say.
struct Shape {
  Dim3 Grid{}, Block{};
  auto operator<=>(const Shape &Other) const = default;
};

/// One launch, or the mean of several.
struct Sample {
  const Shape *Size = nullptr;
  int64_t Calls = 1;
  /// The profiler's number for it, or -1.
  int64_t Id = -1;
  Readings Values;
  unsigned Line = 0;
};

/// The rows under one header, for one device.
struct SampleTable {
  std::string Path, Device;
  /// Such as 80 for sm_80; 0 if the file does not say.
  int Capability = 0;
  /// Whether its rows are means, rather than single launches.
  bool IsSummary = false;
  /// What it lists: one run can be shown in tables of each scope.
  enum Scope : uint8_t { OnlyKernels, GpuWork, GpuWorkAndApi };
  Scope Lists = OnlyKernels;
  /// By the profiler's name for each.
  std::map<std::string, std::vector<Sample>, std::less<>> Kernels;
};

/// The most different kernels in one table.
inline constexpr size_t MostKernels = 50000;

/// What has been read from profilers' files.
struct Samples {
  const std::string *intern(llvm::StringRef Counter) {
    auto Known = CounterNames.find(Counter);
    return &*(Known != CounterNames.end()
                  ? Known
                  : CounterNames.emplace(Counter).first);
  }
  const Shape *intern(const Shape &Size) { return &*Shapes.insert(Size).first; }

  std::deque<SampleTable> Tables;
  std::vector<Note> Warnings;

private:
  std::set<std::string, std::less<>> CounterNames;
  std::set<Shape> Shapes;
};

} // namespace roofline

#endif
