#include "tools/compile/Toolchain.h"

#include "support/Input.h"
#include "support/LlvmVersions.h"
#include "support/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace roofline {

std::string installedPath(StringRef Relative) {
  std::string Self = sys::fs::getMainExecutable(nullptr, nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Self)) + "/" + Relative)
      .str();
}

static Expected<std::string> findClang() {
  std::string Versioned = "clang++-" + std::to_string(LLVM_VERSION_MAJOR);
  if (std::optional<std::string> Named =
          sys::Process::GetEnv("ROOFLINE_CLANG")) {
    if (auto Path = sys::findProgramByName(*Named);
        Path && sys::fs::can_execute(*Path))
      return *Path;
    return inputError("ROOFLINE_CLANG is '" + *Named +
                      "', which cannot be run");
  }
  if (std::string Own = installedPath("bin/" + Versioned);
      sys::fs::can_execute(Own))
    return Own;
  if (sys::fs::can_execute(ROOFLINE_LLVM_BINDIR "/clang++"))
    return ROOFLINE_LLVM_BINDIR "/clang++";
  if (auto Path = sys::findProgramByName(Versioned))
    return *Path;
  return inputError("cannot find " + Versioned +
                    "; install it or set ROOFLINE_CLANG");
}

std::string toolkitIn(const Twine &Prefix) {
  // Conda has the headers only in the folder of the target.
  for (StringRef Below : {"", "/targets/x86_64-linux", "/targets/sbsa-linux"})
    if (std::string Root = (Prefix + Below).str();
        sys::fs::exists(Root + "/include/cuda_runtime.h") &&
        sys::fs::is_directory(Root + "/bin"))
      return Root;
  return "";
}

static Expected<std::string> findToolkit(ArrayRef<std::string> CompilerFlags) {
  for (StringRef Flag : reverse(CompilerFlags))
    if (Flag.consume_front("--cuda-path=")) {
      if (std::string Found = toolkitIn(Flag); !Found.empty())
        return Found;
      return inputError("there is no CUDA toolkit in '" + Flag + "'");
    }
  // A variable that is set is the answer, so that no other toolkit slips in.
  for (const char *Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (std::string Root = sys::Process::GetEnv(Variable).value_or("");
        !Root.empty())
      return toolkitIn(Root);
  std::vector<std::string> Roots;
  if (auto Nvcc = sys::findProgramByName("nvcc"))
    if (SmallString<256> Real; !sys::fs::real_path(*Nvcc, Real))
      Roots.push_back(
          sys::path::parent_path(sys::path::parent_path(Real)).str());
  Roots.insert(Roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  for (const std::string &Root : Roots)
    if (std::string Found = toolkitIn(Root); !Found.empty())
      return Found;
  return "";
}

Expected<Toolchain> Toolchain::find(ArrayRef<std::string> CompilerFlags,
                                    bool BuiltinHeaders) {
  Toolchain Found{"", installedPath("lib/roofline.so"),
                  installedPath("share/roofline")};
  if (!sys::fs::exists(Found.Plugin))
    return inputError("the plugin is missing: expected it at '" + Found.Plugin +
                      "'");
  if (Error Wrong = findClang().moveInto(Found.Clang))
    return Wrong;
  if (BuiltinHeaders)
    return Found;
  if (Error Wrong = findToolkit(CompilerFlags).moveInto(Found.CudaRoot))
    return Wrong;
  if (Found.CudaRoot.empty())
    WithColor::note(errs(), "roofline")
        << "no CUDA toolkit was found, so a small built-in header stands in "
           "for "
           "it; set CUDA_PATH to use one\n";
  return Found;
}

static NvccVersion readNvccVersion(const std::string &Root) {
  NvccVersion Found{13, 0, 0};
  if (Root.empty())
    return Found;
  std::string Said =
      expectedToOptional(outputOf({Root + "/bin/nvcc", "--version"}))
          .value_or("");
  if (StringRef Text = StringRef(Said).split(", V").second;
      !Text.consumeInteger(10, Found.Major) && Text.consume_front(".") &&
      !Text.consumeInteger(10, Found.Minor) && Text.consume_front(".") &&
      !Text.consumeInteger(10, Found.Build))
    return Found;
  // A toolkit may be installed without its compiler.
  if (auto Header = MemoryBuffer::getFile(Root + "/include/cuda.h"))
    if (int Version = 0; !(*Header)
                              ->getBuffer()
                              .split("#define CUDA_VERSION ")
                              .second.take_while(isDigit)
                              .getAsInteger(10, Version))
      return {Version / 1000, Version % 1000 / 10, 0};
  return Found;
}

NvccVersion Toolchain::nvccVersion() const {
  std::call_once(Nvcc->IsRead,
                 [&] { Nvcc->Version = readNvccVersion(CudaRoot); });
  return Nvcc->Version;
}

/// The bundle has the headers of C and C++, for a machine with no compiler.
static void addBundledHeaders(std::vector<std::string> &Words) {
  if (std::string Root = installedPath("lib/sysroot");
      sys::fs::exists(Root) && !sys::fs::exists("/usr/include/c++"))
    append_values(Words, "--sysroot=" + Root, "-idirafter/usr/include");
}

std::vector<std::string> Toolchain::hipFlags() {
  std::vector<std::string> Words{"-nogpuinc", "-nogpulib",
                                 "-isystem" +
                                     installedPath("share/roofline/hip"),
                                 "-include", "hip/hip_runtime.h"};
  addBundledHeaders(Words);
  return Words;
}

std::vector<std::string> Toolchain::flags() const {
  std::vector<std::string> Words{"-fplugin=" + Plugin,
                                 "-Wno-unknown-cuda-version"};
  if (CudaRoot.empty())
    // Without a toolkit, clang picks a PTX version too old for recent GPUs.
    append_values(Words, "-nocudainc", "-nocudalib",
                  "--cuda-feature=+" ROOFLINE_NEWEST_PTX,
                  "-Wno-unused-command-line-argument",
                  "-isystem" + ShareDirectory + "/include", "-include",
                  "cuda_runtime.h");
  else
    append_values(Words, "--cuda-path=" + CudaRoot,
                  "-isystem" + CudaRoot + "/include/cccl");
  addBundledHeaders(Words);
  return Words;
}

} // namespace roofline
