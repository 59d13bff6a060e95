#ifndef ROOFLINE_PASSES_LAUNCH_FASTDIVISORS_H
#define ROOFLINE_PASSES_LAUNCH_FASTDIVISORS_H

#include "passes/KernelModel.h"

namespace roofline {

/// The inputs with which a kernel divides as (mulhi(n, Multiplier) + n) >>
/// Shift, as ggml and PyTorch do. Guessed one by one, they would divide by
/// something else than the kernel takes them to.
struct FastDivisor {
  const KernelInput *Multiplier, *Shift;
  /// The third member of their struct; null if there is none.
  const KernelInput *Divisor = nullptr;

  /// The usual values for dividing by \p By. They are never sure.
  static Size shiftFor(const Size &By);
  static Size multiplierFor(const Size &By);
};

std::vector<FastDivisor> findFastDivisors(const KernelModel &Kernel);

} // namespace roofline

#endif
