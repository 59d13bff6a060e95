#include "passes/launch/LaunchPlan.h"

#include "model/TensorMap.h"
#include "model/report/Labels.h"
#include "passes/launch/DeviceProperties.h"
#include "passes/launch/Pointers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace roofline {

Size constantSize(Scalar Value) {
  return std::make_shared<SizeExpr>(SizeExpr{SizeExpr::Constant, {}, Value});
}

Size unknownSize(std::optional<Scalar> Default) {
  return std::make_shared<SizeExpr>(SizeExpr{SizeExpr::Variable, {}, Default});
}

Size untiedSize() { return std::make_shared<SizeExpr>(); }

Size sizeOperation(SizeExpr::Kind Op, std::vector<Size> Operands,
                   unsigned Width, bool Signed) {
  return std::make_shared<SizeExpr>(
      SizeExpr{Op, std::move(Operands), std::nullopt, Width, Signed});
}

void nameSize(const Size &Variable, std::string Name, std::string Owner) {
  assert(Variable->Op == SizeExpr::Variable && "only variables have names");
  auto &Node = const_cast<SizeExpr &>(*Variable);
  Node.Name = std::move(Name);
  Node.Owner = std::move(Owner);
}

void visitSize(const Size &Root, function_ref<bool(const SizeExpr &)> Visit) {
  SmallSetVector<const SizeExpr *, 16> Seen;
  Seen.insert(Root.get());
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    if (Visit(*Seen[Next]))
      for (const Size &Operand : Seen[Next]->Operands)
        Seen.insert(Operand.get());
}

void visitSizes(const LaunchPlan &Plan,
                function_ref<bool(const SizeExpr &)> Visit) {
  std::vector<Size> Roots;
  append_range(Roots, make_second_range(Plan.Args));
  for (const auto *Axes : {&Plan.Grid, &Plan.Block})
    if (*Axes)
      append_range(Roots, **Axes);
  if (Plan.SharedBytes)
    Roots.push_back(Plan.SharedBytes);
  visitSize(sizeOperation(SizeExpr::Add, std::move(Roots)), Visit);
}

bool isCalled(StringRef Name, StringRef Typed) {
  auto Fits = [&](StringRef Whole) {
    return Whole.consume_back(Typed) && (Whole.empty() || Whole.ends_with("."));
  };
  if (namesMapList(Typed))
    Name.consume_back("[0]");
  // A View's name stands for all of its sides.
  return Fits(Name) || (isViewExtent(Name) && Fits(Name.rsplit('.').first)) ||
         (Name.contains('.') && Fits(spokenName(Name)));
}

std::vector<const SizeExpr *> variablesCalled(const LaunchPlan &Plan,
                                              StringRef Typed) {
  std::vector<const SizeExpr *> Found;
  visitSizes(Plan, [&](const SizeExpr &Node) {
    bool IsFirst = isCalled(Node.Name, Typed);
    if (IsFirst && !Node.Operands.empty())
      visitSize(Node.Operands[0], [&](const SizeExpr &Source) {
        return IsFirst &= !isCalled(Source.Name, Typed);
      });
    if (IsFirst)
      Found.push_back(&Node);
    return true;
  });
  return Found;
}

bool isRuledOut(const LaunchPlan &Plan, const SizeBindings &Given) {
  return any_of(Plan.Conditions, [&](const SiteCondition &Each) {
    std::optional<SizeValue> Holds = evaluate(Each.Holds, Given);
    return Holds && !Holds->Assumed && toDouble(Holds->Value) == 0;
  });
}

std::vector<const SizeExpr *>
setVariable(const Size &AtSite, const Scalar &Value, SizeBindings &Into) {
  std::vector<const SizeExpr *> Set;
  std::optional<Integer> Whole = toInteger(Value);
  for (const SizeExpr *Source = AtSite.get();
       Source->Op == SizeExpr::Variable || Source->Op == SizeExpr::ToInteger;
       Source = Source->Operands[0].get()) {
    Into[Source] = {Whole && Source->Width != 0 ? *Whole : Value};
    Set.push_back(Source);
    if (Source->isUnknown())
      break;
  }
  return Set;
}

