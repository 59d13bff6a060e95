#ifndef ROOFLINE_PASSES_LAUNCH_GRIDFIT_H
#define ROOFLINE_PASSES_LAUNCH_GRIDFIT_H

#include "passes/KernelModel.h"
#include "passes/lattice/Budget.h"

namespace roofline {

using PartialGrid = std::array<std::optional<int64_t>, 3>;

/// For each axis that \p Known leaves open: the blocks that the kernel's guards
/// let through, or failing that as many as can write, or else read, without
/// overlapping. The grid of \p Call only says how far to look.
PartialGrid fitGrid(const KernelModel &Kernel, Launch Call,
                    const PartialGrid &Known, Budget *Allowance = nullptr);

/// Whether no access spans more than \p Bytes, and no product of sizes is
/// out of reason.
bool staysWithin(const KernelModel &Kernel, const Launch &Call, int64_t Bytes);

} // namespace roofline

#endif
