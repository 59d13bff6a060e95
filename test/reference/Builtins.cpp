#include "Builtins.h"
#include "Scalar.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace llvm;

namespace roofline::reference {

#define REAL(Name, Flops, Value)                                               \
  {Name, Flops, [](const double *X) -> double { return Value; }, nullptr}
#define INTEGER(Name, Value)                                                   \
  {Name, 0, nullptr,                                                           \
   [](const int64_t *X, [[maybe_unused]] unsigned Bits) -> int64_t {           \
     return Value;                                                             \
   }}

constexpr Builtin Builtins[] = {
    REAL("fadd", 1, X[0] + X[1]),
    REAL("fsub", 1, X[0] - X[1]),
    REAL("fmul", 1, X[0] * X[1]),
    REAL("fdiv", 1, X[0] / X[1]),
    REAL("fdivide", 1, X[0] / X[1]),
    REAL("frcp", 1, 1 / X[0]),
    REAL("frem", 1, std::fmod(X[0], X[1])),
    REAL("fma", 2, std::fma(X[0], X[1], X[2])),
    REAL("fmuladd", 2, std::fma(X[0], X[1], X[2])),
    REAL("rsqrt", 1, 1 / std::sqrt(X[0])),
    REAL("exp10", 1, std::pow(10, X[0])),
    REAL("sqrt", 1, std::sqrt(X[0])),
    REAL("cbrt", 1, std::cbrt(X[0])),
    REAL("exp", 1, std::exp(X[0])),
    REAL("exp2", 1, std::exp2(X[0])),
    REAL("expm1", 1, std::expm1(X[0])),
    REAL("log", 1, std::log(X[0])),
    REAL("log2", 1, std::log2(X[0])),
    REAL("log10", 1, std::log10(X[0])),
    REAL("log1p", 1, std::log1p(X[0])),
    REAL("sin", 1, std::sin(X[0])),
    REAL("cos", 1, std::cos(X[0])),
    REAL("tan", 1, std::tan(X[0])),
    REAL("asin", 1, std::asin(X[0])),
    REAL("acos", 1, std::acos(X[0])),
    REAL("atan", 1, std::atan(X[0])),
    REAL("sinh", 1, std::sinh(X[0])),
    REAL("cosh", 1, std::cosh(X[0])),
    REAL("tanh", 1, std::tanh(X[0])),
    REAL("erf", 1, std::erf(X[0])),
    REAL("erfc", 1, std::erfc(X[0])),
    REAL("pow", 1, std::pow(X[0], X[1])),
    REAL("atan2", 1, std::atan2(X[0], X[1])),
    REAL("hypot", 1, std::hypot(X[0], X[1])),
    REAL("fmod", 1, std::fmod(X[0], X[1])),
    REAL("fneg", 0, -X[0]),
    REAL("saturate", 0, std::fmin(std::fmax(X[0], 0), 1)),
    REAL("fabs", 0, std::fabs(X[0])),
    REAL("floor", 0, std::floor(X[0])),
    REAL("ceil", 0, std::ceil(X[0])),
    REAL("trunc", 0, std::trunc(X[0])),
    REAL("round", 0, std::round(X[0])),
    REAL("rint", 0, std::rint(X[0])),
    REAL("fmin", 0, std::fmin(X[0], X[1])),
    REAL("fmax", 0, std::fmax(X[0], X[1])),
    REAL("minnum", 0, std::fmin(X[0], X[1])),
    REAL("maxnum", 0, std::fmax(X[0], X[1])),
    REAL("copysign", 0, std::copysign(X[0], X[1])),
    INTEGER("min", std::min(X[0], X[1])),
    INTEGER("max", std::max(X[0], X[1])),
    INTEGER("umin", std::min<uint64_t>(X[0], X[1])),
    INTEGER("umax", std::max<uint64_t>(X[0], X[1])),
    INTEGER("abs", X[0] < 0 ? -uint64_t(X[0]) : X[0]),
    INTEGER("nand", ~(X[0] & X[1])),
    INTEGER("popc", std::popcount(truncate(X[0], Bits))),
    INTEGER("clz", std::countl_zero(truncate(X[0], Bits)) - (64 - Bits)),
    INTEGER("ffs", X[0] ? std::countr_zero(uint64_t(X[0])) + 1 : 0),
    INTEGER("mul24", toSigned(X[0], 24) * toSigned(X[1], 24)),
    INTEGER("umul24", truncate(X[0], 24) * truncate(X[1], 24)),
    INTEGER("mulhi", X[0] * X[1] >> 32),
    INTEGER("umulhi", truncate(X[0], 32) * truncate(X[1], 32) >> 32),
    INTEGER("uinc_wrap",
            uint64_t(X[0]) >= uint64_t(X[1]) ? 0 : uint64_t(X[0]) + 1),
    INTEGER("udec_wrap",
            uint64_t(X[0]) - 1 >= uint64_t(X[1]) ? X[1] : uint64_t(X[0]) - 1),
};

#undef REAL
#undef INTEGER

/// Other spellings of the rows above.
constexpr std::pair<StringRef, StringRef> Aliases[] = {
    {"dadd", "fadd"},   {"dsub", "fsub"},    {"dmul", "fmul"},
    {"ddiv", "fdiv"},   {"drcp", "frcp"},    {"fsqrt", "sqrt"},
    {"dsqrt", "sqrt"},  {"frsqrt", "rsqrt"}, {"smin", "min"},
    {"smax", "max"},    {"llmin", "min"},    {"llmax", "max"},
    {"ullmin", "umin"}, {"ullmax", "umax"},  {"llabs", "abs"},
    {"ctpop", "popc"},  {"popcll", "popc"},  {"ctlz", "clz"},
    {"clzll", "clz"},   {"ffsll", "ffs"}};

static const Builtin *findRow(StringRef Name) {
  for (auto [Alias, Row] : Aliases)
    if (Name == Alias)
      return findRow(Row);
  const Builtin *Found =
      find_if(Builtins, [&](const Builtin &Row) { return Row.Name == Name; });
  return Found == std::end(Builtins) ? nullptr : Found;
}

const Builtin *findBuiltin(StringRef Name) {
  if (Name.consume_front("llvm."))
    return findRow(Name.split('.').first);
  Name.consume_front("__nv_");
  Name.consume_front("fast_");
  for (StringRef Rounding : {"_rn", "_rz", "_ru", "_rd"})
    Name.consume_back(Rounding);
  // "erf" ends in f without being the float version of anything.
  if (const Builtin *Found = findRow(Name))
    return Found;
  return Name.consume_back("f") ? findRow(Name) : nullptr;
}

} // namespace roofline::reference