std::string fingerprint(const LaunchPlan &Plan, const TargetSizes &Sizes) {
  std::string Text;
  DenseMap<const SizeExpr *, size_t> Numbers;
  auto Name = [&](const SizeExpr &Node) {
    return " " +
           utostr(Numbers.try_emplace(&Node, Numbers.size()).first->second);
  };
  auto Add = [&](const Size &Root) {
    if (std::optional<SizeValue> Fixed = evaluate(Root, {}))
      Text += toString(Fixed->Value);
    else
      visitSize(Root, [&](const SizeExpr &Node) {
        Text += Name(Node) + ":" + utostr(Node.Op) +
                (Node.Value ? "=" + toString(*Node.Value) : "") +
                (Node.isUnknown() && Node.Owner == TheDevice ? Node.Name : "");
        for (const Size &Operand : Node.Operands)
          Text += Name(*Operand);
        return true;
      });
    Text += ';';
  };
  for (const auto *Axes : {&Plan.Grid, &Plan.Block, &Plan.Cluster})
    if (*Axes)
      for_each(**Axes, Add);
  for (const auto &[Argument, Tree] : Plan.Args) {
    Text += Argument;
    Add(Tree);
  }
  if (Plan.SharedBytes)
    Text += toString(constantValue(Plan.SharedBytes).value_or(Integer(0)));
  for (const auto &[Pointer, To] : targetsOf(Plan.Pointers, {}, Sizes))
    Text += join_items(' ', Pointer, To.Array, itostr(To.Offset), To.MayOverlap,
                       utostr(2 * To.AssumesOverlap + To.AssumesAlignment));
  Text += isRuledOut(Plan, {}) ? "never" : "";
  return Text;
}

template <typename Number>
static std::optional<Scalar> applyToAny(SizeExpr::Kind Op, const Number &A,
                                        const Number &B) {
  auto Truth = [](bool Holds) { return Integer(Holds ? 1 : 0); };
  switch (Op) {
  case SizeExpr::Add:
    return Number(A + B);
  case SizeExpr::Subtract:
    return Number(A - B);
  case SizeExpr::Multiply:
    return Number(A * B);
  case SizeExpr::Divide:
    return B == 0 ? std::nullopt : std::optional<Scalar>(Number(A / B));
  case SizeExpr::Min:
    return std::min(A, B);
  case SizeExpr::Max:
    return std::max(A, B);
  case SizeExpr::Less:
    return Truth(A < B);
  case SizeExpr::LessOrEqual:
    return Truth(A <= B);
  case SizeExpr::Equal:
    return Truth(A == B);
  case SizeExpr::NotEqual:
    return Truth(A != B);
  default:
    return std::nullopt;
  }
}

static std::optional<Scalar>
applyToIntegers(SizeExpr::Kind Op, const Integer &A, const Integer &B) {
  constexpr unsigned Bits = 128;
  auto Whole = [](const Integer &Value) { return Scalar(Value); };
  bool Shiftable = B >= 0 && B < Bits;
  switch (Op) {
  case SizeExpr::Remainder:
    return B == 0 ? std::nullopt : std::optional(Whole(A % B));
  case SizeExpr::ShiftLeft:
  case SizeExpr::ShiftRight:
    if (!Shiftable)
      return std::nullopt;
    return Op == SizeExpr::ShiftLeft
               ? Whole(A * Integer::powerOfTwo(B.toInt64()))
               : Whole(floorDiv(A, Integer::powerOfTwo(B.toInt64())));
  case SizeExpr::And:
    return Integer::fromBits(A.toBits(Bits) & B.toBits(Bits), true);
  case SizeExpr::Or:
    return Integer::fromBits(A.toBits(Bits) | B.toBits(Bits), true);
  case SizeExpr::Xor:
    return Integer::fromBits(A.toBits(Bits) ^ B.toBits(Bits), true);
  default:
    return applyToAny(Op, A, B);
  }
}

