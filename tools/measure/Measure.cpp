#include "tools/measure/Measure.h"

#include "specs/GpuFile.h"
#include "tools/Toolchain.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace roofline {

static Expected<std::string> findBenchmarks() {
  std::string Path = installedPath("lib/roofline-measure");
  if (sys::fs::can_execute(Path))
    return Path;
  return inputError("the benchmarks are missing: expected them at '" + Path +
                    "'; build roofline with CUDA 12.4 or later installed");
}

static Error cannotWrite(StringRef Path, const Twine &Reason) {
  return inputError("cannot write '" + Path + "': " + Reason);
}

/// The file to replace. Renaming onto a link or a device would destroy it.
static Expected<std::string> destinationFor(StringRef Output) {
  if (Output.empty() || Output == "-" ||
      (sys::fs::exists(Output) && !sys::fs::is_regular_file(Output)))
    return cannotWrite(Output, "-o takes the name of a file");
  SmallString<256> Real;
  return (sys::fs::real_path(Output, Real) ? Output : Real.str()).str();
}

/// Reads the file as the registry does, but alone: ROOFLINE_GPU_FILES may name
/// the very file that is yet to be written.
static Expected<Gpu> loadAlone(StringRef Path) {
  Expected<YamlNode> File = readYaml(Path);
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
  std::string Program, Destination;
  if (Error Wrong = findBenchmarks().moveInto(Program))
    return fail(std::move(Wrong));
  if (Error Wrong = destinationFor(Options.Output).moveInto(Destination))
    return fail(std::move(Wrong));

  // Beside the destination, since a rename is atomic only within a file system.
  std::string Draft =
      Destination + "." + std::to_string(sys::Process::getProcessId()) + ".tmp";
  std::error_code Code;
  if (raw_fd_ostream Empty(Draft, Code, sys::fs::CD_CreateNew); Code)
    return fail(cannotWrite(Options.Output, Code.message()));
  FileRemover CleanUp(Draft);
  sys::RemoveFileOnSignal(Draft);

  std::string Crash;
  int Status = sys::ExecuteAndWait(
      Program, {Program, "--device", std::to_string(Options.Device)},
      std::nullopt, {std::nullopt, Draft, std::nullopt}, 0, 0, &Crash);
  // The program has said why.
  if (Status == BadInput)
    return BadInput;
  if (Status != 0)
    return fail(inputError(
        "'" + Program + "' failed: " +
        (Crash.empty() ? "exit status " + std::to_string(Status) : Crash)));
  Expected<Gpu> Measured = loadAlone(Draft);
  if (!Measured)
    return fail(inputError("the measurements are not a valid GPU file: " +
                           llvm::toString(Measured.takeError())));
  if (std::error_code Refused = sys::fs::rename(Draft, Destination))
    return fail(cannotWrite(Options.Output, Refused.message()));
  printUsage(Options.Output, Measured->Name);
  return Done;
}

} // namespace roofline
