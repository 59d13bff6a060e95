#ifndef ROOFLINE_PASSES_TARGET_TARGET_H
#define ROOFLINE_PASSES_TARGET_TARGET_H

// All that depends on the GPU's instruction set. The rest of passes/ knows no
// address-space number, intrinsic, math library or warp size; it asks here:
//
//   const Target &Arch = Target::of(Kernel);
//   Arch.memoryOf(*Load.getPointerOperand())   // Memory::Shared
//   specialRegisterOf(Call)                    // {ThreadIndex, 0}: threadIdx.x
//   Arch.sizes().WarpSize
//
// To add a target, implement this class in a folder beside nvptx/, and choose
// it in Target::of.

#include "model/Geometry.h"
#include "model/Launch.h"
#include "sampler/Hardware.h"

#include <optional>

namespace llvm {
class CallBase;
class CallInst;
class Function;
class Instruction;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace roofline {

class CodeBuilder;
struct Gpu;

/// What an address space means.
enum class Memory : uint8_t {
  /// Not known before the launch is.
  Generic,
  Global,
  Shared,
  Constant,
  Local,
  Parameter
};

/// A value that the hardware gives each thread.
struct SpecialRegister {
  enum Kind : uint8_t {
    /// threadIdx, blockIdx, blockDim and gridDim, along Axis.
    ThreadIndex,
    BlockIndex,
    BlockSize,
    GridSize,
    /// The blocks of a cluster, along Axis.
    ClusterSize,
    /// The thread's number in its warp.
    Lane,
    WarpSize,
    /// Differs from one read to the next.
    Clock,
    /// The others, whose values are not known: those that differ within a warp,
    /// those that only differ between warps, and those that never do.
    OtherPerLane,
    OtherPerWarp,
    OtherConstant
  };

  Kind Is;
  unsigned Axis = 0;

  bool differsWithinWarp() const {
    return Is == ThreadIndex || Is == Lane || Is == OtherPerLane;
  }
  bool isConstantInLaunch() const {
    return Is == BlockSize || Is == GridSize || Is == ClusterSize ||
           Is == WarpSize || Is == OtherConstant;
  }
  bool operator==(const SpecialRegister &Other) const = default;
};

/// The calls of a target that the analysis treats specially.
enum class CallKind : uint8_t {
  Other,
  /// No access is moved across these three. A fence waits for earlier stores.
  BlockBarrier,
  WarpBarrier,
  Fence,
  /// Waits until the tensor cores have done all products of the warp.
  ProductWait,
  /// Asks whether the block has taken over the work of one yet to start.
  WorkSteal,
  /// One that the IR does not show as such.
  CompareAndSwap,
  /// Inline assembly that only copies a register, and costs no instruction.
  RegisterMove,
  /// The device runtime's printf, and its malloc or free.
  Print,
  Heap,
  FailedAssertion,
  /// A part of launching another kernel.
  ChildLaunch
};

/// No target has a wider warp.
inline constexpr int MaxWarpSize = sampler::MostLanes;

/// Those that only the counting needs, in bytes. Warps, sectors, wavefronts and
/// banks are powers of two.
struct TargetSizes : Geometry {
  /// The width of one bank of shared memory.
  int64_t BankBytes;

  /// Of an array that the host allocates.
  int64_t AllocationAlignment;
  /// Kernels round an address in shared memory up to this for a swizzle, which
  /// changes no bank.
  int64_t SharedAlignment;
  /// All the registers that one thread can have.
  int64_t RegisterBytes;
  /// No GPU's SM has more shared memory.
  int64_t SharedBytesPerSm;
  /// Whether neighbouring lanes with one address count as one when a wide
  /// shared access is cut into phases.
  bool MergesLanePairs;

  sampler::Hardware hardware() const {
    return {WarpSize,       SectorBytes, LineBytes,
            WavefrontBytes, BankBytes,   MergesLanePairs};
  }
};

/// The shared memory that one block can have, in bytes.
struct SharedMemoryLimits {
  int64_t WithoutOptIn, OnThisGpu, OnAnyGpu;
};

/// What holds down a kernel's registers; 0 where nothing does.
struct RegisterBounds {
  int64_t MostRegisters = 0;
  /// The blocks that an SM must hold.
  int64_t LeastBlocks = 0;
  /// What some warps have once others have given theirs up.
  int64_t Raised = 0;
};

/// The machine code of one call of a math function.
struct MathCost {
  int64_t Fp32Flops, Fp64Flops;
  /// The instructions that do those FLOPs, the others, and the special
  /// functions among the others.
  int64_t Arithmetic, Overhead, SpecialFunctions;
};

/// A row of a target's MathCosts.def.
struct MathCosts {
  MathCost Precise, Fast;
};

class Target {
public:
  static const Target &of(const llvm::Module &Code);
  static const Target &of(const llvm::Function &F);
  static const Target &of(const llvm::Instruction &I);

