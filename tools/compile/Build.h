#ifndef ROOFLINE_TOOLS_COMPILE_BUILD_H
#define ROOFLINE_TOOLS_COMPILE_BUILD_H

// This folder turns a user's build into models, and puts questions to them.
// Every subcommand that reads sources goes through a Build, so they share the
// cache, and none parses a file twice.
//
//   std::vector<Compilation> Jobs = cantFail(readDatabase("build"));
//   Build Files = cantFail(Build::open(Jobs, {}));
//   std::vector<Report> Parts = Files.ask(Jobs, Question());
//   Report Whole = joinFiles(Parts, Jobs);

#include "engine/Question.h"
#include "tools/compile/LinkPlan.h"
#include "tools/compile/ModelStore.h"

namespace roofline {

class Build {
public:
  /// \p Sources are all its files, of which there is at least one. Those that
  /// no question is about are read only to find a function that another calls.
  static llvm::Expected<Build> open(std::vector<Compilation> Sources,
                                    const CompileOptions &Options);

  /// One answer for each job and its question, in parallel. A failure becomes a
  /// problem in the report. No other thread may be running.
  std::vector<Answer> answer(llvm::ArrayRef<Compilation> Jobs,
                             llvm::ArrayRef<Question> Questions);
  /// Likewise with one question for all, and only the reports.
  std::vector<Report> ask(llvm::ArrayRef<Compilation> Jobs,
                          const Question &Asked);

  /// For each job, the files that its kernels call into. This reads the
  /// relocatable ones among \p Jobs.
  std::vector<std::vector<Dependency>>
  dependenciesOf(llvm::ArrayRef<Compilation> Jobs);

  /// Likewise, whether each uses anything that another file would have to
  /// define.
  std::vector<bool> needOtherFiles(llvm::ArrayRef<Compilation> Jobs);

  llvm::ArrayRef<Compilation> sources() const { return Sources; }
  ModelStore &models() { return *Models; }

private:
  /// The relocatable files, as they are read for one GPU.
  struct Library {
    std::vector<Compilation> Jobs;
    DefinitionIndex Definitions;
  };

  std::vector<CompiledFile> compile(llvm::ArrayRef<Compilation> Jobs,
                                    bool AreAskedAbout);
  /// Nothing for a job that is not relocatable.
  std::vector<CompiledFile>
  compileRelocatable(llvm::ArrayRef<Compilation> Jobs);
  LinkPlan resolve(const Compilation &Job, const CompiledFile &File);

  std::vector<Compilation> Sources;
  unsigned Threads = 0;
  /// Empty if registers are to be estimated.
  std::string AssemblingToolkit;
  std::unique_ptr<ModelStore> Models;
  std::map<std::string, Library> Libraries;
};

} // namespace roofline

#endif
