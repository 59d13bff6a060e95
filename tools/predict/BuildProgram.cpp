#include "tools/predict/BuildProgram.h"

#include "support/Paths.h"
#include "support/Process.h"
#include "tools/compile/BuildFlags.h"
#include "tools/compile/GpuCode.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<std::string> nvccFlagsFor(ArrayRef<std::string> Files,
                                      ArrayRef<std::string> Given,
                                      const Gpu &On, const Toolchain &Tools) {
  std::vector<std::string> Flags{"--extended-lambda",
                                 "--expt-relaxed-constexpr"};
  if (count_if(Files, [](StringRef File) { return File.ends_with(".cu"); }) > 1)
    Flags.emplace_back("-rdc=true");
  // No GPU runs it, so PTX is enough, and that saves the assembler's time.
  int Oldest = Tools.nvccVersion().Major >= 13 ? 75 : 52;
  if (none_of(translateFlags(Given).ForClang, namesArchitecture))
    Flags.push_back(formatv("-gencode=arch=compute_{0},code=compute_{0}",
                            std::max(On.capability(), Oldest)));
  append_range(Flags, Given);
  return Flags;
}

Error buildProgram(ArrayRef<std::string> Files, ArrayRef<std::string> Flags,
                   const std::string &Output, const Toolchain &Tools) {
  // nvcc finds its toolkit from its own place, and conda's is a link.
  SmallString<256> Nvcc;
  if (Tools.CudaRoot.empty() ||
      sys::fs::real_path(Tools.CudaRoot + "/bin/nvcc", Nvcc))
    return inputError("building the program needs nvcc, and none was found; "
                      "set CUDA_PATH to a toolkit");
  std::vector<std::string> Words{Nvcc.str().str(), "-O2", "-w",
                                 "-cudart=shared", "-o",  Output};
  for (const std::string &File : Files)
    Words.push_back(absolutePath(File));
  append_range(Words, Flags);
  // The linker keeps only those that the program calls.
  append_values(Words, "-Xlinker=--as-needed", "-ldl", "-lpthread", "-lrt");
  for (StringRef Library : {"cublas", "cublasLt", "cufft", "curand", "cusparse",
                            "cusolver", "cuda"})
    for (StringRef Folder : {"/lib64", "/lib", "/lib64/stubs", "/lib/stubs"})
      if (sys::fs::exists(Tools.CudaRoot + Folder + "/lib" + Library + ".so")) {
        append_values(Words, "-L" + Tools.CudaRoot + Folder.str(),
                      "-l" + Library.str());
        break;
      }
  Expected<int> Status = runInterruptibly(Words);
  if (!Status)
    return Status.takeError();
  return *Status == 0 ? Error::success()
                      : inputError("nvcc could not build the program; -I, -D, "
                                   "-l and -X give it flags");
}

} // namespace roofline
