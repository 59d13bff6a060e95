#ifndef ROOFLINE_PASSES_LAUNCH_LAUNCHPLAN_H
#define ROOFLINE_PASSES_LAUNCH_LAUNCHPLAN_H

#include "model/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>
#include <vector>

namespace roofline {

struct SizeExpr;
using Size = std::shared_ptr<const SizeExpr>;

/// A host expression as a tree, so that `grid = (n + 255) / 256` stays tied to
/// an `n` that nobody knows. Nodes are shared, and a variable is its node.
struct SizeExpr {
  enum Kind : uint8_t {
    Constant,
    /// Its one operand is its definition; with none, it is unknown.
    Variable,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    Power,
    /// Condition, then the values for true and false.
    Choose,
    ToInteger,
    ToReal,
    Ceil,
    Floor,
    SquareRoot,
    Log2
  };
  Kind Op = Constant;
  std::vector<Size> Operands;
  /// Of a Constant; or what an unknown Variable holds until it is changed.
  std::optional<Scalar> Value;
  /// The bits of the result, to which it is wrapped or rounded; 0 for any.
  unsigned Width = 0;
  bool Signed = true;

  bool isUnknown() const { return Op == Variable && Operands.empty(); }
};

Size constantSize(Scalar Value);
Size unknownSize(std::optional<Scalar> Default = std::nullopt);
Size sizeOperation(SizeExpr::Kind Op, std::vector<Size> Operands,
                   unsigned Width = 0, bool Signed = true);

/// Visits each node once; \p Visit says whether to go on to its operands.
void visitSize(const Size &Root,
               llvm::function_ref<bool(const SizeExpr &)> Visit);

struct SizeValue {
  Scalar Value;
  /// Whether it rests on a guess.
  bool Assumed = false;
};

/// Values for variables, which beat their definitions.
using SizeBindings = std::map<const SizeExpr *, SizeValue>;

/// Nothing if an unbound unknown is needed, or the result is undefined.
std::optional<SizeValue> evaluate(const Size &Root, SizeBindings Bound);

std::optional<Scalar> constantValue(const Size &Root);
/// Its constant value, or that of the unknown behind it until it is changed.
std::optional<Scalar> startingValue(const Size &Root);
/// A choice whose condition rests on nothing but its arms, as a clamp's does.
/// Null for any other.
Size tiedChoice(const Size &Condition, const Size &Yes, const Size &No);

/// What is known of one launch.
struct LaunchPlan {
  /// From a launch site, if there is one.
  Location Site;
  std::optional<std::array<Size, 3>> Grid, Block;
  std::map<std::string, Size> Args;
  /// From the user; it beats the site.
  LaunchShape Given;
  /// The threads along each axis whose extent nothing else decides.
  std::optional<Dim3> FreeThreads;
};

/// Equal for two sites that launch in the same way.
std::string fingerprint(const LaunchPlan &Plan);

} // namespace roofline

#endif
