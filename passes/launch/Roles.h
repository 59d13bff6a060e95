#ifndef ROOFLINE_PASSES_LAUNCH_ROLES_H
#define ROOFLINE_PASSES_LAUNCH_ROLES_H

#include "passes/KernelModel.h"
#include "passes/launch/Mesh.h"

namespace roofline {

/// What an integer is to a kernel, which says what to assume for it.
enum class Role : uint8_t {
  /// Decides nothing, or only through flags and modes.
  None,
  /// Where an index or a loop starts.
  Start,
  /// The distance between two parts of an array.
  Distance,
  /// A loop's step.
  Step,
  /// A lower bound or a margin: the host subtracts it from another size.
  Origin,
  /// A loop's length, a radius, a shift.
  Repeats,
  /// A dimension of the problem: it bounds, scales or divides a thread's index.
  Extent,
  /// A halo: the kernel scales by it, but the host takes it off an extent.
  Margin,
  /// What another size is divided by, such as a number of heads.
  Divisor,
  /// A dimension of the block.
  BlockSize
};

/// The role that decides for an integer that has both.
constexpr Role stronger(Role A, Role B) {
  for (Role Each :
       {Role::BlockSize, Role::Divisor, Role::Margin, Role::Extent,
        Role::Repeats, Role::Origin, Role::Step, Role::Distance, Role::Start})
    if (A == Each || B == Each)
      return Each;
  return Role::None;
}

/// Whether it says how a problem is cut up, and not how large it is. Such a
/// value keeps the program's default while other sizes are tried.
constexpr bool isPartition(Role As) {
  return As == Role::Divisor || As == Role::BlockSize;
}

/// How a kernel uses its inputs and its indices.
class Roles {
public:
  explicit Roles(const KernelModel &Kernel);

  Role of(const KernelInput &Input) const { return ByInput.lookup(&Input); }
  bool reads(SpecialRegister::Kind Register, size_t Axis = 0) const {
    return llvm::is_contained(
        Registers, SpecialRegister{Register, static_cast<unsigned>(Axis)});
  }
  /// Whether the kernel tells its threads or its blocks apart along an axis. It
  /// does not if y and z only serve to number them, as in libraries.
  bool spans(SpecialRegister::Kind Index, size_t Axis) const {
    return llvm::is_contained(
        Spanned, SpecialRegister{Index, static_cast<unsigned>(Axis)});
  }

  /// Whether a loop steps by the grid's extent, so that any grid does all the
  /// work.
  bool stridesOverGrid() const { return Strides; }

  const Mesh &mesh() const { return Shape; }

  /// A block that fits the kernel's indexing.
  Dim3 likelyBlock() const;

private:
  Role findRole(const llvm::Value &Input) const;
  bool isOrigin(const llvm::Instruction &Shifted) const;
  bool isLowerBound(const llvm::Instruction &Test,
                    const llvm::Value &Bound) const;
  void noteTile(const llvm::Instruction &Index, unsigned Axis);

  const KernelModel &Kernel;
  llvm::SmallVector<SpecialRegister> Registers, Spanned;
  llvm::DenseSet<const llvm::Value *> PerThread, PerIteration;
  llvm::DenseMap<const KernelInput *, Role> ByInput;
  /// The constants that block indices are multiplied by; 0 if none.
  Dim3 Tile{};
  Mesh Shape;
  bool Strides = false;
};

} // namespace roofline

#endif
