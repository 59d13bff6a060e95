#include "tools/check/Selection.h"

#include "support/Paths.h"
#include "tools/Exit.h"
#include "tools/check/ChangeSet.h"
#include "tools/check/FlagDigests.h"
#include "tools/compile/ClangCommand.h"
#include "tools/compile/CudaText.h"
#include "tools/compile/Progress.h"
#include "tools/compile/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <filesystem>

using namespace llvm;

namespace roofline {

static void addFolder(const std::string &Folder,
                      std::vector<Compilation> &Jobs) {
  namespace fs = std::filesystem;
  for (fs::recursive_directory_iterator
           Entry(Folder, fs::directory_options::skip_permission_denied),
       End;
       Entry != End; ++Entry) {
    std::string Name = Entry->path().filename();
    if (Name.starts_with(".") || Name == "CMakeFiles")
      Entry.disable_recursion_pending();
    else if (isGpuSource(Name) || Name.ends_with(".llir") ||
             isCudaByItsText(Entry->path().string()))
      Jobs.push_back({absolutePath(Entry->path().string())});
  }
}

Expected<std::vector<Compilation>> sourcesOf(const CheckOptions &Options) {
  std::vector<Compilation> Jobs;
  if (!Options.BuildFolder.empty()) {
    if (Error Wrong = readDatabase(Options.BuildFolder).moveInto(Jobs))
      return Wrong;
  } else {
    std::set<std::string> Seen;
    for (const std::string &Path : Options.Files)
      if (sys::fs::is_directory(Path))
        addFolder(Path, Jobs);
      else
        Jobs.push_back({absolutePath(Path)});
    erase_if(Jobs, [&](const Compilation &Job) {
      return !Seen.insert(Job.File).second;
    });
  }
  if (Jobs.empty())
    return inputError("there is no CUDA file to check; give the build's folder "
                      "with -p, or some files");
  sort(Jobs, [](const Compilation &A, const Compilation &B) {
    return std::tie(A.File, A.CompilerFlags) <
           std::tie(B.File, B.CompilerFlags);
  });
  for (Compilation &Job : Jobs) {
    addTypedFlags(Options.CompilerFlags, Job);
    Job.ConfigPath =
        Options.ConfigPath.empty() ? "" : absolutePath(Options.ConfigPath);
    Job.GpuFiles = Options.GpuFiles;
  }
  return Jobs;
}

/// The files after the colon of a rule for make.
static std::vector<std::string> prerequisitesOf(StringRef Rule) {
  std::vector<std::string> Paths(1);
  for (Rule = Rule.split(": ").second; !Rule.empty();
       Rule = Rule.drop_front()) {
    if (Rule.consume_front("\\\n") || isSpace(Rule[0])) {
      Paths.emplace_back();
      continue;
    }
    if (Rule.starts_with("\\ ") || Rule.starts_with("\\#") ||
        Rule.starts_with("$$"))
      Rule = Rule.drop_front();
    Paths.back() += Rule[0];
  }
  erase(Paths, "");
  return Paths;
}

/// Nothing if that cannot be told, as when a header is missing.
static std::optional<std::vector<std::string>>
filesReadBy(const Compilation &Job, ModelStore &Models) {
  if (std::optional<FilesRead> Known = Models.knownInputsOf(Job))
    return std::vector(Known->Found.begin(), Known->Found.end());
  ClangCommand Clang;
  if (errorToBool(Clang.prepare(Models.toolchain(), Job)))
    return std::nullopt;
  // The host's pass may take a launch's sizes from headers of its own.
  std::vector<std::string> Paths;
  for (const char *Pass : {"--cuda-device-only", "--cuda-host-only"}) {
    std::optional<std::string> Rule = expectedToOptional(
        outputOf(Clang.words({Pass, "-M", "-MT", "object"})));
    if (!Rule)
      return std::nullopt;
    append_range(Paths, prerequisitesOf(*Rule));
  }
  return Paths;
}

namespace {
/// Finds which files a job reads.
struct Scanner {
  /// Whether it reads one that \p Matches on any GPU, or that cannot be told.
  bool reads(Compilation Job,
             function_ref<bool(const std::string &)> Matches) const {
    return any_of(Gpus, [&](const std::string &GpuName) {
      Job.GpuName = GpuName;
      auto Read = filesReadBy(Job, Models.models());
      return !Read || any_of(*Read, Matches);
    });
  }

