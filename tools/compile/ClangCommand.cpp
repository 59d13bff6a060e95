#include "tools/compile/ClangCommand.h"

#include "model/settings/Settings.h"
#include "tools/compile/BuildFlags.h"
#include "tools/compile/GpuCode.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

/// The build's code for the chosen GPU, or else that GPU's own with all its
/// features.
static Expected<GpuCode> codeFor(const Toolchain &Tools,
                                 const Compilation &Job) {
  std::vector<Note> ReportedByEngine;
  ProjectSettings Project =
      settingsFor(Job.File, Job.ConfigPath, ReportedByEngine);
  Expected<Gpu> Chosen = chooseGpu(Project, Job.GpuName, Job.GpuFiles, "");
  if (!Chosen)
    return Chosen.takeError();
  int Capability = Chosen->capability();
  bool IsNamed =
      Capability != 0 && !(Job.GpuName.empty() && Project.GpuName.empty());
  if (std::optional<GpuCode> Built =
          chooseCode(codesOf(Job.CompilerFlags),
                     IsNamed ? std::optional(Capability) : std::nullopt))
    return *Built;
  std::string Arch = Capability == 0 ? "sm_90" : Chosen->Arch;
  if (is_contained(Job.CompilerFlags, NvccDefaultCode))
    return GpuCode{Arch, Tools.nvccVersion().Major >= 13 ? "sm_75" : "sm_52"};
  if (Capability >= 90)
    Arch += "a";
  return GpuCode{Arch, Arch};
}

/// What nvcc defines for \p Code, in the place of what clang does.
static std::vector<std::string> nvccMacros(const Toolchain &Tools,
                                           const Compilation &Job,
                                           const GpuCode &Code) {
  std::vector<std::string> Words;
  auto Define = [&](const Twine &Name, const Twine &Value) {
    append_values(Words, ("-U" + Name).str(),
                  ("-D" + Name + "=" + Value).str());
  };
  int Arch = capabilityOf(Code.Virtual) * 10;
  std::set<int> All{Arch};
  for (const GpuCode &Other : codesOf(Job.CompilerFlags))
    All.insert(capabilityOf(Other.Virtual) * 10);
  Define("__CUDA_ARCH_LIST__", join(map_range(All, itostr), ","));
  if (Code.Virtual.ends_with("a"))
    Define("__CUDA_ARCH_SPECIFIC__", Twine(Arch));
  if (Code.Virtual.ends_with("a") || Code.Virtual.ends_with("f"))
    Define("__CUDA_ARCH_FAMILY_SPECIFIC__", Twine(Arch));
  if (is_contained(Job.CompilerFlags, "-fgpu-rdc"))
    Define("__CUDACC_RDC__", "1");
  NvccVersion Version = Tools.nvccVersion();
  for (StringRef Part : {"__CUDACC_VER_", "__CUDA_API_VER_"}) {
    Define(Part + "MAJOR__", Twine(Version.Major));
    Define(Part + "MINOR__", Twine(Version.Minor));
  }
  Define("__CUDACC_VER_BUILD__", Twine(Version.Build));
  return Words;
}

