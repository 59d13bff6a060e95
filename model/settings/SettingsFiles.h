#ifndef ROOFLINE_MODEL_SETTINGS_SETTINGSFILES_H
#define ROOFLINE_MODEL_SETTINGS_SETTINGSFILES_H

#include "model/settings/SavedLaunches.h"
#include "model/settings/Settings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace roofline {

/// The settings, saved launches and GPU files that \p Source goes by; some may
/// be empty.
inline std::vector<std::string>
settingsFilesOf(llvm::StringRef Source, const std::string &ConfigPath,
                llvm::ArrayRef<std::string> GpuFiles) {
  std::vector<Note> ReportedByEngine;
  ProjectSettings Project = settingsFor(Source, ConfigPath, ReportedByEngine);
  std::vector<std::string> Files = Project.GpuFiles;
  llvm::append_range(Files, GpuFiles);
  llvm::append_range(Files, Project.Files);
  Files.push_back(
      findSettings(llvm::sys::path::parent_path(Source), SavedLaunchesFile)
          .value_or(""));
  std::string Listed =
      llvm::sys::Process::GetEnv("ROOFLINE_GPU_FILES").value_or("");
  for (llvm::StringRef Path : llvm::split(Listed, ':'))
    Files.push_back(Path.str());
  return Files;
}

} // namespace roofline

#endif
