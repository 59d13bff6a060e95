#include "passes/launch/Pointers.h"

#include "passes/count/Footprint.h"
#include "passes/lattice/Rewrite.h"
#include "passes/launch/HostAddress.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace roofline {
namespace {

struct Member {
  std::string Name;
  HostAddress At;
};

/// Pointers at known distances from each other.
struct Group {
  std::vector<Member> Members;
  /// Whether those distances might be others.
  bool IsUnsure = false;

  const HostAddress &first() const { return Members.front().At; }
  std::string name() const {
    constexpr size_t MostNamed = 3;
    return join(map_range(ArrayRef(Members).take_front(MostNamed),
                          [](const Member &Each) { return Each.Name; }),
                "/") +
           (Members.size() > MostNamed ? "/..." : "");
  }
};

std::vector<Group> groupsOf(const std::map<std::string, Size> &Pointers,
                            const SizeBindings &Values) {
  // Far beyond any array, and near enough for addresses not to wrap.
  constexpr int64_t Farthest = int64_t{1} << 48;
  std::vector<Group> Groups;
  for (const auto &[Name, Tree] : Pointers) {
    HostAddress At(Tree, Values);
    if (!At.Base || abs(At.Offset) > Farthest)
      continue;
    auto Same = find_if(Groups, [&](const Group &Each) {
      return Each.first().Base == At.Base &&
             Each.first().OpenTerms == At.OpenTerms;
    });
    Group &Into = Same == Groups.end() ? Groups.emplace_back() : *Same;
    Into.Members.push_back({Name, At});
    Into.IsUnsure |=
        Into.Members.size() > 1 &&
        (!At.OpenTerms.empty() || At.Rereads != Into.first().Rereads);
  }
  return Groups;
}

/// \p Parts is \p Whole, split where the kernel's accesses do not overlap.
void addTargets(ArrayRef<Group> Parts, const Group &Whole,
                const std::string &MayOverlap, const TargetSizes &Sizes,
                std::map<std::string, PointerTarget> &Into) {
  for (const Group &Part : Parts) {
    Integer Lowest = Part.first().Offset;
    bool HasGuess = false;
    for (const Member &Each : Part.Members) {
      Lowest = lesser(Lowest, Each.At.Offset);
      HasGuess |= Each.At.RestsOnGuess;
    }
    Lowest -= mod(Lowest, Integer(Sizes.AllocationAlignment));
    for (const auto &[Name, At] : Part.Members)
      if (PointerTarget To{Part.name(), Integer(At.Offset - Lowest).toInt64(),
                           MayOverlap,
                           Whole.IsUnsure || !MayOverlap.empty() ||
                               (HasGuess && Part.Members.size() > 1),
                           At.Granule % Sizes.SectorBytes != 0};
          To != PointerTarget{Name})
        Into[Name] = std::move(To);
  }
}

std::map<std::string, PointerTarget>
targetsOf(ArrayRef<Group> Groups, const TargetSizes &Sizes,
          function_ref<std::vector<Group>(const Group &)> Split) {
  std::vector<std::vector<Group>> Parts;
  std::map<std::string, PointerTarget> Targets;
  for (const Group &Each : Groups) {
    const Group *Other =
        find_if(Groups.take_front(Parts.size()), [&](const Group &Earlier) {
          return Earlier.first().mayShareAllocation(Each.first());
        });
    Parts.push_back(Split(Each));
    addTargets(Parts.back(), Each,
               Other == &Each ? "" : Parts[Other - Groups.data()][0].name(),
               Sizes, Targets);
  }
  return Targets;
}

/// Whether the distance between two pointers may decide what the kernel does.
bool relatesPointers(const KernelModel &Kernel) {
  return any_of(instructions(Kernel.body()), [&](const Instruction &I) {
    return Kernel.sharedSlice().contains(I) &&
           (isa<PtrToIntInst>(I) ||
            (isa<ICmpInst>(I) && I.getOperand(1)->getType()->isPointerTy() &&
             !isa<Constant>(I.getOperand(1))));
  });
}

/// The offsets that each pointer reaches, without the parts that data decide.
std::map<std::string, Range> reachOf(const KernelModel &Kernel,
                                     const Launch &Call, Budget *Allowance) {
  const Range Anywhere{INT64_MIN, INT64_MAX};
  Execution Of = executeForSizing(Kernel, Call, Allowance);
  std::map<std::string, Range> Reach;
  for (const SymbolicAccess &T : Of.Accesses)
    if (T.Space == Memory::Global)
      for (const Piece &P : T.Address.Pieces) {
        AddressParts Parts(Of.Vars, P.Form);
        Polytope Points = Of.Vars.polytope(P.When, {}, Parts.Offset);
        if (Budget Steps(budget::RangeSteps); !reduce(Points, Steps))
          continue;
        Range Here = Points.Tracked[0]
                         .range(Points.Bounds)
                         .intersect(Of.Vars.range(Parts.Offset));
        Here.Hi += T.Bytes - 1;
        if (Of.Vars.any<var::Unknown>(Parts.Unknown, [](const var::Unknown &V) {
              return V.Because == Cause::Nonlinear;
            }))
          Here = Anywhere;
        Range &SoFar =
            Reach.try_emplace(arrayName(Of.Vars, P.Form), Here).first->second;
        SoFar = SoFar.hull(Here);
      }
  return Reach;
}

/// Cuts \p Whole wherever no pointer reaches the sectors of the next.
std::vector<Group> splitByReach(Group Whole,
                                const std::map<std::string, Range> &Reach,
                                int64_t SectorBytes) {
  auto Sectors = [&](const Member &Each) {
    auto Found = Reach.find(Each.Name);
    Range Bytes = Found == Reach.end() ? Range{0, 0} : Found->second;
    // A pointer is in the array whose start it names, whatever it reaches.
    Bytes = Bytes.hull({0, 0});
    return Range{floorDiv(Bytes.Lo + Each.At.Offset, Integer(SectorBytes)),
                 floorDiv(Bytes.Hi + Each.At.Offset, Integer(SectorBytes))};
  };
  sort(Whole.Members, [&](const Member &A, const Member &B) {
    return std::pair(Sectors(A).Lo, A.Name) < std::pair(Sectors(B).Lo, B.Name);
  });
  std::vector<Group> Parts;
  Integer End;
  for (const Member &Each : Whole.Members) {
    Range Own = Sectors(Each);
    if (Parts.empty() || Own.Lo > End) {
      Parts.emplace_back();
      End = Own.Hi;
    }
    Parts.back().Members.push_back(Each);
    End = greater(End, Own.Hi);
  }
  return Parts;
}

} // namespace

