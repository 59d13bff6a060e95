#ifndef ROOFLINE_MODEL_RULES_DESCRIBE_H
#define ROOFLINE_MODEL_RULES_DESCRIBE_H

// The phrases that findings, advice and views share.

#include "model/report/Report.h"

namespace roofline {

/// "kernel 'k'", with the launch's shape if that has a name.
std::string describeKernel(const KernelReport &Kernel,
                           const LaunchReport &Launch);

/// "kernel 'k' is memory-bound on H100-SXM: 0.17 FLOP/byte, fp32 ridge is 20".
std::string describeVerdict(const KernelReport &Kernel,
                            const LaunchReport &Launch,
                            llvm::StringRef GpuName);

/// "this launch (n = 4096) ...", at the place that the launch comes from.
Note aboutLaunch(const KernelReport &Kernel, const LaunchReport &Launch,
                 const llvm::Twine &Predicate);

/// The launch, its work and what was assumed, as notes under a verdict.
std::vector<Note> explainLaunch(const KernelReport &Kernel,
                                const LaunchReport &Launch);

/// "DRAM", "waiting for memory".
llvm::StringRef describeCause(TimeCause Which);
/// "DRAM (81%) and waiting for memory (12%)": the few that matter.
std::string describeCauses(const Prediction &Time);
/// "32 of 64 warps an SM, limited by registers; 64 registers, ...".
std::string describeOccupancy(const Occupancy &Held);

/// "L1", "shared memory", "instruction issue".
llvm::StringRef describeLimiter(Limiter Which);
/// "'tile'", or "shared memory" for an array with no name.
std::string describeArray(llvm::StringRef Name, Storage Space);
/// "load from 'in'".
std::string describeAccess(const AccessCost &Access);

} // namespace roofline

#endif
