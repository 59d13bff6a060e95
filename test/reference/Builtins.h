// What floating-point instructions, intrinsics and libdevice functions compute,
// and how many FLOPs each counts as.
#ifndef ROOFLINE_TEST_REFERENCE_BUILTINS_H
#define ROOFLINE_TEST_REFERENCE_BUILTINS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace roofline::reference {

/// Exactly one of the two functions is set. Integers arrive sign-extended,
/// which keeps their order whether they are signed or not.
struct Builtin {
  llvm::StringRef Name;
  unsigned Flops = 0;
  double (*OnReals)(const double *) = nullptr;
  int64_t (*OnIntegers)(const int64_t *, unsigned Bits) = nullptr;
};

/// Finds an opcode ("fadd"), an intrinsic ("llvm.fma.f32") or a libdevice
/// function ("__nv_fast_expf"). Returns null for what is not supported.
const Builtin *findBuiltin(llvm::StringRef Name);

} // namespace roofline::reference

#endif
