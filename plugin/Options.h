#ifndef ROOFLINE_PLUGIN_OPTIONS_H
#define ROOFLINE_PLUGIN_OPTIONS_H

#include "model/report/Report.h"
#include "passes/ir/NvccSemantics.h"

namespace roofline {

/// The -fplugin-arg-roofline-* arguments.
struct Options {
  static Options parse(llvm::ArrayRef<std::string> Arguments);

  std::string GpuName, ConfigPath, JsonPath, KernelName;
  std::vector<std::string> GpuFiles;
  /// Rules that are switched on (true) or off.
  std::map<std::string, bool> Rules;
  LaunchShape Shape;
  bool Remarks = false, Werror = false, LibraryKernels = false;
  /// Spends more steps on formulas.
  bool Explains = false;
  /// For the roofline command: JSON only, and counts that survive any reader.
  bool Driven = false;
  /// With it, the GPU that the code is built for. The source may be read for an
  /// older one.
  std::string RealArch;
  /// Whether the user's compiler is nvcc, and what flags it gets.
  bool AsNvcc = false;
  NvccFlags Nvcc;
  /// For `roofline run`: each kernel's parameters, and no counts.
  bool ListsParameters = false;
  /// For `roofline report`: a report whose launches are the ones to count.
  std::string LaunchesPath;
  /// For `roofline check`: every file that was read, and no formulas.
  bool ForGate = false;
  /// A report whose kernels have launches to count again, each beside its pin.
  std::string PinsPath;
  /// For `roofline clangd`: the input comes from an editor.
  bool ForEditor = false;
  bool WantsFormulas = false;
  std::vector<Note> Problems;

  /// Whether nothing but warnings will be shown.
  bool onlyWarns() const { return !Remarks && JsonPath.empty(); }
};

} // namespace roofline

#endif