static std::optional<Scalar> apply(SizeExpr::Kind Op, const Scalar &A,
                                   const Scalar &B) {
  double X = toDouble(A);
  switch (Op) {
  case SizeExpr::Variable:
  case SizeExpr::Likely:
    return A;
  case SizeExpr::ToInteger:
    return std::holds_alternative<Integer>(A) ? A : Integer::fromDouble(X);
  case SizeExpr::ToReal:
    return X;
  case SizeExpr::Ceil:
    return std::ceil(X);
  case SizeExpr::Floor:
    return std::floor(X);
  case SizeExpr::SquareRoot:
    return std::sqrt(X);
  case SizeExpr::Log2:
    return std::log2(X);
  case SizeExpr::Power:
    return std::pow(X, toDouble(B));
  default:
    break;
  }
  if (std::holds_alternative<Integer>(A) && std::holds_alternative<Integer>(B))
    return applyToIntegers(Op, std::get<Integer>(A), std::get<Integer>(B));
  return applyToAny(Op, X, toDouble(B));
}

static std::optional<SizeValue> evaluateInto(const SizeExpr &Node,
                                             SizeBindings &Known) {
  if (auto Found = Known.find(&Node); Found != Known.end())
    return Found->second;
  if (Node.Op == SizeExpr::Constant && Node.Value)
    return SizeValue{*Node.Value};
  if (Node.Operands.empty())
    return std::nullopt;
  std::optional<SizeValue> First = evaluateInto(*Node.Operands.front(), Known);
  if (!First)
    return std::nullopt;
  bool Chooses = Node.Op == SizeExpr::Choose;
  const Size &Other = Chooses && toDouble(First->Value) != 0
                          ? Node.Operands[1]
                          : Node.Operands.back();
  std::optional<SizeValue> Second = evaluateInto(*Other, Known);
  if (!Second)
    return std::nullopt;
  std::optional<Scalar> Result =
      Chooses ? Second->Value : apply(Node.Op, First->Value, Second->Value);
  if (!Result || !std::isfinite(toDouble(*Result)))
    return std::nullopt;

  if (auto *Whole = std::get_if<Integer>(&*Result); Whole && Node.Width != 0)
    *Whole = Whole->wrapped(Node.Width, Node.Signed);
  if (auto *Real = std::get_if<double>(&*Result); Real && Node.Width == 32)
    *Real = static_cast<float>(*Real);
  return Known[&Node] = {*Result, First->Assumed || Second->Assumed ||
                                      Node.Op == SizeExpr::Likely};
}

std::optional<SizeValue> evaluate(const Size &Root, SizeBindings Bound) {
  return evaluateInto(*Root, Bound);
}

std::optional<Scalar> constantValue(const Size &Root) {
  std::optional<SizeValue> Found = evaluate(Root, {});
  return Found && !Found->Assumed ? std::optional(Found->Value) : std::nullopt;
}

std::optional<Scalar> startingValue(const Size &Root) {
  const SizeExpr *Source = Root.get();
  while (Source->Op == SizeExpr::Variable && !Source->isUnknown())
    Source = Source->Operands.front().get();
  return Source->isUnknown() ? Source->Value : constantValue(Root);
}

Size tiedChoice(const Size &Condition, const Size &Yes, const Size &No) {
  SmallPtrSet<const SizeExpr *, 16> InArms;
  for (const Size &Arm : {Yes, No})
    visitSize(
        Arm, [&](const SizeExpr &Node) { return InArms.insert(&Node).second; });
  bool IsTied = true;
  visitSize(Condition, [&](const SizeExpr &Node) {
    IsTied &= InArms.contains(&Node) || !Node.isUnknown();
    return !InArms.contains(&Node);
  });
  return IsTied || constantValue(Condition)
             ? sizeOperation(SizeExpr::Choose, {Condition, Yes, No})
             : nullptr;
}

} // namespace roofline
