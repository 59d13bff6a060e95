#ifndef ROOFLINE_MODEL_GATE_OLDFINDINGS_H
#define ROOFLINE_MODEL_GATE_OLDFINDINGS_H

#include "model/gate/Pairing.h"

namespace roofline {

/// A kernel that is rewritten under another name, or fused into another, takes
/// along the findings that were accepted in its host function. So does one that
/// replaces several of its name.
std::multiset<std::string>
findingsLeftTo(const KernelReport &Heir,
               llvm::ArrayRef<const BaselineKernel *> Unpaired,
               SeenFiles Covers);

/// Which of \p Findings are old. One is if the baseline has a key of its rule
/// to
/// \p Spare: first one about the same thing, and then any, as that thing may
/// have been renamed. Of several alike, that on an edited line is the new one.
std::vector<bool>
matchFindings(llvm::ArrayRef<Finding> Findings,
              std::multiset<std::string> Spare,
              llvm::function_ref<bool(const Location &)> IsEdited);

} // namespace roofline

#endif
