#ifndef ROOFLINE_TOOLS_CLANGD_BUILDS_H
#define ROOFLINE_TOOLS_CLANGD_BUILDS_H

#include "tools/clangd/Digests.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// Where the editor says that flags come from.
struct BuildOptions {
  /// If empty, the folders above each file are searched.
  std::string DatabaseFolder;
  std::vector<std::string> FallbackFlags;
};

/// How a document is analysed.
struct CompileRecipe {
  /// None if the document is no CUDA code.
  std::optional<Compilation> Job;
  /// The saved files that it rests on, also some that do not exist.
  std::vector<std::string> Configuration;
  /// Why the build's flags could not be read, if they could not.
  std::string Defect;
};

/// Finds flags where clangd does, and a source for each header.
class Builds {
public:
  Builds(BuildOptions Options, Digests &Files)
      : Options(std::move(Options)), Files(Files) {}

  /// \p Unsuitable are sources that turned out not to include the document.
  CompileRecipe recipeFor(const Document &File, const Documents &Open,
                          const std::set<std::string> &Unsuitable);

  /// The command with which clangd can read a document, where the build's is
  /// nvcc's; otherwise empty.
  std::vector<std::string> commandForClangd(const Document &File);

private:
  struct Build {
    std::string Digest, Defect;
    /// Of a database, each with its real path.
    std::vector<Compilation> Jobs;
    std::vector<std::string> RealPaths;
    /// For the files that it does not list.
    std::vector<std::string> Flags;

    Compilation jobFor(const std::string &Path) const;
  };

  const Build &buildOf(llvm::StringRef Path, std::vector<std::string> &Tried);

  BuildOptions Options;
  Digests &Files;
  llvm::StringMap<Build> Known;
};

} // namespace roofline

#endif