/// Makes clang read the source as nvcc does.
static std::vector<std::string> nvccDialect(const Toolchain &Tools,
                                            const Compilation &Job,
                                            const GpuCode &Code) {
  // Later versions of clang's ABI mangle some templates as nvcc does not.
  std::vector<std::string> Words{"-fplugin-arg-roofline_nvcc-dialect",
                                 "-fclang-abi-compat=17"};
  append_range(Words, nvccMacros(Tools, Job, Code));
  std::string Headers = Tools.ShareDirectory + "/include/nvcc/";
  if (!Tools.CudaRoot.empty())
    append_values(Words, "-include", Headers + "intrinsics.h");
  append_values(Words, "-include", Headers + "dialect.h", "-include",
                Tools.ShareDirectory + "/nvcc_macros.h");
  return Words;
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

bool isHip(const Compilation &Job) {
  return Job.File.ends_with(".hip") ||
         is_contained(Job.CompilerFlags, BuiltAsHip);
}

bool namesRocm(const Compilation &Job) {
  return any_of(Job.CompilerFlags,
                [](StringRef Flag) { return Flag.starts_with("--rocm-path"); });
}

/// That of the chosen GPU, or else the build's last.
static Expected<std::string> cdnaArchFor(const Compilation &Job) {
  std::vector<Note> ReportedByEngine;
  Expected<Gpu> Chosen =
      chooseGpu(settingsFor(Job.File, Job.ConfigPath, ReportedByEngine),
                Job.GpuName, Job.GpuFiles, "");
  if (!Chosen)
    return Chosen.takeError();
  if (Chosen->isCdna())
    return Chosen->Arch;
  std::vector<GpuCode> Codes = codesOf(Job.CompilerFlags);
  for (const GpuCode &Code : reverse(Codes))
    if (Gpu{.Arch = Code.Real}.isCdna())
      return Code.Real;
  if (!Codes.empty())
    return inputError("it is built for " + Codes[0].Real +
                          ", and HIP is counted only for AMD's CDNA GPUs; name "
                          "one with --gpu",
                      {Job.File});
  return "gfx942";
}

Error ClangCommand::prepareHip(const Toolchain &Tools, const Compilation &Job) {
  if (Error Wrong = cdnaArchFor(Job).moveInto(RealArch))
    return Wrong;
  Own = {Tools.Clang, "-xhip", "--cuda-device-only", "-Wno-everything",
         "--offload-arch=" + RealArch, "-nogpulib", "-fplugin=" + Tools.Plugin,
         // ROCm 5's headers need these, which LLVM has dropped.
         "-D__AMDGCN_WAVEFRONT_SIZE=64",
         "-D__llvm_amdgcn_rcp_f16=__builtin_amdgcn_rcph",
         "-D__llvm_amdgcn_rcp_2f16(x)=(1/(x))",
         "-idirafter" + Tools.ShareDirectory + "/late"};
  if (!namesRocm(Job))
    append_range(Own, Toolchain::hipFlags());
  return Error::success();
}

Error ClangCommand::prepareCuda(const Toolchain &Tools,
                                const Compilation &Job) {
  Expected<GpuCode> Code = codeFor(Tools, Job);
  if (!Code)
    return Code.takeError();
  // Clang has no name for a family, whose features only inline PTX can use.
  Own = {Tools.Clang,
         "-xcuda",
         "--cuda-device-only",
         "--no-cuda-version-check",
         "-Wno-everything",
         "--cuda-gpu-arch=" + StringRef(Code->Virtual).rtrim('f').str()};
  append_range(Own, Tools.flags());
  Own.push_back("-idirafter" + Tools.ShareDirectory + "/late");
  if (!Tools.CudaRoot.empty())
    Own.push_back("-isystem" + Tools.ShareDirectory + "/early");
  if (!is_contained(Job.CompilerFlags, BuiltByClang))
    append_range(Own, nvccDialect(Tools, Job, *Code));
  RealArch = Code->Real;
  return Error::success();
}

Error ClangCommand::prepare(const Toolchain &Tools, const Compilation &Job) {
  if (Error Wrong =
          isHip(Job) ? prepareHip(Tools, Job) : prepareCuda(Tools, Job))
    return Wrong;

  for (const std::string &Flag : Job.CompilerFlags)
    if (!namesArchitecture(Flag) && Flag != BuiltByClang &&
        !Flag.starts_with("--cuda-path=") && !deferMacro(Flag, Macros))
      Users.push_back(Flag);
  // The headers that stand in for nvcc need C++11.
  std::ranges::replace_if(
      Users,
      [](StringRef Flag) {
        return Flag.starts_with("-std=") &&
               (Flag.ends_with("++03") || Flag.ends_with("++98"));
      },
      "-std=c++11");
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

std::vector<std::string> ClangCommand::wordsForPlugin(StringRef Action) const {
  return words(
      {"-fsyntax-only", "-Xclang", "-plugin", "-Xclang", Action.str()});
}

std::string ClangCommand::identity() const {
  return shellCommand(Own) + Macros + shellCommand(Users);
}

} // namespace roofline