  /// Asks \p Keeps about each job, in parallel.
  std::vector<char> judge(ArrayRef<Compilation> Jobs,
                          function_ref<bool(const Compilation &)> Keeps) const {
    std::vector<char> Kept(Jobs.size());
    forEachJob(Jobs, Threads,
               [&](size_t Index) { Kept[Index] = Keeps(Jobs[Index]); });
    return Kept;
  }

  static std::vector<Compilation> onGpu(std::vector<Compilation> Jobs,
                                        const std::string &GpuName) {
    for (Compilation &Job : Jobs)
      Job.GpuName = GpuName;
    return Jobs;
  }

  /// Keeps the jobs that \p Keeps, and those that call into one.
  void keepJobs(std::vector<Compilation> &Jobs,
                function_ref<bool(const Compilation &)> Keeps) const {
    std::vector<Compilation> Judged = Jobs;
    std::vector<std::vector<size_t>> Reasons(Jobs.size());
    std::map<const Compilation *, size_t> Places;
    for (const std::string &GpuName : Gpus)
      for (auto [Own, Callees] :
           zip(Reasons, Models.dependenciesOf(onGpu(Jobs, GpuName))))
        for (const Dependency &Callee : Callees) {
          auto [Place, IsNew] = Places.try_emplace(Callee.Job, Judged.size());
          if (IsNew)
            Judged.push_back(*Callee.Job);
          Own.push_back(Place->second);
        }
    std::vector<char> Kept = judge(Judged, Keeps);
    erase_if(Jobs, [&, First = Jobs.data()](const Compilation &Job) {
      return !Kept[&Job - First] &&
             none_of(Reasons[&Job - First],
                     [&](size_t At) { return Kept[At]; });
    });
  }

