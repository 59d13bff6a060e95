#include "passes/launch/HostAddress.h"

#include "passes/Budgets.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {
namespace {

/// Equal for two trees that compute the same from the same unknowns.
std::string spelling(const Size &Root) {
  std::string Text;
  visitSize(Root, [&](const SizeExpr &Node) {
    Text += Node.isUnknown() ? utohexstr(reinterpret_cast<uintptr_t>(&Node))
            : Node.Value     ? "=" + toString(*Node.Value)
                             : ":" + utostr(Node.Op);
    Text += ' ';
    return true;
  });
  return Text;
}

std::optional<Integer> sureValue(const Size &Root, const SizeBindings &Values) {
  std::optional<SizeValue> Found = evaluate(Root, Values);
  return Found && !Found->Assumed ? toInteger(Found->Value) : std::nullopt;
}

/// Splits offsets into sums of terms, each with its constant factor.
class Terms {
public:
  explicit Terms(const SizeBindings &Values) : Values(Values) {}

  void add(const Size &Root, const Integer &Factor) {
    if (std::optional<Integer> Sure = sureValue(Root, Values)) {
      Known += *Sure * Factor;
      return;
    }
    const std::vector<Size> &Parts = Root->Operands;
    if (--Steps > 0 && !Parts.empty() && !Values.contains(Root.get())) {
      if (Root->Op == SizeExpr::Variable || Root->Op == SizeExpr::ToInteger)
        return add(Parts[0], Factor);
      if (Root->Op == SizeExpr::Add || Root->Op == SizeExpr::Subtract) {
        add(Parts[0], Factor);
        return add(Parts[1],
                   Root->Op == SizeExpr::Add ? Factor : Integer(-Factor));
      }
      if (Root->Op == SizeExpr::Multiply)
        for (size_t Side : {0, 1})
          if (std::optional<Integer> By = sureValue(Parts[Side], Values))
            return add(Parts[1 - Side], Factor * *By);
    }
    Granule = gcd(Granule, abs(Factor * divisorOf(Root)));
    std::optional<SizeValue> Guess = evaluate(Root, Values);
    if (std::optional<Integer> Whole =
            Guess ? toInteger(Guess->Value) : std::nullopt) {
      Known += *Whole * Factor;
      HasGuess = true;
    } else {
      Open[spelling(Root)] += Factor;
    }
  }

  Integer Known, Granule;
  std::map<std::string, Integer> Open;
  bool HasGuess = false;

private:
  /// A number that divides \p Root whatever its unknowns are.
  Integer divisorOf(const Size &Root) {
    if (std::optional<Integer> Sure = sureValue(Root, Values))
      return abs(*Sure);
    const std::vector<Size> &Parts = Root->Operands;
    if (--Steps <= 0 || Parts.empty() || Values.contains(Root.get()))
      return 1;
    switch (Root->Op) {
    case SizeExpr::Variable:
    case SizeExpr::ToInteger:
      return divisorOf(Parts[0]);
    case SizeExpr::Add:
    case SizeExpr::Subtract:
      return gcd(divisorOf(Parts[0]), divisorOf(Parts[1]));
    case SizeExpr::Multiply:
      return divisorOf(Parts[0]) * divisorOf(Parts[1]);
    case SizeExpr::ShiftLeft:
      return divisorOf(Parts[0]) *
             sureValue(sizeOperation(SizeExpr::ShiftLeft,
                                     {constantSize(Integer(1)), Parts[1]}),
                       Values)
                 .value_or(1);
    default:
      return 1;
    }
  }

  const SizeBindings &Values;
  int Steps = budget::OffsetNodes;
};

} // namespace

HostAddress::HostAddress(const Size &Pointer, const SizeBindings &Values) {
  int Choices = budget::PointerChoices;
  *this = HostAddress(Pointer, Values, Choices);
}

HostAddress::HostAddress(const Size &Pointer, const SizeBindings &Values,
                         int &Choices) {
  Terms Added(Values);
  const SizeExpr *Node = Pointer.get();
  while (!Node->Operands.empty()) {
    size_t Next = 0;
    if (Node->Op == SizeExpr::Add) {
      Added.add(Node->Operands[1], 1);
      // The pointer may no longer be the one that had this offset.
      if (!Rereads.empty())
        Granule = gcd(Granule, abs(Added.Known));
    } else if (Node->Op == SizeExpr::Reread) {
      Rereads.push_back(Node);
    } else if (Node->Op == SizeExpr::Choose) {
      std::optional<Integer> Holds = sureValue(Node->Operands[0], Values);
      if (!Holds)
        break;
      Next = *Holds != 0 ? 1 : 2;
    }
    Node = Node->Operands[Next].get();
  }
  if (Node->Op == SizeExpr::Constant)
    return;
  Base = Node;
  Offset = Added.Known;
  RestsOnGuess = Added.HasGuess;
  Granule = gcd(Granule, Added.Granule);
  for (const auto &[Term, Factor] : Added.Open)
    if (Factor != 0)
      OpenTerms += Factor.str() + "*" + Term;

  Candidates.push_back({Base});
  if (Base->Op != SizeExpr::Choose || --Choices < 0)
    return;
  std::string Condition = spelling(Base->Operands[0]);
  for (bool Holds : {true, false}) {
    HostAddress Arm(Base->Operands[Holds ? 1 : 2], Values, Choices);
    Granule = gcd(Granule, gcd(Arm.Granule, abs(Arm.Offset)));
    for (Candidate &Each : Arm.Candidates) {
      Each.Choices.emplace(Condition, Holds);
      Candidates.push_back(std::move(Each));
    }
  }
}

bool HostAddress::mayShareAllocation(const HostAddress &Other) const {
  // The two buffers of k(odd ? a : b, odd ? b : a) never meet.
  auto CanMeet = [](const Candidate &A, const Candidate &B) {
    return A.Base == B.Base && none_of(A.Choices, [&](const auto &Choice) {
             auto Same = B.Choices.find(Choice.first);
             return Same != B.Choices.end() && Same->second != Choice.second;
           });
  };
  return any_of(Candidates, [&](const Candidate &Own) {
    return any_of(Other.Candidates,
                  [&](const Candidate &Each) { return CanMeet(Own, Each); });
  });
}

} // namespace roofline
