#ifndef ROOFLINE_MODEL_PROGRAM_ARRAYUSES_H
#define ROOFLINE_MODEL_PROGRAM_ARRAYUSES_H

#include <cstdint>
#include <string>
#include <vector>

namespace roofline {

/// Beyond any allocation, on either side of a pointer.
inline constexpr int64_t FarthestOffset = int64_t{1} << 60;

/// What a launch's loads, or its stores, do to one array.
struct ArrayUse {
  /// The pointer's name, or that of an array which is a device variable.
  std::string Name;
  bool IsVariable = false, IsWrite = false;
  /// The bytes that it may reach, from the pointer; End is just past them.
  int64_t Begin = -FarthestOffset, End = FarthestOffset;
  /// Those that it is sure to reach, if each element has one thread.
  int64_t SureBytes = 0;
  /// If each element has one thread: its index as a formula, and how the
  /// elements lie, which is the same for all kernels that take them in order.
  std::string Index, Order;

  bool isWhole() const { return SureBytes == End - Begin; }
};

struct ArrayUses {
  std::vector<ArrayUse> Arrays;
  /// False if it may reach other memory too.
  bool IsComplete = false;
};

} // namespace roofline

#endif
