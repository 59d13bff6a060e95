#include "tools/Compile.h"

#include "model/ReportJson.h"
#include "model/Settings.h"
#include "tools/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace roofline {

/// The architecture to parse for: that of the chosen GPU, with all its
/// features.
static Expected<std::string> architectureFor(const Compilation &Job) {
  std::vector<Note> ReportedByPlugin;
  Expected<Gpu> Chosen =
      chooseGpu(settingsFor(Job.File, Job.ConfigPath, ReportedByPlugin),
                Job.GpuName, Job.GpuFiles, "");
  if (!Chosen)
    return Chosen.takeError();
  StringRef Arch = Chosen->Arch;
  if (!Arch.starts_with("sm_"))
    return "sm_90";
  return Arch.str() +
         (is_contained({"sm_90", "sm_100", "sm_120"}, Arch) ? "a" : "");
}

static std::vector<std::string> commandFor(const Toolchain &Tools,
                                           const Compilation &Job,
                                           StringRef Arch,
                                           StringRef ReportPath) {
  std::vector<std::string> Words{Tools.Clang,
                                 "-xcuda",
                                 "--cuda-device-only",
                                 "-fsyntax-only",
                                 "--no-cuda-version-check",
                                 "-Wno-everything"};
  append_range(Words, Tools.flags());
  if (!Tools.CudaRoot.empty())
    append_values(Words, "-include", Tools.ShareDirectory + "/nvcc_compat.h");
  std::vector<std::string> Arguments{"driven", "json=" + ReportPath.str(),
                                     "gpu=" + Job.GpuName,
                                     "config=" + Job.ConfigPath};
  for (const std::string &Path : Job.GpuFiles)
    Arguments.push_back("gpu-file=" + Path);
  append_range(Arguments, Job.PluginArguments);
  for (StringRef Argument : Arguments)
    if (!Argument.contains('=') || !Argument.split('=').second.empty())
      Words.push_back("-fplugin-arg-roofline-" + Argument.str());
  if (none_of(Job.CompilerFlags, [](StringRef Flag) {
        return Flag.starts_with("--cuda-gpu-arch") ||
               Flag.starts_with("--offload-arch");
      }))
    Words.push_back("--cuda-gpu-arch=" + Arch.str());
  append_range(Words, Job.CompilerFlags);
  Words.push_back((Job.File.starts_with("-") ? "./" : "") + Job.File);
  return Words;
}

static Expected<Report> compile(const Toolchain &Tools,
                                const Compilation &Job) {
  const std::string &File = Job.File;
  if (!sys::fs::is_regular_file(File))
    return inputError(
        "'" + File +
        (sys::fs::exists(File) ? "' is not a file" : "' does not exist"));
  Expected<std::string> Arch = architectureFor(Job);
  if (!Arch)
    return Arch.takeError();
  TemporaryFile Output;
  if (Error Wrong = Output.create("json"))
    return Wrong;

  std::vector<std::string> Words = commandFor(Tools, Job, *Arch, Output.path());
  if (Job.Verbose)
    errs() << join(Words, " ") + "\n";
  if (sys::ExecuteAndWait(
          Tools.Clang, SmallVector<StringRef>(Words.begin(), Words.end())) != 0)
    return inputError("clang could not compile '" + File +
                      "'; give it the flags that it needs after --");
  auto Text = MemoryBuffer::getFile(Output.path());
  if (!Text || (*Text)->getBufferSize() == 0)
    return inputError("'" + File + "' was not compiled as CUDA device code");
  return readJson((*Text)->getBuffer());
}

std::vector<Report> compileAll(const Toolchain &Tools,
                               ArrayRef<Compilation> Jobs) {
  std::vector<Report> Parts(Jobs.size());
  DefaultThreadPool Pool;
  for (size_t I = 0; I < Jobs.size(); ++I)
    Pool.async([&, I] {
      appendProblems(compile(Tools, Jobs[I]).moveInto(Parts[I]),
                     Parts[I].Problems);
    });
  Pool.wait();
  return Parts;
}

Expected<std::vector<Report>> countLaunches(const Report &Wanted,
                                            std::vector<Compilation> Jobs) {
  Expected<Toolchain> Tools = Toolchain::find(Jobs[0].CompilerFlags, false);
  if (!Tools)
    return Tools.takeError();
  TemporaryFile Launches;
  if (Error Wrong = Launches.write("json", [&](raw_ostream &Out) {
        writeJson(Wanted, Out, HugeCounts::AsStrings);
      }))
    return Wrong;
  for (Compilation &Job : Jobs)
    Job.PluginArguments.push_back("launches=" + Launches.path());
  return compileAll(*Tools, Jobs);
}

} // namespace roofline
