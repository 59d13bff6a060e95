#include "passes/launch/GridFit.h"

#include "passes/Guesses.h"
#include "passes/count/Footprint.h"
#include "passes/lattice/CountPoints.h"
#include "passes/lattice/Rewrite.h"
#include "support/Archive.h"

#include "llvm/IR/InstIterator.h"

#include <numeric>

using namespace llvm;

namespace roofline {

/// The blocks along one axis that reach some access in the given direction, if
/// any access is guarded.
static std::optional<int64_t> guardedLength(const Execution &Of, unsigned Axis,
                                            bool IsWrite) {
  Var Index = Of.blockIndex(Axis);
  std::optional<int64_t> Length;
  for (const SymbolicAccess &T : Of.Accesses)
    if (T.Space == Memory::Global && T.Op->IsWrite == IsWrite)
      for (const Piece &P : Of.Domains[T.DomainIndex].Points.Pieces) {
        Polytope Points = Of.Vars.polytope(P.When, Index);
        // blockIdx == 0 singles out one block, and says nothing of the length.
        if (Points.simplify() &&
            Points.Bounds[0].Hi < Of.Vars.box()[Index].Hi &&
            (Points.Bounds[0].Hi > 0 ||
             P.When.front().Form != Affine::of(Index)))
          Length =
              std::max(Length.value_or(0), Points.Bounds[0].Hi.toInt64() + 1);
      }
  return Length;
}

/// In out[row * pitch + blockIdx.x * 128 + ...], pitch / 128.
static std::optional<int64_t> disjointLength(const Execution &Of, unsigned Axis,
                                             bool IsWrite) {
  std::optional<Integer> Length;
  for (const SymbolicAccess &T : Of.Accesses)
    if (T.Space == Memory::Global && T.Op->IsWrite == IsWrite)
      for (const Piece &P : T.Address.Pieces) {
        Affine Offset = AddressParts(Of.Vars, P.Form).Offset;
        Integer Own = abs(Offset.coeff(Of.blockIndex(Axis)));
        for (const Term &Other : Offset.terms())
          if (Own != 0 && abs(Other.Coeff) >= Own * 2)
            Length =
                lesser(Length.value_or(MaxGrid[Axis]), abs(Other.Coeff) / Own);
      }
  return Length ? std::optional(Length->toInt64()) : std::nullopt;
}

/// 0 if any argument is a guess.
static Integer largestGivenSize(const Launch &Call) {
  Integer Largest = 0;
  for (const auto &[Name, Value] : Call.Args) {
    if (Call.Assumed.contains(Name))
      return 0;
    if (const auto *Whole = std::get_if<Integer>(&Value))
      Largest = greater(Largest, *Whole);
  }
  return Largest;
}

/// The 132 in a persistent kernel's `tile = 132 * i + blockIdx.x`.
static std::optional<int64_t> persistentLength(const Execution &Of) {
  for (const SymbolicAccess &T : Of.Accesses)
    if (const IterationDomain &Where = Of.Domains[T.DomainIndex];
        isAsynchronous(T.Op->How) && !Where.Counters.empty() &&
        !Where.Points.empty())
      for (const Constraint &B : Where.Points.Pieces[0].When)
        if (Integer Step = B.Form.coeff(Where.Counters[0]);
            B.Form.terms().size() == 2 && B.Form.coeff(Of.blockIndex(0)) == 1 &&
            Step > 1 && Step <= MaxGrid[0])
          return Step.toInt64();
  return std::nullopt;
}

/// All of a launch that an execution reads.
static std::string sizingKeyOf(const Launch &Call) {
  return encode(std::tie(Call.Grid, Call.Block, Call.Cluster, Call.Args,
                         Call.Assumed, Call.Pointers));
}

static PartialGrid findGrid(const KernelModel &Kernel, Launch Call,
                            const PartialGrid &Known, Budget *Allowance) {
  constexpr int64_t Headroom = 2;
  Call.Grid = {Known[0].value_or(std::clamp(
                   Call.Grid[0] * Headroom,
                   guess::ImplausibleSize / Call.Block[0], MaxGrid[0])),
               Known[1].value_or(MaxGrid[1]), Known[2].value_or(MaxGrid[2])};
  Execution Of = executeForSizing(Kernel, Call, Allowance);
  PartialGrid Fitted = Known;
  if (!Fitted[0])
    Fitted[0] = persistentLength(Of);
  // A size that the user gave may lie beyond that. So many threads are not
  // tried at first, since indices are more likely to wrap.
  // A grid-stride loop needs none of that, and its stride might wrap.
  bool Strides = any_of(instructions(Kernel.body()), [](const Instruction &I) {
    return specialRegisterOf(I) ==
           SpecialRegister{SpecialRegister::GridSize, 0};
  });
  Integer Given = Strides ? 0 : largestGivenSize(Call);
  for (const Integer &Size : {Given, Integer(Given * Given)}) {
    if (Fitted[0] || Size < guess::ImplausibleSize ||
        guardedLength(Of, 0, true) || guardedLength(Of, 0, false))
      continue;
    Integer Threads =
        Size <= INT32_MAX ? Integer::powerOfTwo(31) : Integer(Size * Headroom);
    Call.Grid[0] = lesser(Threads / Call.Block[0], MaxGrid[0]).toInt64();
    Execution Wider = executeForSizing(Kernel, Call, Allowance);
    for (bool IsWrite : {true, false})
      if (!Fitted[0])
        Fitted[0] = guardedLength(Wider, 0, IsWrite);
  }
  for (auto [Axis, Length] : enumerate(Fitted)) {
    for (auto *Find : {guardedLength, disjointLength})
      for (bool IsWrite : {true, false})
        if (!Length)
          Length = Find(Of, Axis, IsWrite);
    // A pitch that is worked out from gridDim suits any length.
    if (!Known[Axis] && Length == Call.Grid[Axis])
      Length.reset();
  }
  return Fitted;
}

PartialGrid fitGrid(const KernelModel &Kernel, const Launch &Call,
                    const PartialGrid &Known, Budget *Allowance) {
  if (Allowance || Call.Sample)
    return findGrid(Kernel, Call, Known, Allowance);
  auto [Entry, IsNew] =
      Kernel.FittedGrids.try_emplace(sizingKeyOf(Call) + encode(Known));
  if (IsNew)
    Entry->second = findGrid(Kernel, Call, Known, nullptr);
  return Entry->second;
}

bool isGuarded(const KernelModel &Kernel, Launch Call, unsigned Axis) {
  Call.Grid[Axis] = MaxGrid[Axis];
  Execution Of = executeForSizing(Kernel, Call);
  return guardedLength(Of, Axis, true) || guardedLength(Of, Axis, false);
}

static std::optional<int64_t> fitAxis(const KernelModel &Kernel,
                                      const Launch &Call, unsigned Axis) {
  PartialGrid Known{Call.Grid[0], Call.Grid[1], Call.Grid[2]};
  Known[Axis].reset();
  return fitGrid(Kernel, Call, Known)[Axis];
}

std::optional<int64_t> longerFit(const KernelModel &Kernel, const Launch &Call,
                                 unsigned Axis) {
  Launch Fitted = Call;
  Fitted.Grid[Axis] = fitAxis(Kernel, Call, Axis).value_or(0);
  auto Reach = [&](const Launch &Of) {
    return count(Kernel, Of, Gpu()).Bytes[UniqueBytes].total();
  };
  if (Fitted.Grid[Axis] > Call.Grid[Axis] && isLaunchable(Fitted.Grid, false) &&
      Reach(Fitted) > Reach(Call))
    return Fitted.Grid[Axis];
  return std::nullopt;
}

int64_t lastUsefulBlock(const KernelModel &Kernel, Launch Call) {
  constexpr int64_t Reach = 8;
  auto CountAt = [&](int64_t Blocks) {
    Call.Grid[0] = Blocks;
    return count(Kernel, Call, Gpu());
  };
  int64_t Guess = Call.Grid[0], Low = 2,
          High = std::min(Reach * Guess, MaxGrid[0]);
  // Blocks past the last tile reach nothing new, or divide by zero.
  auto Adds = [&](int64_t Blocks) {
    Counts With = CountAt(Blocks);
    return !With.first(Assumption::Address) && !With.first(Assumption::Data) &&
           !With.first(Assumption::Approximation) &&
           With.Bytes[UniqueBytes].total() >
               CountAt(Blocks - 1).Bytes[UniqueBytes].total();
  };
  if (Adds(High) || !Adds(Low) ||
      (Adds(std::max(Guess, Low)) && !Adds(Guess + 1)))
    return Guess;
  while (High - Low > 1) {
    int64_t Middle = std::midpoint(Low, High);
    (Adds(Middle) ? Low : High) = Middle;
  }
  return Low;
}

std::optional<int64_t> shorterFit(const KernelModel &Kernel, const Launch &Call,
                                  const Launch &Before, unsigned Axis) {
  std::optional<int64_t> Now = fitAxis(Kernel, Call, Axis);
  if (!Now || *Now >= Call.Grid[Axis])
    return std::nullopt;
  // n / 256 + 1 has a block to spare.
  int64_t Spare = Call.Grid[Axis] - fitAxis(Kernel, Before, Axis).value_or(-1);
  return Spare == 0 || Spare == 1 ? Now : std::nullopt;
}

static bool runsTooLong(const Execution &Of) {
  auto Volume = [](Box Sides) {
    double Points = 1;
    for (const Range &Side : Sides)
      Points *= Side.size().toDouble();
    return Points;
  };
  Budget Steps(budget::SizingSteps);
  for (const IterationDomain &Domain : Of.Domains) {
    SmallVector<Var> Spanned = Of.spanned(Domain);
    if (Volume(to_vector(map_range(Spanned, [&](Var V) {
          return Of.Vars.box()[V];
        }))) <= guess::MostIterations)
      continue;
    for (const Piece &P : Domain.Points.Pieces)
      if (none_of(P.When, [&](const Constraint &Each) {
            return Of.Vars.randomOf(Each);
          }))
        if (std::optional<Integer> Points =
                countPoints(Of.Vars.polytope(P.When, Spanned), Steps);
            Points && Points->toDouble() > guess::MostIterations)
          return true;
  }
  return false;
}

static bool spansAtMost(const KernelModel &Kernel, const Launch &Call,
                        int64_t Bytes) {
  Execution Of = executeForSizing(Kernel, Call);
  if (runsTooLong(Of))
    return false;
  for (const SymbolicAccess &T : Of.Accesses)
    if (T.Space == Memory::Global)
      for (const Piece &P : T.Address.Pieces) {
        AddressParts Parts(Of.Vars, P.Form);
        for (const Term &Unknown : Parts.Unknown.terms())
          if (Of.Vars.as<var::Unknown>(Unknown.V)->IsBounded)
            Parts.Offset.addTerm(Unknown.V, Unknown.Coeff);
        if (Parts.Offset.range(Of.Vars.box()).size() <= Bytes)
          continue;
        Polytope Points = Of.Vars.polytope(P.When, {}, Parts.Offset);
        Budget Steps(budget::RangeSteps);
        if (reduce(Points, Steps) &&
            Points.Tracked[0].range(Points.Bounds).size() > Bytes)
          return false;
      }
  return Of.LargestProduct < guess::ImplausibleSize;
}

bool staysWithin(const KernelModel &Kernel, const Launch &Call, int64_t Bytes) {
  if (Call.Sample)
    return spansAtMost(Kernel, Call, Bytes);
  auto [Entry, IsNew] =
      Kernel.StaysWithin.try_emplace(sizingKeyOf(Call) + encode(Bytes));
  if (IsNew)
    Entry->second = spansAtMost(Kernel, Call, Bytes);
  return Entry->second;
}

} // namespace roofline
