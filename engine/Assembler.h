#ifndef ROOFLINE_ENGINE_ASSEMBLER_H
#define ROOFLINE_ENGINE_ASSEMBLER_H

#include "engine/Question.h"

#include "llvm/IR/Module.h"

namespace roofline {

class Cache;

/// Asks ptxas for the registers, spills and shared memory of a file's kernels.
class Assembler {
public:
  /// Gives the file's code as it was before any kernel was normalised, or null.
  using LoadCode = std::function<std::unique_ptr<llvm::Module>()>;

  /// \p Disk may be null. It keeps the answers under \p ModelDigest.
  Assembler(const Setup &For, const Cache *Disk, std::string ModelDigest,
            LoadCode Load)
      : For(For), Disk(Disk), ModelDigest(std::move(ModelDigest)),
        Load(std::move(Load)) {}

  /// Nothing if the kernel is too large, or ptxas does not take it.
  std::optional<Resources> resourcesOf(const llvm::Function &Normalized);

private:
  const Setup &For;
  const Cache *Disk;
  std::string ModelDigest;
  LoadCode Load;
  std::unique_ptr<llvm::Module> Code;
};

/// Differs between builds of ptxas. Empty if \p Toolkit has none.
std::string assemblerIdentity(const std::string &Toolkit);

} // namespace roofline

#endif
