#include "tools/clangd/Builds.h"

#include "model/settings/SettingsFiles.h"
#include "support/Paths.h"
#include "tools/clangd/Includers.h"
#include "tools/compile/BuildFlags.h"
#include "tools/compile/ClangCommand.h"
#include "tools/compile/GpuCode.h"
#include "tools/compile/Sources.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

static std::vector<std::string> foldersAbove(StringRef Path) {
  std::vector<std::string> Folders;
  for (StringRef At = sys::path::parent_path(Path); !At.empty();
       At = sys::path::parent_path(At))
    Folders.emplace_back(At.rtrim('/'));
  return Folders;
}

/// These flags are clangd's, and say nothing of the compiler that builds.
static std::vector<std::string>
translateEditorFlags(ArrayRef<std::string> Words, StringRef Directory) {
  std::vector<std::string> Flags = translateCommand(Words, Directory).ForClang;
  erase(Flags, BuiltByClang);
  return Flags;
}

static std::vector<std::string> readFlagsFile(StringRef Path) {
  std::vector<std::string> Words;
  std::shared_ptr<const Document> File = documentAt(Path, {});
  for (StringRef Line : File->Lines)
    if (!Line.trim().empty())
      Words.emplace_back(Line.trim());
  return translateEditorFlags(Words, sys::path::parent_path(Path));
}

const Builds::Build &Builds::buildOf(StringRef Path,
                                     std::vector<std::string> &Tried) {
  for (const std::string &Folder : Options.DatabaseFolder.empty()
                                       ? foldersAbove(Path)
                                       : std::vector{Options.DatabaseFolder})
    for (StringRef Name :
         {"/compile_commands.json", "/build/compile_commands.json",
          "/compile_flags.txt"}) {
      const std::string &File = Tried.emplace_back(Folder + Name.str());
      std::string Digest = Files.saved(File);
      if (Digest.empty())
        continue;
      Build &Found = Known[File];
      auto WithResponseFiles = [&] {
        std::string All = Digest;
        for (const Compilation &Job : Found.Jobs)
          for (const std::string &Other : Job.ResponseFiles)
            All += Files.saved(Other);
        return All;
      };
      if (Found.Digest == WithResponseFiles())
        return Found;
      Found = {};
      if (Name.ends_with(".txt"))
        Found.Flags = readFlagsFile(File);
      else if (Error Wrong = readCudaEntries(File).moveInto(Found.Jobs))
        Found.Defect = llvm::toString(std::move(Wrong));
      for (const Compilation &Job : Found.Jobs)
        Found.RealPaths.push_back(realPath(Job.File));
      Found.Digest = WithResponseFiles();
      return Found;
    }
  Build &None = Known[""];
  None.Flags = translateEditorFlags(Options.FallbackFlags, "");
  return None;
}

/// A file that the database lacks borrows the flags of the nearest one.
Compilation Builds::Build::jobFor(const std::string &Path) const {
  if (Jobs.empty())
    return {Path, Flags};
  std::string Real = realPath(Path);
  auto Nearest = max_element(RealPaths, [&](StringRef A, StringRef B) {
    return nearness(A, Real) < nearness(B, Real);
  });
  Compilation Job = Jobs[Nearest - RealPaths.begin()];
  if (*Nearest != Real)
    Job.File = Path;
  return Job;
}

static bool mayHoldKernels(const Document &File) {
  if (File.Path.ends_with(".cuh") || File.Language.starts_with("cuda"))
    return true;
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".inl", ".inc"},
                      sys::path::extension(File.Path)) &&
         any_of(File.Lines, [](StringRef Line) {
           return Line.contains("__global__") || Line.contains("__device__");
         });
}

static std::set<std::string> sourcesNear(const Document &Header,
                                         const Documents &Open) {
  std::set<std::string> Paths;
  for (const auto &File : make_second_range(Open))
    if (isGpuSource(File->Path))
      Paths.insert(File->Path);
  std::error_code Failure;
  for (sys::fs::directory_iterator
           Entry(sys::path::parent_path(Header.Path), Failure),
       End;
       Entry != End && !Failure; Entry.increment(Failure))
    if (isGpuSource(Entry->path()))
      Paths.insert(Entry->path());
  return Paths;
}

std::vector<std::string> Builds::commandForClangd(const Document &File) {
  std::vector<std::string> Tried;
  const Build &Found = buildOf(File.Path, Tried);
  if ((Found.Jobs.empty() && !File.Path.ends_with(".hip")) ||
      (!is_contained(Found.RealPaths, File.RealPath) &&
       !isGpuSource(File.Path) && !mayHoldKernels(File)))
    return {};
  Compilation Job = Found.jobFor(File.Path);
  if (is_contained(Job.CompilerFlags, BuiltByClang) || !Job.Defect.empty())
    return {};
  // An older clangd knows neither the newest GPUs nor their toolkits.
  std::vector<std::string> Words{"clang++", "-xcuda", "--no-cuda-version-check",
                                 "-Wno-unknown-cuda-version"};
  if (isHip(Job)) {
    Words = {"clang++", "-xhip", "--offload-arch=gfx90a", "--cuda-device-only"};
    if (!namesRocm(Job))
      append_range(Words, Toolchain::hipFlags());
  }
  copy_if(Job.CompilerFlags, std::back_inserter(Words), [](StringRef Flag) {
    return !namesArchitecture(Flag) && !Flag.starts_with("-fplugin");
  });
  for (StringRef Flag : Job.CompilerFlags)
    if (Flag.consume_front("--cuda-path="))
      Words.push_back("-isystem" + Flag.str() + "/include/cccl");
  append_values(Words, "--", File.Path);
  return Words;
}

CompileRecipe Builds::recipeFor(const Document &File, const Documents &Open,
                                const std::set<std::string> &Unsuitable) {
  CompileRecipe Result;
  const Build &Found = buildOf(File.Path, Result.Configuration);
  Compilation Job = Found.jobFor(File.Path);
  if (!is_contained(Found.RealPaths, File.RealPath)) {
    if (!isGpuSource(File.Path) && !mayHoldKernels(File))
      return Result;
    std::vector<Compilation> Sources = Found.Jobs;
    for (const std::string &Path : sourcesNear(File, Open))
      if (!is_contained(Found.RealPaths, realPath(Path)))
        Sources.push_back(Found.jobFor(Path));
    erase_if(Sources, [&](const Compilation &Source) {
      return Unsuitable.contains(Source.File) || Source.File == File.Path;
    });
    Job = findIncluder(File, std::move(Sources), Open).value_or(Job);
  }
  // As `roofline check` does, so that the two agree.
  std::vector<Compilation> All{Job};
  append_range(All, Found.Jobs);
  Job.GpuName = usualGpuFor(All);

  append_range(Result.Configuration,
               settingsFilesOf(Job.File, Job.ConfigPath, Job.GpuFiles));
  append_range(Result.Configuration, Job.ResponseFiles);
  for (const std::string &Folder : foldersAbove(Job.File))
    append_values(Result.Configuration, Folder + "/.roofline.yaml",
                  Folder + "/" + SavedLaunchesFile);
  Result.Defect = Found.Defect.empty() ? Job.Defect : Found.Defect;
  Result.Job = std::move(Job);
  return Result;
}

} // namespace roofline