std::map<std::string, PointerTarget>
targetsOf(const std::map<std::string, Size> &Pointers,
          const SizeBindings &Values, const TargetSizes &Sizes) {
  return targetsOf(groupsOf(Pointers, Values), Sizes,
                   [](const Group &Whole) { return std::vector{Whole}; });
}

void placePointers(const KernelModel &Kernel,
                   std::map<std::string, Size> Pointers,
                   const SizeBindings &Values, Launch &Call,
                   Budget *Allowance) {
  std::erase_if(Pointers, [&](const auto &Each) {
    auto Given = Call.Args.find(Each.first);
    return Given != Call.Args.end() && toDouble(Given->second) == 0;
  });
  Call.Pointers.clear();
  std::optional<std::map<std::string, Range>> Reach;
  Call.Pointers = targetsOf(
      groupsOf(Pointers, Values), Kernel.sizes(), [&](const Group &Whole) {
        if (all_of(Whole.Members,
                   [&](const Member &Each) {
                     return Each.At.Offset == Whole.first().Offset;
                   }) ||
            relatesPointers(Kernel))
          return std::vector{Whole};
        if (!Reach)
          Reach = reachOf(Kernel, Call, Allowance);
        return splitByReach(Whole, *Reach, Kernel.sizes().SectorBytes);
      });
}

} // namespace roofline
