#ifndef ROOFLINE_PASSES_BUDGETS_H
#define ROOFLINE_PASSES_BUDGETS_H

// Every limit on the work of the analysis. They are in steps or sizes and never
// in seconds, so that every machine gives the same answer. Running into one
// costs precision, which the labels then show, and never gives a wrong `exact`.

#include <cstddef>
#include <cstdint>

namespace roofline {

/// An allowance of steps. Spending also draws on the enclosing budget.
class Budget {
public:
  explicit Budget(int64_t Steps, Budget *Enclosing = nullptr)
      : Left(Steps), Enclosing(Enclosing) {}

  /// False once the allowance is gone.
  bool spend(uint64_t Steps = 1) {
    Left -= static_cast<int64_t>(Steps);
    if (Enclosing)
      Enclosing->spend(Steps);
    return !exhausted();
  }
  bool exhausted() const {
    return Left < 0 || (Enclosing && Enclosing->exhausted());
  }
  int64_t left() const { return Left; }

private:
  int64_t Left;
  Budget *Enclosing;
};

namespace budget {

// Reading host code (plugin/host). It runs in the user's compile, and must
// neither take long nor fill the stack.

/// Each launch is counted in full, and more than a few tell nothing new.
inline constexpr size_t LaunchesPerKernel = 8;
/// The ways of reaching one launch that are read, of which the largest stay,
/// and the levels of callers. The ways multiply with each level.
inline constexpr size_t CallsPerSite = 64;
inline constexpr int CallerDepth = 3;
/// For one launch: the calls that are entered, the returns that are looked at,
/// the nesting of definitions, and the assignments that may name a function or
/// an array. These end recursion, and chains that grow exponentially.
inline constexpr int HostCalls = 256, HostReturns = 256, HostDepth = 256,
                     HostCandidates = 4096;
/// The results of a host function with this many returns are kept.
inline constexpr size_t TableReturns = 16;
/// The helpers that a reference is followed through; they may be recursive.
inline constexpr int HelperDepth = 8;
/// The functions of a library that are searched for the kernels behind a call.
inline constexpr size_t LibraryFunctions = 4000;
/// The statements before a launch that are searched for an early return.
inline constexpr size_t GuardingStatements = 256;

// Normalising (ir/).

/// No function grows past this by inlining or unrolling.
inline constexpr unsigned FunctionInstructions = 50000;
/// A tree of calls grows exponentially when it is inlined, which the user's
/// compiler need not do. While a compile waits, inlining may add this much to
/// a module, and so much for each of its instructions. Small callees are free.
inline constexpr int64_t InlinedInstructions = 20000,
                         InlinedPerInstruction = 10;
inline constexpr unsigned SmallCallee = 500;
/// Rotating one loop, or hoisting from it, can cost as much as the function is
/// long. Past this, neither is done.
inline constexpr size_t LoopsTimesInstructions = 500000;
/// Steps that are repeated, since one round can enable another: inlining turns
/// indirect calls into direct ones, unpacking a struct frees a variable, and
/// unrolling makes the next loop innermost.
inline constexpr int InliningRounds = 3, UnpackingRounds = 4,
                     IndexArrayRounds = 12, UnrollingRounds = 8;
/// The longest loop that is unrolled to split an array of indices.
inline constexpr unsigned IndexArrayTrips = 64;
/// How far back a hoisted load looks for its store, which is close if anywhere.
inline constexpr unsigned ForwardingInstructions = 32, ForwardingBlocks = 4;
/// What unrolling may add to the copy that stands for the machine code. It is
/// more where whole operations fold, since leaving those in can overstate the
/// work many times.
inline constexpr int64_t UnrolledInstructions = 4000, UnrolledToFold = 60000;

// Assembling (engine/).

/// The assembler takes a second or more for a kernel of this many instructions:
/// normalised, and then optimised. Larger ones get an estimate.
inline constexpr unsigned AssembledInstructions = 20000,
                          OptimizedInstructions = 60000;
/// A matrix operation may expand to many instructions: 8192 take a minute.
inline constexpr unsigned AssembledMatrixOperations = 2000;

// Symbolic execution (symbolic/).

/// One launch. It is a few tenths of a second; most kernels need a hundredth.
inline constexpr int64_t ExecutionSteps = 300000;
/// One of the many executions that only choose a size or a grid.
inline constexpr int64_t SizingSteps = 20000;
/// One proof that a region is empty, so that it cannot starve the rest.
inline constexpr int64_t EmptinessSteps = 10000;
/// Operations multiply the pieces of their operands. A value with more becomes
/// unknown, and a region random.
inline constexpr size_t Pieces = 128;
/// Cases that guessed conditions tell apart are worth less.
inline constexpr size_t RandomPieces = 16;
/// An operation that is not affine is exact if an operand takes this few
/// values, which lets a lane's number through.
inline constexpr int64_t EnumeratedValues = 64;
/// A value that wraps more often gets a quotient, not a piece for each turn.
inline constexpr int64_t WrapTurns = 4;
/// The runs of ones in a mask, each of which takes two quotients.
inline constexpr unsigned MaskRuns = 4;
/// The rounds of a hash would add up thousands of unknowns in one sum, and each
/// step costs as many. Past this they are merged.
inline constexpr size_t SumTerms = 24;
/// The quotients that are replaced by their numerators to tighten a range.
inline constexpr int OpenedQuotients = 8;
/// Iterations that are executed one by one: when there is no other way, and
/// when that only makes addresses exact or data also end the loop.
inline constexpr int64_t UnrolledIterations = 1024, FewUnrolledIterations = 64;
/// Unrolling stops when the region that goes on has this many constraints.
inline constexpr size_t UnrolledConstraints = 128;
/// It also stops at an iteration of so many steps, if their number has doubled
/// so often in a row: each iteration is splitting every case of the last.
inline constexpr int64_t SplittingSteps = 2500, SplittingRounds = 3;
/// All the iterations of one loop, where the sizes are guesses and no count can
/// be exact.
inline constexpr int64_t UnrollingStepsOnGuesses = 20000;

// Counting (count/, lattice/).

/// The domains and footprints of one launch; a few tenths of a second.
inline constexpr int64_t CountSteps = 600000;
/// The share of that for one domain, and for one array's footprint, so that one
/// hard shape leaves the others exact.
inline constexpr int64_t DomainSteps = 60000, FootprintSteps = 150000;
/// Rounding a footprint up to sectors, which only DRAM's estimate needs.
inline constexpr int64_t SectorSteps = 20000;
/// Working sets in L2, and those of one block in L1. Both give estimates.
inline constexpr int64_t L2Steps = 60000, L1Steps = 60000;
/// The random walks that estimate a domain which could not be counted: as many
/// as the steps allow between these.
inline constexpr int64_t FewestWalks = 4, MostWalks = 256;
/// Single threads settle what is not affine. A launch of no more than
/// SampledThreads is executed whole; too few make no sample.
inline constexpr int64_t SampleSteps = 100000, SampledThreads = 256,
                         FewestSampledThreads = 4;
/// Splitting a polytope recurses, and must not fill the stack.
inline constexpr unsigned SplitDepth = 200;
/// The proof that no two points touch one byte, which is only a short cut.
inline constexpr int64_t OverlapSteps = 2000;
/// Propagating bounds can creep one unit a round.
inline constexpr int PropagationRounds = 8;
/// Joining patterns. Neighbours in a stencil or an unrolled loop are near in
/// address order, so each looks back at only a few.
inline constexpr size_t PatternRounds = 4, PatternLookBack = 16;

// Sampling with no data (sample/), in the sampler's steps.

/// For one launch; the most is a few hundredths of a second. So many of them
/// take as long as one step of the others.
inline constexpr int64_t FewestSamplerSteps = 100000, SamplerSteps = 4000000,
                         SamplerStepsPerStep = 40;
/// Where the sizes are guesses, a closer sample would be no nearer the truth.
inline constexpr int64_t SamplerStepsOnGuesses = 400000;
/// A larger device variable is no table of constants.
inline constexpr uint64_t SampledVariableBytes = 1 << 20;
/// A branch round so few instructions, and no work, is not worth a sample.
inline constexpr size_t IdleInstructions = 8;

// Following warps (warp/).

/// For one launch. A step is one constraint or address, for one warp.
inline constexpr int64_t WarpSteps = 100000;
/// The warps of one access are all evaluated if they have this few shapes, and
/// otherwise sampled, with some tries for each that has an active lane. Once
/// the steps are spent, FewWarps have to do.
inline constexpr int64_t EnumeratedWarps = 256, SampledWarps = 32,
                         TriesPerWarp = 8, FewWarps = 4;
/// The start of a long copy, or of a long unrolled loop, stands for the rest.
inline constexpr int64_t RequestsPerCopy = 64, JoinedIterations = 64,
                         JoinedAccesses = 16384;
/// The stores and loads of an array that are tried against each other. Unrolled
/// code has many of both, and the first store tells most.
inline constexpr size_t StoresTried = 8;
/// The copies of a loaded value that are followed to find its type.
inline constexpr size_t CopiesFollowed = 64;

// Choosing launches (launch/) and finding formulas (formula/).

/// The launches of one name that are judged where only findings are wanted.
/// Hundreds of instantiations seldom show more than the first few do.
inline constexpr size_t LaunchesPerTemplate = 12;
/// The kernels that have a say in the guess for a host variable.
inline constexpr size_t KernelsPerVariable = 12;
/// The addresses that are taken apart to find pitches, and the steps for each.
inline constexpr size_t MeshAddresses = 64;
inline constexpr int64_t MeshSteps = 400;
/// Tightening the range of one address, which need not be the tightest.
inline constexpr int64_t RangeSteps = 200;
/// The nodes and the choices of one host pointer. Shared nodes could make a
/// walk take exponential time.
inline constexpr int OffsetNodes = 256, PointerChoices = 32;
/// All counts for one launch's formulas, and again for its crossovers. The
/// second is for a user who asked for them.
inline constexpr int64_t FormulaSteps = 150000, ThoroughFormulaSteps = 1500000;
/// Charged for each of those counts, since even the simplest takes some time.
inline constexpr int64_t StepsPerRecount = 200;
/// The highest power of one size; each takes another count.
inline constexpr unsigned FormulaDegree = 4;

} // namespace budget
} // namespace roofline

#endif
