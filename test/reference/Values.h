// Gives IR values their registers, and constants and variables their contents.
#ifndef ROOFLINE_TEST_REFERENCE_VALUES_H
#define ROOFLINE_TEST_REFERENCE_VALUES_H

#include "Memory.h"
#include "Program.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"

namespace roofline::reference {

inline constexpr unsigned GlobalAddressSpace = 1, SharedAddressSpace = 3;

/// One scalar of a value, and where it lies when the value is in memory.
struct Lane {
  unsigned Bits;
  bool IsFloat;
  uint64_t Offset;
};

/// Half and bfloat can be moved; arithmetic on them is known only as PTX.
inline bool isNarrowReal(const llvm::Type *Ty) {
  return Ty->getScalarType()->is16bitFPTy();
}

class Values {
public:
  Values(const llvm::DataLayout &Layout, Memory &Device)
      : Layout(Layout), Device(Device) {}

  llvm::SmallVector<Lane, 4> lanesOf(llvm::Type *Ty);
  /// The first of the value's registers.
  Register operator[](const llvm::Value *V);
  Register temporary(size_t Lanes = 1);
  Register constant(uint64_t Bits);
  void preset(const llvm::Value *V, uint64_t Bits) {
    Register Holder = (*this)[V];
    Registers[Holder] = Bits;
  }

  /// Whether every type and constant so far could be represented.
  bool allSupported() const { return AllSupported; }
  std::vector<uint64_t> takeRegisters() { return std::move(Registers); }

private:
  void evaluate(const llvm::Constant *C,
                llvm::SmallVectorImpl<uint64_t> &Lanes);
  uint64_t evaluateAddress(const llvm::Constant *Pointer);
  uint64_t addressOf(const llvm::GlobalVariable &Variable);

  const llvm::DataLayout &Layout;
  Memory &Device;
  std::vector<uint64_t> Registers = std::vector<uint64_t>(FirstFreeRegister);
  llvm::DenseMap<const llvm::Value *, Register> Assigned;
  llvm::DenseMap<const llvm::GlobalVariable *, uint64_t> Addresses;
  bool AllSupported = true;
};

} // namespace roofline::reference

#endif
