#ifndef ROOFLINE_PLUGIN_KERNELNAMES_H
#define ROOFLINE_PLUGIN_KERNELNAMES_H

#include "engine/FileModel.h"
#include "plugin/UserCode.h"

namespace roofline {

/// Gives each kernel the names and the place of its origin, in the same order.
/// A lambda goes by the function round it, or by its Kokkos label. Where a
/// function has several, the array that each writes tells them apart, and then
/// their order:
///
///   Stream<double>::triad     advect/density     advect/flux/2
void nameKernels(llvm::ArrayRef<UserCode> Origins,
                 llvm::MutableArrayRef<SourceKernel> Kernels);

} // namespace roofline

#endif
