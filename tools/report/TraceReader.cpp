#include "tools/report/TraceReader.h"

#include "tools/trace/TraceParser.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace roofline {
namespace {

/// One kernel's calls on one device of one process.
struct Calls {
  /// By what decides the counts.
  StringMap<TimedLaunch> Launches;
  std::vector<double> Others;
};

/// So many distinct launches of a kernel are kept apart.
constexpr size_t MostLaunches = 4096;

/// Joins the files of all processes.
class TimesReader : public TraceListener {
public:
  void shape(uint32_t Number, const TraceShape &Shape) override {
    Calls &Of = All[{Shape.Kernel->Name, Shape.Device}];
    auto Entry = Of.Launches.find(Shape.Key);
    if (Entry == Of.Launches.end() && Of.Launches.size() < MostLaunches)
      Entry =
          Of.Launches.try_emplace(Shape.Key, TimedLaunch{Shape.launch()}).first;
    Times[Number] =
        Entry == Of.Launches.end() ? &Of.Others : &Entry->second.Nanoseconds;
  }

  void launch(uint32_t Number, const TraceShape &,
              double Nanoseconds) override {
    Times[Number]->push_back(Nanoseconds);
  }

  void endProcess(const TraceSummary &File) override {
    const std::string &Path = File.Path;
    for (const std::string &Remark : File.Remarks)
      Result.Warnings.push_back({{Path}, "CUPTI said: " + Remark});
    if (File.Unnamed != 0)
      Result.Warnings.push_back(
          {{Path},
           utostr(File.Unnamed) +
               " launches have no arguments, as CUPTI did "
               "not name their kernels when they were made"});
    if (!File.Fault.empty())
      Result.Warnings.push_back(
          {{Path}, "the trace is incomplete: " + File.Fault});
    else if (!File.IsWhole)
      Result.Warnings.push_back({{Path},
                                 "the process did not exit normally, so its "
                                 "last launches may be missing"});
    if (File.Dropped != 0)
      Result.Warnings.push_back({{Path},
                                 utostr(File.Dropped) +
                                     " records were dropped, as launches came "
                                     "faster than they were written"});
    if (File.Untimed != 0)
      Result.Warnings.push_back(
          {{Path},
           utostr(File.Untimed) + " launches have no time, and are left out"});
    auto Devices = File.Devices;
    for (auto &[Whose, Of] : std::exchange(All, {})) {
      const auto &[Name, Device] = Whose;
      const auto &[GpuName, Sms] = Devices[Device];
      for (auto &Entry : Of.Launches)
        if (!Entry.second.Nanoseconds.empty())
          add(kernel(GpuName, Sms, Name), Entry.first(),
              std::move(Entry.second));
      if (!Of.Others.empty())
        append_range(kernel(GpuName, Sms, Name).Others, Of.Others);
    }
  }

  Timings Result;

private:
  TimedKernel &kernel(const std::string &GpuName, int64_t Sms,
                      const std::string &Name) {
    Result.Gpus[GpuName].Sms = Sms;
    return Result.Gpus[GpuName].Kernels[Name];
  }

  void add(TimedKernel &To, StringRef Key, TimedLaunch Launch) {
    StringMap<size_t> &Known = Places[&To];
    if (auto Place = Known.find(Key); Place != Known.end()) {
      append_range(To.Launches[Place->second].Nanoseconds, Launch.Nanoseconds);
    } else if (Known.size() == MostLaunches) {
      append_range(To.Others, Launch.Nanoseconds);
    } else {
      Known[Key] = To.Launches.size();
      To.Launches.push_back(std::move(Launch));
    }
  }

  std::map<const TimedKernel *, StringMap<size_t>> Places;
  /// Of the process that is being read, by kernel and device.
  std::map<std::pair<std::string, uint32_t>, Calls> All;
  DenseMap<uint64_t, std::vector<double> *> Times;
};

} // namespace

Expected<Timings> readTraces(ArrayRef<std::string> Paths) {
  TimesReader Whole;
  if (Error Wrong = parseTraces(Paths, Whole))
    return Wrong;
  return std::move(Whole.Result);
}

} // namespace roofline
