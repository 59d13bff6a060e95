// Conversion between a register's bits and the number they stand for.
#ifndef ROOFLINE_TEST_REFERENCE_SCALAR_H
#define ROOFLINE_TEST_REFERENCE_SCALAR_H

#include <bit>
#include <cstdint>

namespace roofline::reference {

inline uint64_t truncate(uint64_t Value, unsigned Bits) {
  return Value & (~uint64_t(0) >> (64 - Bits));
}

inline int64_t toSigned(uint64_t Value, unsigned Bits) {
  return int64_t(Value << (64 - Bits)) >> (64 - Bits);
}

inline double toReal(uint64_t Value, unsigned Bits) {
  return Bits == 32 ? std::bit_cast<float>(uint32_t(Value))
                    : std::bit_cast<double>(Value);
}

inline uint64_t fromReal(double Value, unsigned Bits) {
  return Bits == 32 ? std::bit_cast<uint32_t>(float(Value))
                    : std::bit_cast<uint64_t>(Value);
}

} // namespace roofline::reference

#endif
