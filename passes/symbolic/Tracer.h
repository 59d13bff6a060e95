#ifndef ROOFLINE_PASSES_SYMBOLIC_TRACER_H
#define ROOFLINE_PASSES_SYMBOLIC_TRACER_H

#include "passes/symbolic/Arithmetic.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

#include <unordered_map>

namespace roofline {

struct LoopSolution;

/// The function's body, or iterations of one loop: a single one, or all at once
/// through a counter. Everything in it is worked out on demand.
struct Frame {
  Frame *Parent = nullptr;
  const llvm::Loop *Level = nullptr;
  /// Where the frame's first block runs.
  Region Domain;
  llvm::SmallVector<Var, 4> Counters;

  /// The header's phis are Start + Step * Iteration, if Steps has them.
  const LoopSolution *Solution = nullptr;
  Piecewise Iteration;
  /// The trip count is assumed, so exits that data decide are not taken.
  bool IgnoresDataExits = false;
  bool SeeksWrap = false;

  // References into these stay valid while more is worked out.
  std::unordered_map<const llvm::Value *, Piecewise> Values;
  /// Where each block runs: given the first block, and absolutely.
  std::unordered_map<const llvm::BasicBlock *, Region> Reach, Domains;
  std::unordered_map<const llvm::Loop *, std::shared_ptr<LoopSolution>>
      Children;
};

/// How a loop runs within one frame of its parent.
struct LoopSolution {
  /// Where the preheader runs: in the parent's frame, and absolutely.
  Region Entry, Domain;
  /// Why there are no iterations but those in Bodies.
  Doubts NoMore;
  llvm::SmallDenseMap<const llvm::PHINode *, Piecewise> Steps;
  /// Together, every iteration.
  std::deque<Frame> Bodies;
  /// The iterations that may leave the loop, and where in the parent they run.
  std::vector<std::pair<Frame *, Region>> Last;
  std::unique_ptr<Frame> Final;
  /// If the trip count is assumed: picks among the exit edges.
  std::optional<Piecewise> ExitChoice;
};

/// Executes a kernel on piecewise-affine values.
class Tracer {
public:
  using Indices = std::array<Affine, 3>;
  Tracer(const KernelModel &Kernel, const Launch &Call, Scenario Data,
         Indices Thread, Indices Block, Trace &Out);

  void run(Budget &Steps);

private:
  /// One way to take an edge. Values that it carries come from Source, which is
  /// null if they cannot be known.
  struct Passage {
    Region When;
    Frame *Source;
  };

  /// What the exits of a loop say of its length.
  struct TripGuess {
    /// The number of the last iteration, if an exit that is affine gives one.
    std::optional<Piecewise> LastIteration;
    /// The coins that also decide exits: the gravest, and if any is Nonlinear.
    const Variable *Coin = nullptr;
    bool Nonlinear = false;
    Doubts RestsOn;
  };

  // Tracer.cpp: where blocks run.
  void walk(Frame &F);
  const Region &reach(Frame &F, const llvm::BasicBlock &Block);
  const Region &domain(Frame &F, const llvm::BasicBlock &Block);
  Region branch(Frame &F, const llvm::BasicBlock &From,
                const llvm::BasicBlock &To);
  llvm::SmallVector<Passage, 1> passages(Frame &F, const llvm::BasicBlock &From,
                                         const llvm::BasicBlock &To);
  Region edge(Frame &F, const llvm::BasicBlock &From,
              const llvm::BasicBlock &To);
  void limit(Region &Where, const llvm::Instruction &At);
  Arithmetic arithmetic(const Frame &F, const llvm::Instruction &At);

  // Recording.cpp: the trace's entries.
  size_t addOccasion(Region Domain, llvm::ArrayRef<Var> Counters);
  void record(Frame &F, const BlockWork &Work, size_t OccasionIndex);
  bool followsAddress(const Access &Op) const;
  void recordAccess(Frame &F, const BlockWork &Work, const Access &Op,
                    size_t OccasionIndex);
  void recordSized(const BlockWork &Work, const Access &Op,
                   size_t OccasionIndex, const Integer &Bytes,
                   const Piecewise &Address);
  void recordUnreached(const llvm::Loop &L, const Doubts &RestsOn);
  Doubts doubtAddress(const Access &Op, const Piecewise &Address);

