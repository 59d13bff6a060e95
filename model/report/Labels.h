#ifndef ROOFLINE_MODEL_REPORT_LABELS_H
#define ROOFLINE_MODEL_REPORT_LABELS_H

#include "model/report/Report.h"

namespace roofline {

/// A display name that is longer is shortened.
inline constexpr size_t LongName = 48;

/// Gives a label to each kernel whose display name runs long or is another's
/// too. Of the template arguments it keeps those that differ:
///
///   gemm<..., 128, ...>     scale (a.cu)     scale(float*, int)
void labelKernels(llvm::ArrayRef<KernelInfo *> Kernels);

/// "A<int>::f<2>" gives "A::f".
std::string withoutArguments(llvm::StringRef Name);

/// The parameters in a symbol: "(float*, int)". Empty if it has none.
std::string parametersIn(const std::string &Symbol);

/// An argument or an array without the library's members round it:
/// "driver.m_functor.a.m_ptr.m_handle" gives "a".
std::string spokenName(llvm::StringRef Input);

/// Whether it is spelled like "a.extent(1)".
bool isViewExtent(llvm::StringRef Name);

/// Whether a kernel's input is Kokkos's bookkeeping, and no size of the
/// problem.
bool isLibrarysOwn(llvm::StringRef Input);

} // namespace roofline

#endif
