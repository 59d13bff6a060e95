#ifndef ROOFLINE_PASSES_LAUNCH_GRIDFIT_H
#define ROOFLINE_PASSES_LAUNCH_GRIDFIT_H

#include "passes/Budgets.h"
#include "passes/KernelModel.h"

namespace roofline {

using PartialGrid = std::array<std::optional<int64_t>, 3>;

/// For each axis that \p Known leaves open: the blocks that the kernel's guards
/// let through, or failing that as many as can write, or else read, without
/// overlapping. The grid of \p Call only says how far to look.
PartialGrid fitGrid(const KernelModel &Kernel, const Launch &Call,
                    const PartialGrid &Known, Budget *Allowance = nullptr);

/// Whether the kernel's guards limit the blocks along y or z.
bool isGuarded(const KernelModel &Kernel, Launch Call, unsigned Axis);

/// The blocks along \p Axis that the guards let through, if more of them reach
/// more data than \p Call does. A kernel that strides over its data has none.
std::optional<int64_t> longerFit(const KernelModel &Kernel, const Launch &Call,
                                 unsigned Axis);
/// Likewise if there are fewer, and the grid was just enough for \p Before.
std::optional<int64_t> shorterFit(const KernelModel &Kernel, const Launch &Call,
                                  const Launch &Before, unsigned Axis);

/// Whether no access spans more than \p Bytes, and no product of sizes and
/// no loop is out of reason.
bool staysWithin(const KernelModel &Kernel, const Launch &Call, int64_t Bytes);

/// The length along x up to which each further block reaches something new, if
/// that ends soon after \p Call's. Tiles in groups hide their guards.
int64_t lastUsefulBlock(const KernelModel &Kernel, Launch Call);

} // namespace roofline

#endif
