"""IEEE 754 binary32 and binary64 arithmetic with the GPU's rounding modes."""

import math
import struct
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction

Rounding = Callable[[Fraction], int]

ROUNDING_MODIFIERS: dict[str, Rounding] = {
    "RZ": math.trunc,
    "TRUNC": math.trunc,
    "RM": math.floor,
    "FLOOR": math.floor,
    "RP": math.ceil,
    "CEIL": math.ceil,
}


def rounding_of(modifiers: Collection[str]) -> Rounding:
    for modifier in modifiers:
        if modifier in ROUNDING_MODIFIERS:
            return ROUNDING_MODIFIERS[modifier]
    return round


@dataclass(frozen=True)
class Format:
    struct_code: str
    size: int
    precision: int
    max_exponent: int

    def to_bits(self, value: float) -> int:
        return int.from_bytes(struct.pack(self.struct_code, value), "little")

    def from_bits(self, bits: int) -> float:
        return float(struct.unpack(self.struct_code, bits.to_bytes(self.size, "little"))[0])

    def flush_denormal(self, value: float) -> float:
        is_denormal = abs(value) < math.ldexp(1, 1 - self.max_exponent)
        return math.copysign(0, value) if is_denormal else value

    def nearest(self, value: float) -> float:
        return self.fma(value, 1.0, -0.0)

    def fma(self, a: float, b: float, c: float, rounding: Rounding = round) -> float:
        """a * b + c, rounded once. Overflow gives infinity in every rounding mode."""
        if not all(map(math.isfinite, (a, b, c))):
            return a * b + c
        exact = Fraction(a) * Fraction(b) + Fraction(c)
        if exact == 0:
            return a * b + c
        # The denominator is a power of two, so this is the floor of the logarithm.
        exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
        last_place = max(exponent, 1 - self.max_exponent) - self.precision + 1
        significand = rounding(exact / Fraction(2) ** last_place)
        sign = -1 if exact < 0 else 1
        if significand.bit_length() + last_place > self.max_exponent + 1:
            return sign * math.inf
        return math.copysign(math.ldexp(significand, last_place), sign)


FP32 = Format("<f", size=4, precision=24, max_exponent=127)
FP64 = Format("<d", size=8, precision=53, max_exponent=1023)
