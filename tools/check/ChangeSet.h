#ifndef ROOFLINE_TOOLS_CHECK_CHANGESET_H
#define ROOFLINE_TOOLS_CHECK_CHANGESET_H

#include "tools/check/Project.h"
#include "tools/compile/Toolchain.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <mutex>

namespace roofline {

/// For --since: what may have changed since a revision. That is what git says
/// has, and all that git cannot speak for. Threads may share one.
class ChangeSet {
public:
  ChangeSet(const CheckOptions &Options, const Project &In,
            const Toolchain &Tools)
      : Options(Options), In(In), Tools(Tools) {}

  llvm::Error askGit();

  /// Whether a change may alter any file's flags, or how it is judged.
  bool reachesEverything() const;
  /// Whether some file has changed that is neither code nor a document, and so
  /// may hold flags.
  bool mayAlterFlags() const;
  /// Whether a compile that reads \p Path may give something else now.
  bool reaches(const std::string &Path);
  /// Whether \p Text has the name of a file that is gone. An include of that
  /// name may now find another file, or none.
  bool namesDeletedFile(llvm::StringRef Text) const;
  bool deletesSource() const;

private:
  bool isGenerated(const std::string &RealPath) const;

  const CheckOptions &Options;
  const Project &In;
  const Toolchain &Tools;
  /// Real paths.
  llvm::StringSet<> Changed, Tracked;
  llvm::StringSet<> DeletedNames;
  std::mutex Guard;
  llvm::StringMap<bool> Known;
};

} // namespace roofline

#endif
