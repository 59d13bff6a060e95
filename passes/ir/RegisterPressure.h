#ifndef ROOFLINE_PASSES_IR_REGISTERPRESSURE_H
#define ROOFLINE_PASSES_IR_REGISTERPRESSURE_H

#include "model/time/Occupancy.h"

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace roofline {

class KernelModel;

/// The most 32-bit values that a thread must hold at once.
struct RegisterPressure {
  int64_t Words = 0;
  /// The loads that a compiler would have in flight there, if it has room.
  int64_t LoadWords = 0;
  /// The header of the innermost loop there that stays a loop; null if none.
  const llvm::BasicBlock *InLoop = nullptr;
};

RegisterPressure pressureOf(const KernelModel &Kernel);

/// With its static shared memory. Registers and spills are the assembler's if
/// the model has them, and otherwise follow from the pressure.
Resources resourcesOf(const KernelModel &Kernel, const Multiprocessor &Sm);

} // namespace roofline

#endif
