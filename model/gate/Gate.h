#ifndef ROOFLINE_MODEL_GATE_GATE_H
#define ROOFLINE_MODEL_GATE_GATE_H

#include "model/gate/Pairing.h"
#include "model/settings/Settings.h"

namespace roofline {

inline constexpr llvm::StringRef MoreTrafficRule = "roofline-more-traffic",
                                 SlowerRule = "roofline-slower",
                                 NewFp64Rule = "roofline-new-fp64",
                                 NowUnknownRule = "roofline-now-unknown",
                                 SuppressionRule = "roofline-suppression",
                                 BaselineRule = "roofline-baseline",
                                 OtherModelRule = "roofline-other-model";

/// The rules that only the gate has, each with a summary.
inline constexpr std::pair<llvm::StringRef, llvm::StringRef> GateRules[] = {
    {MoreTrafficRule, "A kernel moves more bytes than in the baseline"},
    {SlowerRule, "A kernel's minimum time is longer than in the baseline"},
    {NewFp64Rule, "A kernel that had no fp64 arithmetic now has some"},
    {NowUnknownRule, "A kernel that could be counted no longer can"},
    {SuppressionRule, "A suppression has no reason, or silences nothing"},
    {BaselineRule, "The baseline or the settings are out of date"},
    {OtherModelRule,
     "The baseline was counted in another way, so not all is compared"}};

/// Whether the change under review edits any of these lines of a file.
using EditedLines = llvm::function_ref<bool(const std::string &File,
                                            unsigned First, unsigned Last)>;

/// Adds the issues and the changes to \p Whole's Gate, and decides it. With
/// \p Accepts, only what no baseline can accept fails. What another model has
/// recorded otherwise fails nothing, unless it was only corrected and the
/// kernel \p IsEdited.
void judgeGate(Report &Whole, const BaselineFile &Before,
               const ProjectSettings &Project, Coverage Covers,
               EditedLines IsEdited, bool Accepts);

/// \p Before, with what this run saw in place of what it replaces.
Baseline updatedBaseline(const Report &Whole, const Baseline &Before,
                         Coverage Covers);

} // namespace roofline

#endif
