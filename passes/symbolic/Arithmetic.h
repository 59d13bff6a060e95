#ifndef ROOFLINE_PASSES_SYMBOLIC_ARITHMETIC_H
#define ROOFLINE_PASSES_SYMBOLIC_ARITHMETIC_H

#include "passes/symbolic/Execution.h"

#include "llvm/IR/InstrTypes.h"

namespace roofline {

/// Machine arithmetic on piecewise-affine values, for one instruction. What has
/// no affine result becomes an Unknown, and a condition on that is decided by a
/// Random variable.
class Arithmetic {
public:
  /// \p SeeksWrap lets an open counter's values wrap once, to find the loops
  /// that only end that way.
  Arithmetic(Execution &Out, const llvm::Instruction &At,
             bool SeeksWrap = false)
      : Vars(Out.Vars), Assumptions(Out.Assumptions), Kernel(Out.Kernel),
        At(At), SeeksWrap(SeeksWrap), IgnoresWrap(Out.IgnoresWrap),
        FollowsLanes(Out.FollowsLanes), HasSampledData(Out.HasSampledData) {}

  /// The true signed or unsigned value of the low \p Width bits.
  Piecewise interpret(const Piecewise &Value, unsigned Width, bool Signed);
  Piecewise truncate(const Piecewise &Value);

  Piecewise binary(llvm::Instruction::BinaryOps Op, const Piecewise &A,
                   const Piecewise &B, unsigned Width);
  Piecewise multiply(const Piecewise &A, const Piecewise &B);
  /// 1 or 0.
  Piecewise compare(llvm::CmpInst::Predicate How, const Piecewise &A,
                    const Piecewise &B, unsigned Width);
  /// A where the comparison holds, otherwise B.
  Piecewise extreme(llvm::CmpInst::Predicate How, const Piecewise &A,
                    const Piecewise &B, unsigned Width);

  /// With a constant piece for each value, if there are few (in \p Context).
  std::optional<Piecewise> enumerate(const Piecewise &Value,
                                     const Region *Context = nullptr);
  /// A new value that changes with \p From, for the worst of their causes.
  Piecewise unknown(llvm::ArrayRef<Piecewise> From, Cause AtLeast,
                    const std::optional<Range> &Of = std::nullopt);
  /// 1 or 0 by a new Random variable, for a condition on \p On.
  Piecewise randomCondition(const Affine &On);

  /// Replaces a region that has grown too intricate by a random one.
  void limit(Region &Where);
  AssumptionSet assume(Assumption::Kind Why, const llvm::Twine &Message,
                       llvm::StringRef Remedy = "");
  /// A convention that a sample of real data replaces.
  AssumptionSet assumeUsual(const llvm::Twine &Message,
                            llvm::StringRef Remedy = "");

private:
  using Forms = llvm::ArrayRef<Affine>;

  bool isOpaque(const Affine &Form) const;
  void lumpUnknowns(Affine &Sum);
  bool fillsLowBits(const Affine &Low, const Affine &High) const;
  Affine unknownForm(Forms From, Cause AtLeast,
                     const std::optional<Range> &Of = std::nullopt);
  void interpretPiece(const Piece &P, unsigned Width, bool Signed,
                      Piecewise &Into);
  bool enumeratePiece(const Guard &When, const Affine &Form,
                      llvm::function_ref<void(Guard, const Integer &)> Visit,
                      const Region *Context = nullptr);
  Affine floorOf(const Affine &Form, const Integer &Divisor, Piecewise &Into);
  Affine mask(const Affine &Form, const llvm::APInt &Bits, Piecewise &Into);
  void withConstant(llvm::Instruction::BinaryOps Op, Guard When,
                    const Affine &X, const Integer &Y, unsigned Width,
                    Piecewise &Into);
  void divide(bool WantsRemainder, const Guard &When, const Affine &X,
              const Integer &Y, Piecewise &Into);
  void comparePiece(llvm::CmpInst::Predicate How, const Guard &When,
                    const Affine &X, const Affine &Y, Piecewise &Into);
  std::optional<bool> usualOutcome(llvm::CmpInst::Predicate How,
                                   const Affine &Difference, Piecewise &Into);
  std::optional<Affine> withoutOffset(Affine Index) const;
  void noteCancellation(const Affine &Operand, const Affine &Result,
                        Piecewise &Into);

  Space &Vars;
  AssumptionTable &Assumptions;
  const KernelModel &Kernel;
  const llvm::Instruction &At;
  bool SeeksWrap, IgnoresWrap, FollowsLanes, HasSampledData;
  /// One Random variable serves all pieces of a comparison.
  std::optional<Piecewise> Drawn;
};

/// In bits.
inline unsigned widthOf(const llvm::Value &V) {
  return V.getType()->isPointerTy() ? 64 : V.getType()->getScalarSizeInBits();
}

} // namespace roofline

#endif
