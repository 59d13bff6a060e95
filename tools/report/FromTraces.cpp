#include "tools/report/FromTraces.h"

#include "model/settings/Settings.h"
#include "tools/report/Join.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

/// Those of the flags, or else those that `run` recorded. Either way, a file is
/// compared with what it was then.
static Expected<std::vector<RecordedSource>>
sourcesFor(ArrayRef<std::string> Traces, std::vector<Compilation> Named) {
  std::vector<RecordedSource> Recorded;
  std::set<StringRef> Folders;
  for (StringRef Trace : Traces) {
    StringRef Folder =
        sys::fs::is_directory(Trace) ? Trace : sys::path::parent_path(Trace);
    if (!Folders.insert(Folder).second)
      continue;
    Expected<std::vector<RecordedSource>> Listed =
        readManifest(Folder.empty() ? "." : Folder);
    if (!Listed)
      return Listed.takeError();
    append_range(Recorded, *Listed);
  }
  if (Named.empty())
    return Recorded;

  std::vector<RecordedSource> Sources;
  for (Compilation &Job : Named) {
    auto Then = find_if(Recorded, [&](const RecordedSource &Source) {
      return Source.Job.File == Job.File;
    });
    Sources.push_back(Then == Recorded.end() ? RecordedSource() : *Then);
    Sources.back().Job = std::move(Job);
  }
  return Sources;
}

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
      sourcesFor(Traces, std::move(Jobs));
  if (!Sources)
    return Sources.takeError();

  MeasuredReport Whole;
  for (auto &[DriverName, OnGpu] : Times->Gpus)
    Whole.add(reportOnTimes(DriverName, std::move(OnGpu), *Sources, Options));
  append_range(Whole.Warnings, Times->Warnings);
  return Whole;
}

} // namespace roofline
