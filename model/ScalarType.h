#ifndef ROOFLINE_MODEL_SCALARTYPE_H
#define ROOFLINE_MODEL_SCALARTYPE_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>

namespace roofline {

/// The type of a scalar that the host passes to a kernel, apart from its width.
enum class ScalarType : uint8_t { Signed, Unsigned, Boolean, Real, Pointer };

inline constexpr std::array<llvm::StringRef, 5> ScalarTypeNames{
    "signed", "unsigned", "boolean", "real", "pointer"};

/// Whether it can hold a size: a flag cannot.
constexpr bool isInteger(ScalarType Type) {
  return Type == ScalarType::Signed || Type == ScalarType::Unsigned;
}

/// As a trace spells it. A trace keeps a flag as an unsigned integer.
constexpr char traceLetterOf(ScalarType Type) {
  switch (Type) {
  case ScalarType::Signed:
    return 'i';
  case ScalarType::Real:
    return 'f';
  case ScalarType::Pointer:
    return 'p';
  case ScalarType::Unsigned:
  case ScalarType::Boolean:
    break;
  }
  return 'u';
}

constexpr ScalarType scalarTypeOfTraceLetter(char Letter) {
  for (ScalarType Type :
       {ScalarType::Signed, ScalarType::Real, ScalarType::Pointer})
    if (traceLetterOf(Type) == Letter)
      return Type;
  return ScalarType::Unsigned;
}

} // namespace roofline

#endif
