#ifndef ROOFLINE_TOOLS_COMPILE_LINKPLAN_H
#define ROOFLINE_TOOLS_COMPILE_LINKPLAN_H

#include "engine/StoredModel.h"
#include "tools/compile/Compilation.h"

#include "llvm/ADT/StringMap.h"

namespace roofline {

/// Whether its kernels may call into other files, and theirs into it.
bool isRelocatable(const Compilation &Job);

/// A file of the build that another one calls into.
struct Dependency {
  const Compilation *Job;
  const StoredModel *Model;
  /// As in LinkedFile.
  std::map<std::string, std::string> Symbols;
};

struct LinkPlan {
  /// Also the files that those call into.
  std::vector<Dependency> Files;
  /// Where a function that was not found may be.
  std::optional<Note> Warning;
};

/// Which files of a build define which device functions. A compile database
/// does not say what is linked with what, so where several files define one,
/// the nearest is taken and the count is `assumed`.
class DefinitionIndex {
public:
  /// Both must outlive the index. \p Model is null if the file cannot be read.
  void add(const Compilation &Job, const StoredModel *Model);

  LinkPlan planFor(const Compilation &Job, const StoredModel &Model) const;

private:
  struct Definition {
    const Compilation *Job;
    const StoredModel *Model;
    enum : uint8_t { Strong, Weak, Variable } Is;
  };

  const Compilation *nearestUnreadable(const Compilation &Caller,
                                       const Compilation *Except) const;
  std::string doubtAbout(llvm::StringRef Name, const Definition &Chosen,
                         const Compilation &Caller) const;

  /// The files that may define more than is known.
  std::vector<const Compilation *> Unreadable;
  llvm::StringMap<std::vector<Definition>> ByName;
};

} // namespace roofline

#endif
