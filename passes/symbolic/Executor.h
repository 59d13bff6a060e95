#ifndef ROOFLINE_PASSES_SYMBOLIC_EXECUTOR_H
#define ROOFLINE_PASSES_SYMBOLIC_EXECUTOR_H

#include "passes/ir/Markers.h"
#include "passes/symbolic/Arithmetic.h"
#include "passes/symbolic/LoopSolver.h"

namespace roofline {

/// Executes a kernel on piecewise-affine values. Values and regions are worked
/// out on demand, and kept in their frames.
class Executor final : FrameEvaluator {
public:
  using Indices = std::array<Affine, 3>;

  /// If there is a \p Log, the solution of each loop is printed to it.
  Executor(Execution &Out, const Launch &Call, Indices Thread, Indices Block,
           llvm::raw_ostream *Log = nullptr)
      : Out(Out), Vars(Out.Vars), Kernel(Out.Kernel), Flow(Kernel.flow()),
        Call(Call), Thread(std::move(Thread)), Block(std::move(Block)),
        Log(Log) {}

  void run(Budget &Steps);

private:
  /// One way to take an edge. Values that it carries come from Source, which is
  /// null if they cannot be known.
  struct EdgePath {
    Region When;
    Frame *Source;
  };

  // Executor.cpp: where blocks run.
  void walk(Frame &F);
  const Region &reach(Frame &F, const llvm::BasicBlock &Block);
  const Region &domain(Frame &F, const llvm::BasicBlock &Block);
  Region branch(Frame &F, const llvm::BasicBlock &From,
                const llvm::BasicBlock &To);
  llvm::SmallVector<EdgePath, 1> pathsAlong(Frame &F,
                                            const llvm::BasicBlock &From,
                                            const llvm::BasicBlock &To);
  Region edge(Frame &F, const llvm::BasicBlock &From,
              const llvm::BasicBlock &To) override;
  Affine lastOfShared(const Integer &Trips) override;
  LoopSolution &solve(Frame &Parent, const llvm::Loop &L);
  Arithmetic arithmetic(const Frame &F, const llvm::Instruction &At);

  // Effects.cpp: the block runs and accesses of the result.
  size_t addDomain(Region Domain, llvm::ArrayRef<Var> Counters);
  void addRun(Frame &F, const llvm::BasicBlock &Block, const BlockWork &Work,
              size_t DomainIndex);
  bool followsAddress(const Access &Op) const;
  void addAccess(Frame &F, const BlockWork &Work, const Access &Op,
                 size_t DomainIndex);
  void addSizedAccess(const BlockWork &Work, const Access &Op,
                      size_t DomainIndex, const Integer &Bytes,
                      const Piecewise &Address);
  void addUnreached(const llvm::Loop &L, const AssumptionSet &RestsOn);
  AssumptionSet assumeAddress(const Access &Op, const Piecewise &Address);

  void addRepetition(Frame &F, const llvm::BasicBlock &Block,
                     const Repetition &Work, size_t DomainIndex);
  void addAnnouncement(Frame &F, const llvm::Use &Bytes, size_t DomainIndex);

  // Tiles.cpp: copies with a tensor map.
  struct TileAccess;
  void addTileAccess(Frame &F, const BlockWork &Work, const Access &Op,
                     const TileCopy &Copy, size_t DomainIndex);
  const KernelInput *tensorBehind(const Affine &Map);
  TensorMap madeMap(Frame &F, TileAccess &Tile);
  Affine unnamedTensor(const Affine &Map);
  TileIssue issueOf(const TileAccess &Tile) const;
  void mergeLanes(TileAccess &Tile);
  void addBox(const TileAccess &Tile, const TensorMap &Map);
  void addOpenTile(Frame &F, TileAccess Tile,
                   const std::optional<TensorMap> &Map);
  void addSharedTile(Frame &F, const TileAccess &Tile, const Integer &Bytes);

  // Values.cpp: what instructions compute.
  const Piecewise &value(Frame &F, const llvm::Value &V) override;
  /// A boolean as pieces of 1 and 0, for its user \p At.
  Piecewise condition(Frame &F, const llvm::Value &V,
                      const llvm::Instruction &At);
  Piecewise evaluate(Frame &F, const llvm::Instruction &I);

  Piecewise evaluateOutside(const llvm::Value &V);
  Piecewise binaryByLanes(Frame &F, const llvm::BinaryOperator &I);
  Piecewise delayed(Frame &F, const llvm::PHINode &Phi, const Piecewise &Start);
  Piecewise carried(Frame &F, const llvm::PHINode &Phi);
  Piecewise afterAssumedTrips(Frame &F, const llvm::PHINode &Phi,
                              const llvm::Instruction &Defined, Cause Why);
  Piecewise merge(Frame &F, const llvm::PHINode &Phi);
  Piecewise select(Frame &F, const llvm::SelectInst &Choice);
  Piecewise offset(Frame &F, const llvm::GetElementPtrInst &Element);
  Piecewise convert(Frame &F, const llvm::CastInst &Cast);
  Piecewise call(Frame &F, const llvm::CallBase &Callee);
  Piecewise foldByCases(Frame &F, const llvm::Instruction &I);
  bool onlyWaits(const llvm::Loop *L) const;
  Piecewise varyingUnknown(Frame &F, const llvm::Instruction &I, Cause Why);

  // Arrivals.cpp: the order of the blocks.
  Piecewise finishesLast(Frame &F, const llvm::Instruction &I,
                         const LastBlockTest &Test);
  std::optional<Piecewise> arrivesFirst(Frame &F, const llvm::ICmpInst &Test);

  // Threads.cpp: a thread's place, and what a warp's lanes have in common.
  Affine linearThread() const;
  std::optional<Affine> specialRegister(SpecialRegister Register);
  bool isWarpUniform(const Affine &Form) const;
  bool isWarpUniform(const Guard &When) const;
  bool isWarpUniform(const Piecewise &Value) const;
  bool numbersLanes(Affine Form) const;

  // Loads.cpp: arguments and the contents of memory.
  /// Of \p Object, or of what the pointer at \p PointerOffset in it points to.
  Affine addressOf(const llvm::Value &Object, int64_t PointerOffset = -1,
                   const KernelInput *Input = nullptr);
  const Piecewise &input(const KernelInput &Input);
  Piecewise load(Frame &F, const llvm::LoadInst &Load);
  std::optional<Piecewise> loadFixed(Frame &F, const llvm::LoadInst &Load,
                                     const Piecewise &Address);
  std::optional<Piecewise> contents(const llvm::LoadInst &Load,
                                    const llvm::Value &Holder, int64_t Offset);
  AssumptionSet assumeSize(llvm::StringRef Key, const llvm::Twine &Name,
                           const llvm::Twine &Value);

  Execution &Out;
  Space &Vars;
  const KernelModel &Kernel;
  const ControlFlow &Flow;
  const Launch &Call;
  Indices Thread, Block;
  llvm::raw_ostream *Log;
  Frame Root;
  std::unordered_map<const KernelInput *, Piecewise> Inputs;
  /// What was read from an address that is the same for all threads.
  std::map<std::pair<Affine, unsigned>, Piecewise> UniformLoads;
  /// By the address of a map that no input describes.
  std::map<Affine, Var> UnnamedTensors;
};

} // namespace roofline

#endif
