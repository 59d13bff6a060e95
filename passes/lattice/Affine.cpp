#include "passes/lattice/Affine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace roofline {

Range Range::times(const Integer &Factor) const {
  if (Factor < 0)
    return {Hi * Factor, Lo * Factor};
  return {Lo * Factor, Hi * Factor};
}

Range Range::solvedFor(const Integer &Factor) const {
  if (Factor < 0)
    return {ceilDiv(Hi, Factor), floorDiv(Lo, Factor)};
  return {ceilDiv(Lo, Factor), floorDiv(Hi, Factor)};
}

Affine Affine::of(Var V, const Integer &Coeff) {
  return Affine().addTerm(V, Coeff);
}

Integer Affine::coeff(Var V) const {
  for (const Term &T : Terms)
    if (T.V == V)
      return T.Coeff;
  return 0;
}

Integer Affine::content() const {
  Integer Divisor = 0;
  for (const Term &T : Terms)
    if (Divisor != 1)
      Divisor = gcd(Divisor, abs(T.Coeff));
  return Divisor;
}

Range Affine::range(Box Bounds) const {
  Range Sum{Constant, Constant};
  for (const Term &T : Terms) {
    const Range &Of = Bounds[T.V];
    bool Rising = T.Coeff > 0;
    Sum.Lo += T.Coeff * (Rising ? Of.Lo : Of.Hi);
    Sum.Hi += T.Coeff * (Rising ? Of.Hi : Of.Lo);
  }
  return Sum;
}

Affine Affine::wrapped(unsigned Width) const {
  Affine Result(Constant.wrapped(Width, true));
  for (const Term &T : Terms)
    Result.addTerm(T.V, T.Coeff.wrapped(Width, true));
  return Result;
}

Affine &Affine::addTerm(Var V, const Integer &Coeff) {
  if (Coeff == 0)
    return *this;
  auto *At = find_if(Terms, [V](const Term &T) { return T.V >= V; });
  if (At == Terms.end() || At->V != V)
    At = Terms.insert(At, {V, 0});
  At->Coeff += Coeff;
  if (At->Coeff == 0)
    Terms.erase(At);
  return *this;
}

Affine &Affine::add(const Affine &Other, const Integer &Factor) {
  for (const Term &T : Other.Terms)
    addTerm(T.V, T.Coeff * Factor);
  Constant += Other.Constant * Factor;
  return *this;
}

Integer Affine::take(Var V) {
  Integer Coeff = coeff(V);
  addTerm(V, -Coeff);
  return Coeff;
}

void Affine::substitute(Var V, const Affine &Replacement) {
  if (Integer Coeff = take(V); Coeff != 0)
    add(Replacement, Coeff);
}

Affine Affine::takeMultiples(const Integer &Divisor) {
  Affine Quotient;
  erase_if(Terms, [&](const Term &T) {
    if (T.Coeff % Divisor != 0)
      return false;
    Quotient.Terms.push_back({T.V, T.Coeff / Divisor});
    return true;
  });
  return Quotient;
}

bool Affine::operator<(const Affine &Other) const {
  if (Terms.size() != Other.Terms.size())
    return Terms.size() < Other.Terms.size();
  for (const auto &[Mine, Theirs] : zip(Terms, Other.Terms)) {
    if (Mine.V != Theirs.V)
      return Mine.V < Theirs.V;
    if (Mine.Coeff != Theirs.Coeff)
      return Mine.Coeff < Theirs.Coeff;
  }
  return Constant < Other.Constant;
}

raw_ostream &operator<<(raw_ostream &OS, const Range &Of) {
  return OS << Of.Lo.str() << ".." << Of.Hi.str();
}

void Affine::print(raw_ostream &OS, VarNamer Name) const {
  bool IsFirst = true;
  auto PrintSign = [&](const Integer &Of) {
    if (std::exchange(IsFirst, false))
      OS << (Of < 0 ? "-" : "");
    else
      OS << (Of < 0 ? " - " : " + ");
  };
  for (const Term &T : Terms) {
    PrintSign(T.Coeff);
    if (Integer Size = abs(T.Coeff); Size != 1)
      OS << Size.str() << '*';
    OS << (Name ? Name(T.V) : "v" + std::to_string(T.V));
  }
  if (Constant != 0 || isConstant()) {
    PrintSign(Constant);
    OS << Integer(abs(Constant)).str();
  }
}

LLVM_DUMP_METHOD void Affine::dump() const {
  print(errs());
  errs() << '\n';
}

} // namespace roofline
