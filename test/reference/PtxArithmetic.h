// What PTX's arithmetic computes and counts. Results are rounded to nearest and
// not saturated, whatever the instruction asks, which changes no count.
#ifndef ROOFLINE_TEST_REFERENCE_PTXARITHMETIC_H
#define ROOFLINE_TEST_REFERENCE_PTXARITHMETIC_H

#include "Emitter.h"
#include "PtxTypes.h"

namespace roofline::reference {

/// Each function returns the register of its result, or nothing where the
/// operation is not supported.
using PtxResult = std::optional<Register>;

/// Flops replaces the operation's usual count for each lane.
PtxResult realOperation(Emitter &Out, llvm::StringRef Name, PtxType Type,
                        llvm::ArrayRef<Register> Sources,
                        std::optional<unsigned> Flops = std::nullopt);
PtxResult integerOperation(Emitter &Out, llvm::StringRef Name, PtxType Type,
                           llvm::ArrayRef<Register> Sources);
PtxResult comparison(Emitter &Out, llvm::StringRef Relation, PtxType Type,
                     Register A, Register B);
PtxResult conversion(Emitter &Out, const PtxStatement &Convert, PtxType To,
                     PtxType From, llvm::ArrayRef<Register> Sources);

Register resized(Emitter &Out, Register Value, PtxType From, unsigned Bits);

} // namespace roofline::reference

#endif
