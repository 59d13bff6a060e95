#ifndef ROOFLINE_MODEL_PARAMETER_H
#define ROOFLINE_MODEL_PARAMETER_H

#include "model/ScalarType.h"

#include <string>

namespace roofline {

/// A scalar among a kernel's parameters, for the shim to record.
struct Parameter {
  std::string Name;
  ScalarType Type = ScalarType::Signed;
  int64_t Bytes = 0;
  /// Its parameter and its offset in that; and its offset when all are packed.
  int64_t Index = 0, Offset = 0, PackedOffset = 0;
  bool DecidesCounts = false;
};

} // namespace roofline

#endif
