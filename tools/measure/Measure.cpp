#include "tools/measure/Measure.h"

#include "specs/GpuFile.h"
#include "support/Output.h"
#include "support/Process.h"
#include "tools/compile/Toolchain.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace roofline {

static Expected<std::string> findBenchmarks() {
  std::string Path = installedPath("lib/roofline-measure");
  if (sys::fs::can_execute(Path))
    return Path;
  return inputError("the benchmarks are missing: expected them at '" + Path +
                    "'; build roofline with CUDA 12.4 or later installed");
}

/// Reads the file as the registry does, but alone: ROOFLINE_GPU_FILES may name
/// the very file that is yet to be written.
static Expected<Gpu> loadAlone(MemoryBufferRef Text) {
  Expected<YamlNode> File = parseYaml(Text);
  if (!File)
    return File.takeError();
  Gpu Base;
  if (Error Wrong = gpuFileName(*File).moveInto(Base.Name))
    return Wrong;
  return applyGpuFile(*File, Base);
}

static void printUsage(StringRef Output, StringRef Name) {
  outs() << "Wrote " << Output << ". To use it:\n  roofline analyze k.cu";
  for (StringRef Word : {StringRef("--gpu-file"), Output, {"--gpu"}, Name}) {
    outs() << ' ';
    sys::printArg(outs(), Word, /*Quote=*/false);
  }
  outs() << '\n';
}

ExitStatus runMeasure(const MeasureOptions &Options) {
  if (Options.Device < 0)
    return fail(inputError("--device takes a GPU's number, from 0"));
  std::string Program;
  if (Error Wrong = findBenchmarks().moveInto(Program))
    return fail(std::move(Wrong));
  if (Options.Output.empty() || Options.Output == "-")
    return fail(inputError("cannot write '" + Options.Output +
                           "': -o takes the name of a file"));
  if (Error Wrong = checkWritable(Options.Output))
    return fail(std::move(Wrong));

  Expected<ProgramResult> Run = runCaptured(
      {Program, "--device", std::to_string(Options.Device)}, Capture::Output);
  if (!Run)
    return fail(Run.takeError());
  // The program has said why.
  if (Run->Status == BadInput)
    return BadInput;
  if (Run->Status != 0)
    return fail(inputError("'" + Program + "' failed: exit status " +
                           Twine(Run->Status)));
  Expected<Gpu> Measured = loadAlone({Run->Output, Options.Output});
  if (!Measured)
    return fail(inputError("the measurements are not a valid GPU file: " +
                           llvm::toString(Measured.takeError())));
  if (Error Wrong = writeFile(Options.Output, Run->Output))
    return fail(std::move(Wrong));
  printUsage(Options.Output, Measured->Name);
  return Done;
}

} // namespace roofline