  // Values.cpp: what instructions compute.
  const Piecewise &value(Frame &F, const llvm::Value &V);
  /// A boolean as pieces of 1 and 0, for its user \p At.
  Piecewise condition(Frame &F, const llvm::Value &V,
                      const llvm::Instruction &At);
  Piecewise evaluate(Frame &F, const llvm::Instruction &I);
  Piecewise evaluateOutside(const llvm::Value &V);
  Piecewise binaryByLanes(Frame &F, const llvm::BinaryOperator &I);
  Piecewise merge(Frame &F, const llvm::PHINode &Phi);
  Piecewise select(Frame &F, const llvm::SelectInst &Choice);
  Piecewise offset(Frame &F, const llvm::GetElementPtrInst &Element);
  Piecewise convert(Frame &F, const llvm::CastInst &Cast);
  Piecewise call(Frame &F, const llvm::CallBase &Callee);
  Piecewise foldByCases(Frame &F, const llvm::Instruction &I);
  Affine linearThread() const;
  std::optional<Affine> specialRegister(SpecialRegister Register);
  bool isWarpUniform(const Piecewise &Value);
  Piecewise varyingUnknown(Frame &F, const llvm::Instruction &I, Cause Why);
  unsigned widthOf(const llvm::Value &V) const;

  // Inputs.cpp: arguments and the contents of memory.
  /// Of \p Object, or of what the pointer at \p PointerOffset in it points to.
  Affine addressOf(const llvm::Value &Object, int64_t PointerOffset = -1,
                   const KernelInput *Input = nullptr);
  const Piecewise &input(const KernelInput &Input);
  Piecewise load(Frame &F, const llvm::LoadInst &Load);
  std::optional<Piecewise> loadFixed(Frame &F, const llvm::LoadInst &Load,
                                     const Piecewise &Address);
  std::optional<Piecewise> contents(const llvm::LoadInst &Load,
                                    const llvm::Value &Holder, int64_t Offset);
  Doubts doubtSize(llvm::StringRef Key, const llvm::Twine &Name,
                   const llvm::Twine &Value);

  // Loops.cpp: how often a loop runs.
  LoopSolution &solve(Frame &Parent, const llvm::Loop &L);
  void enter(Frame &Body, Frame &Parent, const llvm::Loop &L, Region Domain);
  Piecewise carried(Frame &F, const llvm::PHINode &Phi);
  bool findSteps(Frame &Parent, const llvm::Loop &L, LoopSolution &Into);
  Frame &addCountedBody(Frame &Parent, const llvm::Loop &L,
                        const Piecewise &LastIteration, LoopSolution &Into);
  bool solveInClosedForm(Frame &Parent, const llvm::Loop &L,
                         const TripGuess &Guess, LoopSolution &Into);
  bool stepsHold(Frame &Body, const Region &Continues);
  bool unroll(Frame &Parent, const llvm::Loop &L, size_t MaxIterations,
              LoopSolution &Into);
  void assumeTrips(Frame &Parent, const llvm::Loop &L, const TripGuess &Guess,
                   LoopSolution &Into);
  bool isEmpty(const Region &Where);

  // TripCount.cpp: when the exits are first taken.
  Region exits(Frame &Body);
  TripGuess guessTrips(Frame &Parent, const llvm::Loop &L,
                       const LoopSolution &Solution, bool SeeksWrap);

  const KernelModel &Kernel;
  const ControlFlow &Flow;
  const Slice &Followed;
  const Launch &Call;
  Scenario Data;
  Indices Thread, Block;
  Trace &Out;
  Space &Vars;
  Frame Root;
  std::unordered_map<const KernelInput *, Piecewise> Inputs;
  /// What was read from an address that is the same for all threads.
  std::map<std::pair<Affine, unsigned>, Piecewise> UniformLoads;
};

} // namespace roofline

#endif