  Build &Models;
  ArrayRef<std::string> Gpus;
  unsigned Threads;
};
} // namespace

/// Keeps the jobs that are among \p Paths, or that include one of them.
static void keepReaching(const std::set<std::string> &Paths,
                         const Scanner &Scan, std::vector<Compilation> &Jobs) {
  std::set<std::string> Others = Paths;
  for (const Compilation &Job : Jobs)
    Others.erase(realPath(Job.File));
  std::set<StringRef> Names;
  for (const std::string &Path : Paths)
    Names.insert(sys::path::filename(Path));
  auto IsNamed = [&](const std::string &Path) {
    return (Names.contains(sys::path::filename(Path)) ||
            sys::fs::is_symlink_file(Path)) &&
           Paths.contains(realPath(Path));
  };
  // A named source is taken at its word, though another may include it.
  Scan.keepJobs(Jobs, [&](const Compilation &Job) {
    return Paths.contains(realPath(Job.File)) ||
           (!Others.empty() && Scan.reads(Job, IsNamed));
  });
}

/// Keeps the jobs that \p Changes reach, and those whose flags, with these
/// \p Digests, are not the baseline's.
static void keepChanged(ChangeSet &Changes,
                        const std::map<std::string, std::string> &Digests,
                        const Project &In, const Scanner &Scan,
                        std::vector<Compilation> &Jobs) {
  bool MayAlterFlags = Changes.mayAlterFlags();
  std::atomic<bool> FlagsDiffer = false;
  auto HasOtherFlags = [&](const std::string &File, const std::string &Gpu) {
    auto OnGpu = In.FlagsBefore.find(Gpu);
    if (OnGpu == In.FlagsBefore.end() || !OnGpu->second.contains(File))
      return MayAlterFlags;
    if (OnGpu->second.at(File) == Digests.at(File))
      return false;
    FlagsDiffer = true;
    return true;
  };
  auto HasChanged = [&](const Compilation &Job) {
    return Changes.reaches(Job.File) ||
           any_of(Scan.Gpus,
                  [&](const std::string &Gpu) {
                    return HasOtherFlags(In.relative(Job.File), Gpu);
                  }) ||
           Changes.namesDeletedFile(join(Job.CompilerFlags, "\n")) ||
           Scan.reads(Job, [&](const std::string &Path) {
             return Changes.reaches(Path);
           });
  };
  std::vector<char> Kept = Scan.judge(Jobs, HasChanged);
  // A change may also have taken a definition away, so today's links do not
  // tell whom it reaches.
  std::vector<Compilation> Linked;
  copy_if(Scan.Models.sources(), std::back_inserter(Linked), isRelocatable);
  if (!Linked.empty() && (Changes.deletesSource() ||
                          is_contained(Scan.judge(Linked, HasChanged), true)))
    for (const std::string &GpuName : Scan.Gpus)
      for (auto [Index, Needs] :
           enumerate(Scan.Models.needOtherFiles(Scanner::onGpu(Jobs, GpuName))))
        Kept[Index] = Kept[Index] || Needs;
  erase_if(Jobs, [&, First = Jobs.data()](const Compilation &Job) {
    return !Kept[&Job - First];
  });
  if (FlagsDiffer)
    WithColor::note(errs(), "roofline")
        << "some files have other flags than when the baseline was written, so "
           "they count as changed\n";
}

static Error keepNamed(const CheckOptions &Options, const Project &In,
                       const Scanner &Scan, std::vector<Compilation> &Jobs) {
  std::set<std::string> Paths;
  for (const std::string &Path : Options.Files) {
    if (!sys::fs::exists(Path))
      return inputError("'" + Path + "' does not exist");
    std::vector<Compilation> Listed = jobsUnder(Path, Jobs);
    if (Listed.empty() && sys::fs::is_directory(Path))
      return inputError("the build has no CUDA file in '" + Path + "'");
    for (const Compilation &Job : Listed)
      Paths.insert(realPath(Job.File));
    if (!Listed.empty() || (isGpuSource(Path) && In.excludes(Path)))
      continue;
    Paths.insert(realPath(Path));
    if (isGpuSource(Path))
      warn({{Path},
            "the build does not compile this file, so it is checked only where "
            "another includes it"});
  }
  keepReaching(Paths, Scan, Jobs);
  if (Jobs.empty() && any_of(Paths, isGpuSource))
    return inputError("the build has none of these CUDA files; configure it "
                      "again, or leave out -p");
  return Error::success();
}

Error selectJobs(const CheckOptions &Options, const Project &In, Build &Models,
                 ArrayRef<std::string> Gpus, std::vector<Compilation> &Jobs,
                 SurveyScope &Into) {
  Scanner Scan{Models, Gpus, Options.Compiling.Threads};
  // Of all a file's jobs, whichever of them are kept.
  std::map<std::string, std::string> Digests = flagDigestsOf(Jobs, In);
  if (auto [Part, Parts] = StringRef(Options.Shard).split('/');
      !Options.Shard.empty() && (Part.getAsInteger(10, Into.Shard) ||
                                 Parts.getAsInteger(10, Into.Shards) ||
                                 Into.Shard < 1 || Into.Shard > Into.Shards))
    return inputError("--shard takes I/N with I from 1 to N, not '" +
                      Options.Shard + "'");
  Into.IsWhole = !Options.BuildFolder.empty() && Options.Files.empty();
  if (!Options.BuildFolder.empty() && !Options.Files.empty())
    if (Error Wrong = keepNamed(Options, In, Scan, Jobs))
      return Wrong;
  for (const std::string &Path : In.Settings.Gate.Excluded)
    if (!sys::fs::exists(Path))
      warn({{In.SettingsPath},
            "'" + In.relative(Path) + "' is excluded, but does not exist"});
  erase_if(Jobs, [&](const Compilation &Job) { return In.excludes(Job.File); });
  if (Jobs.empty() && Into.IsWhole)
    return inputError("the settings exclude every CUDA file");
  // Before --since, so that each shard scans only its own files.
  if (Into.Shards != 0)
    erase_if(Jobs, [&, First = Jobs.data()](const Compilation &Job) {
      return (&Job - First) % Into.Shards != Into.Shard - 1;
    });
  if (Options.Revision.empty())
    return Error::success();
  ChangeSet Changes(Options, In, Models.models().toolchain());
  if (Error Wrong = Changes.askGit())
    return Wrong;
  if (Changes.reachesEverything())
    return Error::success();
  Into.IsWhole = false;
  keepChanged(Changes, Digests, In, Scan, Jobs);
  return Error::success();
}

} // namespace roofline
