#include "tools/profile/Profile.h"

#include "model/settings/Settings.h"
#include "support/Output.h"
#include "tools/InstalledGpu.h"
#include "tools/import/Reader.h"
#include "tools/profile/MetricSets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <cmath>

using namespace llvm;

namespace roofline {

constexpr StringRef Alternative = "'roofline run -- PROGRAM' measures times "
                                  "with no profiler and no permissions";

/// That of --gpu, of the GPU here, or of the settings; 0 with none of them.
static Expected<int> capabilityFor(const ProfileOptions &Options) {
  double Version = 0;
  if (Options.GpuName.empty())
    if (auto Said = expectedToOptional(askDriver("compute_cap"));
        Said && !StringRef(*Said).getAsDouble(Version))
      return static_cast<int>(std::lround(10 * Version));
  std::vector<Note> Problems;
  ProjectSettings Project = settingsFor("./.", "", Problems);
  for_each(Problems, warn);
  if (Options.GpuName.empty() && Project.GpuName.empty())
    return 0;
  Expected<Gpu> On = chooseGpu(Project, Options.GpuName, Options.GpuFiles, "");
  if (!On)
    return On.takeError();
  if (On->Arch.starts_with("gfx"))
    return inputError("ncu profiles NVIDIA's GPUs only; for " + On->Name +
                      ", 'roofline report' reads the times of rocprof");
  return On->capability();
}

static std::vector<std::string> commandFor(const ProfileOptions &Options,
                                           int Capability,
                                           const std::string &Log) {
  std::vector<std::string> Words{
      "ncu", "--csv", "--page", "raw", "--print-units", "base",
      "--target-processes", "all",
      // ncu expands macros that start with a percent sign.
      "--log-file", join(split(Log, '%'), "%%"), "--metrics",
      join(Options.Mode == "flop" ? flopMetrics(Capability)
                                  : instructionMetrics(Capability),
           ",")};
  if (!Options.KernelPattern.empty())
    append_values(Words, "--kernel-name", "regex:" + Options.KernelPattern);
  if (Options.LaunchCount != 0)
    append_values(Words, "--launch-count", utostr(Options.LaunchCount));
  append_range(Words, Options.Program);
  return Words;
}

static Error checkLog(MemoryBuffer &Log) {
  StringRef Text = Log.getBuffer();
  if (Text.empty())
    return inputError("ncu wrote nothing; " + Alternative);
  if (Text.contains("ERR_NVGPUCTRPERM"))
    return inputError(
        "the driver keeps the GPU's counters from this user "
        "(ERR_NVGPUCTRPERM), and an administrator can allow them; " +
        Alternative);
  Samples Read;
  if (!errorToBool(readProfile(Log, Read))) {
    for (Note &Warning : Read.Warnings)
      warn({{}, Warning.Message});
    return Error::success();
  }
  StringRef Complaint =
      Text.split("==ERROR== ").second.split('\n').first.rtrim(". \r");
  return inputError(Complaint.empty() ? "ncu profiled no kernel"
                                      : "ncu failed: " + Complaint.str() +
                                            "; " + Alternative.str());
}

/// A profile can take hours, so one that does not fit is put elsewhere.
static Error save(const std::string &Path, StringRef Profile) {
  Error Wrong = writeFile(Path, Profile);
  if (!Wrong)
    return Wrong;
  SmallString<128> Spare;
  sys::fs::createUniquePath("roofline-%%%%%%.csv", Spare,
                            /*MakeAbsolute=*/true);
  if (errorToBool(writeFile(Spare, Profile)))
    return Wrong;
  return inputError(llvm::toString(std::move(Wrong)) + "; the profile is in '" +
                    Spare + "'");
}

static Error profile(const ProfileOptions &Options, int Capability) {
  ErrorOr<std::string> Ncu = sys::findProgramByName("ncu");
  if (!Ncu)
    return inputError("Nsight Compute's ncu is not on PATH; --dry-run prints "
                      "the command for a "
                      "machine that has it, and " +
                      Alternative);
  if (Error Wrong = checkWritable(Options.Output))
    return Wrong;
  // A failed run leaves the last profile alone.
  TemporaryFile Log;
  if (Error Wrong = Log.create("csv"))
    return Wrong;
  std::vector<std::string> Words = commandFor(Options, Capability, Log.path());
  Words[0] = *Ncu;
  if (Error Wrong = runSupervised(Words).takeError())
    return Wrong;
  std::string Profile = Log.contents();
  if (Error Wrong =
          checkLog(*MemoryBuffer::getMemBuffer(Profile, Options.Output)))
    return Wrong;
  if (Error Wrong = save(Options.Output, Profile))
    return Wrong;
  errs() << "Wrote " << Options.Output
         << "; next: " << shellCommand({"roofline", "report", Options.Output})
         << '\n';
  return Error::success();
}

ExitStatus runProfile(const ProfileOptions &Options) {
  if (Options.Program.empty())
    return fail(inputError(
        "give a program after --, as in 'roofline profile -- ./app'"));
  Expected<int> Capability = capabilityFor(Options);
  if (!Capability)
    return fail(Capability.takeError());
  if (*Capability == 0 && Options.Mode == "flop" && Options.IsDryRun)
    warn({{}, "with no --gpu, the work of tensor cores can only be estimated"});
  if (Options.IsDryRun)
    outs() << shellCommand(commandFor(Options, *Capability, Options.Output))
           << '\n';
  else if (Error Wrong = profile(Options, *Capability))
    return fail(std::move(Wrong));
  return Done;
}

} // namespace roofline