  /// Has \p Code counted in the waves and sectors of \p On.
  static void chooseFor(llvm::Module &Code, const Gpu &On);

  // The hardware.
  const TargetSizes &sizes() const { return Sizes; }
  /// Nothing if they are not known for \p On.
  virtual std::optional<SharedMemoryLimits>
  sharedMemoryLimits(const Gpu &On) const = 0;

  // Kernels.
  virtual bool isKernel(const llvm::Function &F) const = 0;
  /// The threads that __launch_bounds__ allows a block; 0 if there is none.
  virtual int64_t launchBoundOf(const llvm::Function &Kernel) const = 0;
  /// The one block that it can be launched with, if it says so.
  virtual std::optional<Dim3>
  requiredBlockOf(const llvm::Function &Kernel) const = 0;
  virtual RegisterBounds
  registerBoundsOf(const llvm::Function &Kernel) const = 0;
  /// The blocks of a cluster; nothing if the kernel leaves that to the launch.
  virtual std::optional<Dim3> clusterOf(const llvm::Function &Kernel) const = 0;
  /// Whether its instructions only make sense in a cluster of several blocks.
  virtual bool needsCluster(const llvm::Function &Kernel) const = 0;
  /// An instruction of the kernel that this GPU does not have.
  virtual std::optional<std::string> lackedBy(const llvm::Function &Kernel,
                                              const Gpu &On) const = 0;
  /// Whether the compiler may join a multiply and an add in \p F.
  virtual bool fusesMultiplyAdd(const llvm::Function &F) const = 0;

  // Address spaces.
  virtual Memory memoryOfAddressSpace(unsigned AddressSpace) const = 0;
  virtual unsigned addressSpaceOf(Memory Space) const = 0;
  /// The memory that a pointer leads into, as far as the IR alone tells.
  Memory memoryOf(const llvm::Value &Pointer) const;

  // Calls.
  virtual bool isOwnIntrinsic(const llvm::Function &F) const = 0;
  /// Whether the device runtime or the math library is the one to define it.
  virtual bool isRuntimeFunction(const llvm::Function &F) const = 0;
  virtual CallKind kindOf(const llvm::CallBase &Call) const = 0;
  virtual std::optional<SpecialRegister>
  registerReadBy(const llvm::CallBase &Call) const = 0;
  /// For an index, a size or the lane.
  virtual llvm::CallInst *readRegister(llvm::IRBuilderBase &B,
                                       SpecialRegister Register) const = 0;
  /// If \p Call gives each lane another lane's copy of a value: that value.
  virtual const llvm::Value *
  shuffledValue(const llvm::CallBase &Call) const = 0;
  /// The counter in global memory to which inline assembly adds 1; else null.
  virtual const llvm::Value *
  incrementedBy(const llvm::CallBase &Call) const = 0;

  /// Gives the sampler what inline assembly, an intrinsic or one of the math
  /// library's own functions does. False if it cannot.
  virtual bool translate(CodeBuilder &B, const llvm::CallBase &Call) const = 0;

  // The math library. Its functions go by the names in ir/MathLibrary.h.
  /// Empty if \p F is not of the library.
  virtual llvm::StringRef mathNameOf(const llvm::Function &F) const = 0;
  /// Null if the function is one instruction or less.
  virtual const MathCost *mathCostOf(llvm::StringRef Name, bool Fast) const = 0;

  /// Whether its accurate form branches to a slow path for rare arguments.
  virtual bool hasSlowPath(llvm::StringRef Name) const = 0;

  // The target's steps of normalisation, in the order in which they run.
  /// Stands in for the math library, which is not linked: its integer helpers
  /// become LLVM's own operations, and the rest calls without side effects.
  virtual void prepare(llvm::Module &Code) const = 0;
  /// Reads special registers in place of variables such as threadIdx. Calls are
  /// inlined by then.
  virtual void defineIndexVariables(llvm::Function &Kernel) const = 0;
  /// Spells out the work of intrinsics and inline assembly; see ir/Markers.h.
  virtual void lower(llvm::Function &Kernel) const = 0;

protected:
  explicit Target(const TargetSizes &Sizes);
  ~Target() = default;

private:
  Memory memoryOfObject(const llvm::Value &Object) const;

  TargetSizes Sizes;
};

/// The register that \p V reads, if it is such a call.
std::optional<SpecialRegister> specialRegisterOf(const llvm::Value &V);

} // namespace roofline

#endif
