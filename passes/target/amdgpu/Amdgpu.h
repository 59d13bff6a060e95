#ifndef ROOFLINE_PASSES_TARGET_AMDGPU_AMDGPU_H
#define ROOFLINE_PASSES_TARGET_AMDGPU_AMDGPU_H

#include "passes/target/Target.h"

#include "llvm/ADT/StringRef.h"

namespace roofline {

inline constexpr llvm::StringRef AmdgcnPrefix = "llvm.amdgcn.";

/// A miss in L1 fetches 64 bytes up to CDNA 2, and 128 from then on. A lane has
/// up to 512 vector and accumulator registers.
constexpr TargetSizes cdnaSizes(int64_t FetchBytes) {
  return {{.WarpSize = 64,
           .SectorBytes = FetchBytes,
           .LineBytes = 128,
           .WavefrontBytes = 128,
           .WidestAccess = 16},
          /*BankBytes=*/4,
          /*AllocationAlignment=*/256,
          /*SharedAlignment=*/16,
          /*RegisterBytes=*/int64_t{512} * 4,
          /*SharedBytesPerSm=*/160 << 10,
          /*MergesLanePairs=*/false};
}
inline constexpr TargetSizes CdnaSizes = cdnaSizes(64),
                             Cdna3Sizes = cdnaSizes(128);

/// AMD's CDNA GPUs, with code as clang compiles HIP.
class AmdgpuTarget final : public Target {
public:
  /// The math library's functions get the names of \p Math's.
  explicit AmdgpuTarget(const Target &Math,
                        const TargetSizes &Sizes = CdnaSizes)
      : Target(Sizes), Math(Math) {}

  // Amdgpu.cpp
  std::optional<SharedMemoryLimits>
  sharedMemoryLimits(const Gpu &On) const override;
  bool isKernel(const llvm::Function &F) const override;
  int64_t launchBoundOf(const llvm::Function &Kernel) const override;
  std::optional<std::string> lackedBy(const llvm::Function &Kernel,
                                      const Gpu &On) const override;
  Memory memoryOfAddressSpace(unsigned AddressSpace) const override;
  unsigned addressSpaceOf(Memory Space) const override;
  bool isOwnIntrinsic(const llvm::Function &F) const override;
  CallKind kindOf(const llvm::CallBase &Call) const override;
  std::optional<SpecialRegister>
  registerReadBy(const llvm::CallBase &Call) const override;
  llvm::CallInst *readRegister(llvm::IRBuilderBase &B,
                               SpecialRegister Register) const override;
  const llvm::Value *shuffledValue(const llvm::CallBase &Call) const override;
  bool translate(CodeBuilder &B, const llvm::CallBase &Call) const override;

  // DeviceLibrary.cpp
  const MathCost *mathCostOf(llvm::StringRef Name, bool Fast) const override;
  void prepare(llvm::Module &Code) const override;
  void defineIndexVariables(llvm::Function &Kernel) const override;

  // Intrinsics.cpp
  void lower(llvm::Function &Kernel) const override;

  std::optional<Dim3> requiredBlockOf(const llvm::Function &) const override {
    return std::nullopt;
  }
  RegisterBounds registerBoundsOf(const llvm::Function &) const override {
    return {};
  }
  std::optional<Dim3> clusterOf(const llvm::Function &) const override {
    return std::nullopt;
  }
  bool needsCluster(const llvm::Function &) const override { return false; }
  bool fusesMultiplyAdd(const llvm::Function &) const override { return true; }
  const llvm::Value *incrementedBy(const llvm::CallBase &) const override {
    return nullptr;
  }
  bool isRuntimeFunction(const llvm::Function &F) const override {
    return Math.isRuntimeFunction(F);
  }
  llvm::StringRef mathNameOf(const llvm::Function &F) const override {
    return Math.mathNameOf(F);
  }

  bool hasSlowPath(llvm::StringRef Name) const override {
    return Math.hasSlowPath(Name);
  }

private:
  const Target &Math;
};

/// Null if ocml does not have the function.
const MathCost *ocmlCostOf(llvm::StringRef Name, bool Fast);

/// What follows "llvm.amdgcn."; empty for any other call.
llvm::StringRef amdgcnOperationOf(const llvm::CallBase &Call);

} // namespace roofline

#endif
