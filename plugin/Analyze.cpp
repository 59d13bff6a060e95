#include "plugin/Analyze.h"

#include "engine/Isolation.h"
#include "model/report/ReportJson.h"
#include "plugin/Election.h"
#include "plugin/ParentProcesses.h"
#include "plugin/Session.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace roofline {

/// Only a backstop: step budgets end the analysis long before.
constexpr unsigned SilenceSeconds = 50;
constexpr int MaxFaults = 4;

// The child sends the opening report, then two for each kernel: the kernel's
// name, so that a fault can be laid at it, and its results.
static void analyzeInChild(const Options &Flags, const DevicePass &Pass,
                           StringRef DriverCommand, size_t Done,
                           SendMessage Send) {
  auto SendReport = [&](const Report &R) {
    std::string Text;
    raw_string_ostream Out(Text);
    writeJson(R, Out, HugeCounts::AsStrings);
    Send(Text);
  };
  Session Settings(Flags, Pass.MainFile,
                   Flags.RealArch.empty() ? Pass.Arch : Flags.RealArch);
  if (!Flags.Driven && !isReportingPass(Pass.Arch, Pass.ArchList,
                                        Settings.chosenArch(), DriverCommand))
    return;
  DeviceCode Code = Settings.gpu() ? Pass.Generate() : DeviceCode();
  // With relocatable code, clang makes a file's own kernels unique in its way.
  if (Flags.AsNvcc)
    for (SourceKernel &Kernel : Code.Kernels)
      Kernel.Report.Symbol =
          StringRef(Kernel.Report.Symbol).split("__intern__").first.str();
  Report Opening = Settings.opening(Code.Kernels);
  append_range(Opening.Problems, Code.Problems);
  if (Flags.ForGate || Flags.ForEditor) {
    Opening.SourceFiles = Code.HostFiles;
    Opening.AbsentPaths = Code.HostAbsentPaths;
  }
  SendReport(Opening);

  llvm::erase_if(Code.Kernels, [&](const SourceKernel &Kernel) {
    return !Settings.selects(Kernel.Report);
  });
  if (Code.Kernels.size() <= Done)
    return;
  applyNvccFlags(*Code.Ir, Flags.Nvcc);
  Normalizer Cleaner(*Code.Ir, !Flags.Driven);
  for (SourceKernel &Kernel : drop_begin(Code.Kernels, Done)) {
    SendReport({.Kernels = {Kernel.Report}});
    // Lets tests show that a fault leaves the compile alone.
    if (sys::Process::GetEnv("ROOFLINE_CRASH_IN") == Kernel.Report.Name)
      abort();
    if (Kernel.Defect)
      SendReport({.Kernels = {Kernel.Report}, .Problems = {*Kernel.Defect}});
    else
      SendReport(Settings.analyze(std::move(Kernel), Cleaner, *Settings.gpu()));
  }
}

std::optional<Report> analyzeFile(const Options &Flags,
                                  const DevicePass &Pass) {
  std::string DriverCommand = parentCommand();
  std::optional<Report> Whole;
  for (int Faults = 0; Faults < MaxFaults; ++Faults) {
    size_t Done = Whole ? Whole->Kernels.size() : 0;
    IsolatedResult Run = runIsolated(
        [&](SendMessage Send) {
          analyzeInChild(Flags, Pass, DriverCommand, Done, Send);
        },
        SilenceSeconds);
    std::vector<Report> Parts;
    for (const std::string &Message : Run.Messages)
      if (Error Wrong = readJson(Message).moveInto(Parts.emplace_back()))
        Run.Failure = llvm::toString(std::move(Wrong));
    if (!Whole && Parts.empty() && Run.Failure.empty())
      return std::nullopt;
    if (!Whole)
      Whole = Parts.empty() ? Report() : Parts.front();
    for (size_t I = 2; I < Parts.size(); I += 2) {
      append_range(Whole->Kernels, Parts[I].Kernels);
      append_range(Whole->Problems, Parts[I].Problems);
    }
    if (Run.Failure.empty())
      return Whole;

    if (Parts.empty() || Parts.size() % 2 != 0 ||
        Parts.back().Kernels.empty()) {
      Whole->Problems.push_back(
          {{},
           "the analysis of '" + Pass.MainFile + "' failed: " + Run.Failure});
      return Whole;
    }
    const KernelReport &Failed =
        Whole->Kernels.emplace_back(Parts.back().Kernels[0]);
    Whole->Problems.push_back({Failed.Where, "the analysis of kernel '" +
                                                 Failed.shortName() +
                                                 "' failed: " + Run.Failure});
  }
  if (Whole)
    Whole->Problems.push_back({{},
                               "the remaining kernels of '" + Pass.MainFile +
                                   "' are skipped after these faults"});
  return Whole;
}

} // namespace roofline
