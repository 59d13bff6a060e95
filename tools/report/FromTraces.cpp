#include "tools/report/FromTraces.h"

#include "model/settings/Settings.h"
#include "tools/report/Join.h"
#include "tools/trace/CountRecorded.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static GpuReport<MeasuredKernel>
reportOnTimes(const std::string &DriverName, TimedGpu Times,
              std::vector<RecordedSource> Sources,
              const InputOptions &Options) {
  std::vector<Note> Problems, ReportedByEngine;
  ProjectSettings Project = settingsFor(
      Sources.empty() ? "./." : Sources[0].Job.File, "", ReportedByEngine);
  std::string Name = Options.GpuName.empty() ? DriverName : Options.GpuName;
  std::optional<Gpu> On;
  if (Name.empty())
    Problems.push_back(
        {{}, "the trace does not name its GPU; give it with --gpu"});
  else if (Error Wrong =
               chooseGpu(Project, Name, Options.GpuFiles, "").moveInto(On))
    Problems.push_back({{},
                        llvm::toString(std::move(Wrong)) +
                            "; 'roofline measure' writes such a file"});
  for (RecordedSource &Source : Sources) {
    Source.Job.GpuName = Name;
    Source.Job.GpuFiles = Options.GpuFiles;
  }

  int64_t Sms = Times.Sms;
  GpuReport<MeasuredKernel> Result =
      joinWithCounts(std::move(Times), Sources, On ? &*On : nullptr, Options);
  Result.GpuName = On ? On->Name : Name;
  if (Options.GpuName.empty())
    Result.GpuChoice = "from the trace";
  if (On && Sms != 0 && On->Sms != 0 && On->Sms != static_cast<double>(Sms))
    Result.Warnings.push_back(
        {{},
         formatv("the GPU of the trace has {0} SMs, but {1} has {2}, so the "
                 "roofs may be another GPU's",
                 Sms, On->Name, static_cast<int64_t>(On->Sms))});
  append_range(Result.Problems, Problems);
  return Result;
}

Expected<MeasuredReport> reportOnTraces(ArrayRef<std::string> Traces,
                                        std::vector<Compilation> Jobs,
                                        const InputOptions &Options) {
  Expected<Timings> Times = readTraces(Traces);
  if (!Times)
    return Times.takeError();
  Expected<std::vector<RecordedSource>> Sources =
      sourcesOfTraces(Traces, std::move(Jobs));
  if (!Sources)
    return Sources.takeError();

  MeasuredReport Whole;
  for (auto &[DriverName, OnGpu] : Times->Gpus)
    Whole.add(reportOnTimes(DriverName, std::move(OnGpu), *Sources, Options));
  append_range(Whole.Warnings, Times->Warnings);
  return Whole;
}

} // namespace roofline
