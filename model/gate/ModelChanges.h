#ifndef ROOFLINE_MODEL_GATE_MODELCHANGES_H
#define ROOFLINE_MODEL_GATE_MODELCHANGES_H

// A baseline records which model of counting made its figures. This says what
// has changed from model to model, so that the gate never takes a change in
// roofline for one in the project.

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace roofline {

/// Whatever changes a figure or a finding for the same source raises this, and
/// adds its rows in ModelChanges.cpp. test/gate/models.test holds both to that.
inline constexpr int CurrentModel = 4;
/// That of a baseline which names none.
inline constexpr int FirstModel = 1;

/// Beside figures and rules: which files can be read, and which kernels are
/// found in them.
inline constexpr llvm::StringRef KernelsSeen = "kernels";

enum class Comparability : uint8_t {
  /// The same source gives the same result.
  Unchanged,
  /// It means the same, but some kernels get another result.
  Corrected,
  /// It measures something else, or is not known to this roofline.
  Redefined
};

/// How \p Subject, a figure, a rule or KernelsSeen, compares between \p Model
/// and the current one.
Comparability comparability(int Model, llvm::StringRef Subject);

} // namespace roofline

#endif
