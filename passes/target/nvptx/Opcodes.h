#ifndef ROOFLINE_PASSES_TARGET_NVPTX_OPCODES_H
#define ROOFLINE_PASSES_TARGET_NVPTX_OPCODES_H

#include "passes/ir/Markers.h"
#include "passes/target/nvptx/MadeMaps.h"
#include "passes/target/nvptx/Parser.h"

namespace roofline {

class PtxRegisters;

/// What an instruction adds to the counts. Arithmetic counts only on
/// floating-point types.
enum class Effect : uint8_t {
  None,
  OneFlop,
  TwoFlops,
  /// One FLOP, with its machine cost from the table of math functions.
  MathFunction,
  MatrixProduct,
  /// One thread's product, whose shape and types are in a descriptor.
  DescribedProduct,
  TensorMemoryCopy,
  /// A warp's load or store of a wmma tile.
  MatrixFragment,
  SharedMatrix,
  Load,
  Store,
  Atomic,
  AsyncCopy,
  BulkCopy,
  /// A copy whose size and address sit in a tensor map.
  TensorCopy,
  Texture,
  Surface,
  Jump,
  Exit,
  NotUnderstood
};

Effect effectOf(const Mnemonic &Op);

/// For OneFlop, TwoFlops and MathFunction, and for the addition of an atomic.
/// \p Type is a PTX type.
void markArithmetic(MarkerBuilder &B, const Mnemonic &Op, Effect What,
                    llvm::StringRef Type);

struct MatrixShape {
  int64_t M, N, K;
};
/// From a part such as m64n256k16.
std::optional<MatrixShape> shapeOf(const Mnemonic &Op);
/// False if the shape or the type is not understood.
bool markMatrixProduct(MarkerBuilder &B, const Mnemonic &Op);
/// \p Stride is in elements, or null for a dense tile.
bool markMatrixFragment(MarkerBuilder &B, const Mnemonic &Op, Memory Space,
                        llvm::Value *Address, llvm::Value *Stride);
void markSharedMatrix(MarkerBuilder &B, const Mnemonic &Op,
                      llvm::Value *Address);

// TensorCores.cpp: the products that run beside the warps.
/// The reads of shared memory by a wgmma.
void markWarpgroupOperands(MarkerBuilder &B, const PtxStatement &S);
bool markDescribedProduct(MarkerBuilder &B, const PtxStatement &S,
                          PtxRegisters &Registers);
bool markTensorMemoryCopy(MarkerBuilder &B, const Mnemonic &Op);

// BulkCopies.cpp
/// The state spaces that a mnemonic names, in order.
llvm::SmallVector<Memory> spacesOf(const Mnemonic &Op);
bool markBulkCopy(MarkerBuilder &B, const PtxStatement &S,
                  PtxRegisters &Registers);
bool markTensorCopy(MarkerBuilder &B, const PtxStatement &S,
                    PtxRegisters &Registers, const MadeMaps &Made);

void markNotUnderstood(MarkerBuilder &B, const Mnemonic &Op);

} // namespace roofline

#endif
