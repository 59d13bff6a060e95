#ifndef ROOFLINE_PASSES_KERNELMODEL_H
#define ROOFLINE_PASSES_KERNELMODEL_H

#include "passes/Analysis.h"
#include "passes/ir/ControlFlow.h"
#include "passes/ir/EmittedCode.h"
#include "passes/ir/LastBlock.h"
#include "passes/ir/RegisterPressure.h"
#include "passes/ir/Slice.h"
#include "passes/ir/Unrolling.h"
#include "passes/ir/Work.h"
#include "sampler/Code.h"

namespace roofline {

class SampleSites;

/// A normalised kernel, with all that can be said of it before a launch.
class KernelModel {
public:
  KernelModel(KernelSource From, PassRunner &Passes);

  const llvm::Function &body() const { return *Source.Body; }
  const Target &target() const { return Arch; }
  const TargetSizes &sizes() const { return Arch.sizes(); }
  const Location &where() const { return Source.Where; }
  llvm::ArrayRef<KernelInput> inputs() const { return Source.Inputs; }
  const ControlFlow &flow() const { return Flow; }
  const Slice &slice() const { return Decisive; }
  /// The slice with the addresses for which differsByLane() holds.
  const Slice &sharedSlice() const { return WithShared; }
  /// Whether only the cost of \p Op depends on its lanes' addresses: it goes to
  /// shared memory, or to constant memory with an index for each thread.
  bool differsByLane(const Access &Op) const;
  const Unrolling &unrolling() const { return Unrolled; }
  const EmittedCode &emitted() const { return Emitted; }
  /// Null unless \p V says whether its block has finished last.
  const LastBlockTest *lastBlockTest(const llvm::Value &V) const {
    auto Found = LastBlockTests.find(&V);
    return Found == LastBlockTests.end() ? nullptr : &Found->second;
  }
  /// Null for a block that does nothing which is counted.
  const BlockWork *workOf(const llvm::BasicBlock &Block) const;

  /// The input that \p V is, or loads whole from a fixed place.
  const KernelInput *inputOf(const llvm::Value &V) const;
  /// False if no launch can have FLOPs or global traffic, as in a stub for
  /// another GPU.
  bool mayDoWork() const { return MayDoWork; }
  bool copiesTiles() const { return CopiesTiles; }
  /// Whether its blocks go on to the work of others that have not started.
  bool stealsWork() const { return StealsWork; }
  /// Whether an argument or variable keeps its contents during the launch.
  bool isFixed(const llvm::Value &Holder) const;

  /// The innermost place in the kernel's own file, or in the user's code that
  /// is linked from another, through inlined calls.
  Location locate(const llvm::DebugLoc &At) const;
  /// The innermost place that is not in a library, in any file.
  Location locateInUserCode(const llvm::DebugLoc &At) const;
  /// The place in the kernel's own body that \p At was inlined at, if it was.
  Location callSiteOf(const llvm::DebugLoc &At) const;
  /// The promoted expression that \p At is part of, if any.
  const Promotion *promotionAt(const llvm::DebugLoc &At) const;
  DataHint hintAt(const llvm::DebugLoc &At) const;

  /// Whether a local access goes to an array that cannot stay in registers.
  bool isSpilled(const Access &Local) const { return spilledArray(Local); }
  const LocalArray *spilledArray(const Access &Local) const;
  /// The size of those arrays, per thread.
  uint64_t spilledBytes() const { return SpilledBytes; }

  /// Of the arrays that are read, since a compiler may drop the others.
  int64_t staticSharedBytes() const;
  const RegisterPressure &pressure() const { return Pressure; }
  const std::optional<Resources> &assembled() const { return Source.Assembled; }

  // Few kernels need these, so they are made when they are first asked for.
  const SampleSites &sites() const;
  const sampler::Code &samplerCode() const;

  /// What launch/GridFit.h has found, by question. Guessing a host variable,
  /// choosing sizes and probing others ask much the same.
  mutable std::map<std::string, bool> StaysWithin;
  mutable std::map<std::string, std::array<std::optional<int64_t>, 3>>
      FittedGrids;

private:
  void findSpilledArrays();
  void doubtWorkOfStolenBlocks();
  const llvm::DILocation *userFrame(const llvm::DebugLoc &At) const;
  Location placeOf(const llvm::DILocation *Frame) const;

  KernelSource Source;
  const Target &Arch;
  ControlFlow Flow;
  Unrolling Unrolled;
  EmittedCode Emitted;
  llvm::DenseMap<const llvm::Value *, LastBlockTest> LastBlockTests;
  llvm::DenseMap<const llvm::BasicBlock *, BlockWork> Work;
  llvm::SmallPtrSet<const llvm::Value *, 8> Written;
  llvm::DenseMap<const llvm::Value *, LocalArray> Spilled;
  bool MayDoWork = false, WritesAnywhere = false, CopiesTiles = false,
       StealsWork = false;
  Slice Decisive, WithShared;
  uint64_t SpilledBytes = 0;
  RegisterPressure Pressure;
  mutable std::shared_ptr<const SampleSites> Sites;
  mutable std::optional<sampler::Code> SamplerCode;
};

} // namespace roofline

#endif
