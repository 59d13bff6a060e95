#ifndef ROOFLINE_ENGINE_RECORDEDLAUNCHES_H
#define ROOFLINE_ENGINE_RECORDEDLAUNCHES_H

#include "engine/FileModel.h"

namespace roofline {

/// Counts a launch of a trace or a profile. What that does not record may come
/// from the \p Sites of the source. One that has not run may be refused.
LaunchReport assessRecorded(const Launch &Call, const KernelModel &Model,
                            llvm::ArrayRef<LaunchPlan> Sites, const Gpu &On,
                            bool HasNotRun);
/// \p Counted is what assessRecorded gave for it.
ArrayUses usesOfRecorded(const Launch &Call, const KernelModel &Model,
                         const LaunchReport &Counted);

/// For launches that were recorded from an earlier form of the source. The
/// arguments stay, and the grid and the block follow the sites where those are
/// sure of them.
/// Empty if \p All has none of this kernel.
std::vector<LaunchPlan> plansOfRecorded(const RecordedShapes &All,
                                        const FileModel &File,
                                        const SourceKernel &Kernel);
/// Warns where one of those plans has an argument that the kernel has lost, and
/// lacks one that it needs. If there is just one of each, it was renamed.
void followRenames(const KernelModel &Model, LaunchPlan &Plan,
                   std::vector<Note> &Warnings);
/// For one of those plans.
llvm::Expected<LaunchReport> assessSaved(const KernelModel &Model,
                                         const LaunchPlan &Plan, const Gpu &On);

} // namespace roofline

#endif
