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
  std::map<std::string, std::string> Functions;
};

/// Which files of a build define which device functions. A compile database
/// does not say what is linked with what, so where several files define one,
/// the nearest is taken and the count is `assumed`.
class DefinitionIndex {
public:
  /// Both must outlive the index.
  void add(const Compilation &Job, const StoredModel &Model);

  /// Also the files that those call into.
  std::vector<Dependency> dependenciesOf(const Compilation &Job,
                                         const StoredModel &Model) const;

private:
  struct Definition {
    const Compilation *Job;
    const StoredModel *Model;
    bool IsWeak;
  };
  llvm::StringMap<std::vector<Definition>> ByName;
};

} // namespace roofline

#endif
