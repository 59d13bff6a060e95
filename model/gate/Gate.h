#ifndef ROOFLINE_MODEL_GATE_GATE_H
#define ROOFLINE_MODEL_GATE_GATE_H

// model/gate decides whether a change has made a kernel worse. It pairs each
// kernel and launch of a Survey with its record in the baseline (Pairing.h),
// and compares their figures (Regressions.h). tools/check does the rest.
//
//   GateReport Judged = judgeGate(Seen, Path, Stored, Project, Covers,
//   IsEdited,
//                                 /*Accepts=*/false);
//   Judged.Outcome.Passes;     // false
//   Judged.Outcome.Issues[0];  // "kernel 'sum' moves 2 times the bytes at
//   DRAM"

#include "model/gate/GateReport.h"
#include "model/gate/Pairing.h"
#include "model/rules/Rules.h"

namespace roofline {

/// Whether the change under review edits any of these lines of a file.
using EditedLines = llvm::function_ref<bool(const std::string &File,
                                            unsigned First, unsigned Last)>;

/// Compares \p Seen with the baseline at \p BaselinePath, if there is one. With
/// \p Accepts, only what no baseline can accept fails. What another model has
/// recorded otherwise fails nothing, unless it was only corrected and the
/// kernel \p IsEdited.
GateReport judgeGate(Survey Seen, std::string BaselinePath,
                     const BaselineFile &Before, const ProjectSettings &Project,
                     SeenFiles Covers, EditedLines IsEdited, bool Accepts);

} // namespace roofline

#endif
