#include "tools/ClangCommand.h"

#include "model/Settings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

bool namesArchitecture(StringRef Flag) {
  return Flag.starts_with("--cuda-gpu-arch=");
}

std::string chooseArchitecture(ArrayRef<std::string> Flags, int Capability) {
  auto Rank = [&](StringRef Arch) {
    int Number = Gpu{.Arch = Arch.str()}.capability();
    // The suffix "a" has the most features.
    return std::tuple(Number <= Capability,
                      Number <= Capability ? Number : -Number,
                      Arch.ends_with("a"), Arch.ends_with("f"));
  };
  StringRef Best;
  for (StringRef Flag : make_filter_range(Flags, namesArchitecture))
    if (StringRef Arch = Flag.split('=').second;
        Best.empty() || Rank(Arch) > Rank(Best))
      Best = Arch;
  return Best.str();
}

/// The build's code for the chosen GPU, or else that GPU's own with all its
/// features.
static Expected<std::string> architectureFor(const Compilation &Job) {
  std::vector<Note> ReportedByPlugin;
  ProjectSettings Project =
      settingsFor(Job.File, Job.ConfigPath, ReportedByPlugin);
  Expected<Gpu> Chosen = chooseGpu(Project, Job.GpuName, Job.GpuFiles, "");
  if (!Chosen)
    return Chosen.takeError();
  bool IsNamed = Chosen->capability() != 0 &&
                 !(Job.GpuName.empty() && Project.GpuName.empty());
  if (std::string Built = chooseArchitecture(
          Job.CompilerFlags, IsNamed ? Chosen->capability() : INT_MAX);
      !Built.empty())
    return Built;
  StringRef Arch = Chosen->Arch;
  if (Chosen->capability() == 0)
    return "sm_90";
  return Arch.str() +
         (is_contained({"sm_90", "sm_100", "sm_120"}, Arch) ? "a" : "");
}

/// Clang reads more of CUDA's headers before the source than nvcc does, and
/// they use names such as N. So macros come after those, unless they may be
/// meant for them.
static bool deferMacro(StringRef Flag, std::string &Into) {
  bool Defines = Flag.consume_front("-D");
  if ((!Defines && !Flag.consume_front("-U")) || Flag.empty() ||
      Flag.starts_with("_") || Flag.starts_with("CUDA") ||
      Flag.starts_with("NDEBUG") || Flag.contains('\n') || Flag.ends_with("\\"))
    return false;
  auto [Head, Value] = Flag.split('=');
  Into += ("#undef " + Head.split('(').first + "\n").str();
  if (Defines)
    Into +=
        ("#define " + Head + " " + (Flag.contains('=') ? Value : "1") + "\n")
            .str();
  return true;
}

Error ClangCommand::prepare(const Toolchain &Tools, const Compilation &Job) {
  Expected<std::string> Arch = architectureFor(Job);
  if (!Arch)
    return Arch.takeError();
  Own = {Tools.Clang,          "-xcuda",
         "--cuda-device-only", "--no-cuda-version-check",
         "-Wno-everything",    "--cuda-gpu-arch=" + *Arch};
  append_range(Own, Tools.flags());
  Own.push_back("-idirafter" + Tools.ShareDirectory + "/late");
  if (!Tools.CudaRoot.empty())
    append_values(Own, "-isystem" + Tools.ShareDirectory + "/early", "-include",
                  Tools.ShareDirectory + "/nvcc_compat.h");
  std::vector<std::string> Arguments{"driven", "gpu=" + Job.GpuName,
                                     "config=" + Job.ConfigPath};
  for (const std::string &Path : Job.GpuFiles)
    Arguments.push_back("gpu-file=" + Path);
  append_range(Arguments, Job.PluginArguments);
  for (StringRef Argument : Arguments)
    if (!Argument.contains('=') || !Argument.split('=').second.empty())
      Own.push_back("-fplugin-arg-roofline-" + Argument.str());

  for (const std::string &Flag : Job.CompilerFlags)
    if (!namesArchitecture(Flag) &&
        !(Tools.CudaRoot.empty() && Flag.starts_with("--cuda-path=")) &&
        !deferMacro(Flag, Macros))
      Users.push_back(Flag);
  Users.push_back((Job.File.starts_with("-") ? "./" : "") + Job.File);
  if (Macros.empty())
    return Error::success();
  return MacroFile.write("h", [&](raw_ostream &Out) {
    Out << "#line 1 \"<command line>\"\n" << Macros;
  });
}

std::vector<std::string>
ClangCommand::words(ArrayRef<std::string> Action) const {
  std::vector<std::string> Words = Own;
  append_range(Words, Action);
  if (!Macros.empty())
    append_values(Words, "-include", MacroFile.path());
  append_range(Words, Users);
  return Words;
}

std::string ClangCommand::identity() const {
  std::vector<std::string> Lasting = Own;
  // These name a temporary file, whose contents the cache takes instead.
  erase_if(Lasting, [](StringRef Word) {
    return Word.starts_with("-fplugin-arg-roofline-pins=");
  });
  return shellCommand(Lasting) + Macros + shellCommand(Users);
}

} // namespace roofline
