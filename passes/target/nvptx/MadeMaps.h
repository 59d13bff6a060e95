#ifndef ROOFLINE_PASSES_TARGET_NVPTX_MADEMAPS_H
#define ROOFLINE_PASSES_TARGET_NVPTX_MADEMAPS_H

#include "passes/ir/Markers.h"

namespace roofline {

/// The tensor maps that a kernel writes in full with tensormap.replace, as
/// Triton's make_tensor_descriptor does.
class MadeMaps {
public:
  /// Reads the inline assembly of \p Kernel, and changes nothing.
  explicit MadeMaps(llvm::Function &Kernel);

  /// For TileCopy::Fields. Empty unless this is the only map that is ever put
  /// at \p Map, and it has all that a copy of \p Rank dimensions needs.
  llvm::SmallVector<llvm::Value *> fieldsAt(llvm::Value *Map,
                                            size_t Rank) const;

private:
  using Fields = std::array<llvm::Value *, MapFields>;
  llvm::DenseMap<const llvm::Value *, Fields> Published;
};

} // namespace roofline

#endif
