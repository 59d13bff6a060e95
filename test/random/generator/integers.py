"""C++ integer expressions that know their range, so that none has undefined behaviour."""

import operator
from dataclasses import dataclass, replace

LIMITS = {
    "signed char": (-(2**7), 2**7 - 1),
    "unsigned char": (0, 2**8 - 1),
    "short": (-(2**15), 2**15 - 1),
    "unsigned short": (0, 2**16 - 1),
    "int": (-(2**31), 2**31 - 1),
    "unsigned": (0, 2**32 - 1),
    "long": (-(2**63), 2**63 - 1),
    "size_t": (0, 2**64 - 1),
}
BY_RANK = ["int", "unsigned", "long", "size_t"]
BITWISE, ADDITIVE, MULTIPLICATIVE, PRIMARY = range(4)


class Unsuitable(Exception):
    """The random choice would be undefined or too slow; the caller tries another."""


def require(condition):
    if not condition:
        raise Unsuitable


@dataclass(frozen=True)
class Int:
    text: str
    low: int
    high: int
    type: str = "int"
    precedence: int = PRIMARY
    may_wrap: bool = False

    def __str__(self):
        return self.text

    def operand(self, precedence):
        return self.text if self.precedence >= precedence else f"({self.text})"

    def named(self, name):
        return replace(self, text=name, precedence=PRIMARY)

    def converted(self, type_name):
        """The value after an implicit conversion, which wraps."""
        low, high = LIMITS[type_name]
        if low <= self.low and self.high <= high:
            return replace(self, type=type_name)
        return replace(self, low=low, high=high, type=type_name, may_wrap=True)

    def cast(self, type_name):
        if type_name == self.type:
            return self
        return self.converted(type_name).named(f"({type_name}){self.operand(PRIMARY)}")

    def __add__(self, other):
        return _monotonic(self, "+", other, operator.add, ADDITIVE)

    def __sub__(self, other):
        return _monotonic(self, "-", other, operator.sub, ADDITIVE)

    def __mul__(self, other):
        return _monotonic(self, "*", other, operator.mul, MULTIPLICATIVE)

    def __floordiv__(self, other):
        require(as_int(other).low > 0)
        return _monotonic(self, "/", other, _truncating_division, MULTIPLICATIVE)

    def __mod__(self, other):
        a, b = unify(self, other)
        require(b.low > 0)
        low, high = max(min(a.low, 0), 1 - b.high), min(max(a.high, 0), b.high - 1)
        return _result(a, "%", b, low, high, MULTIPLICATIVE)

    def __lshift__(self, count: int):
        require(self.low >= 0)
        a, b = unify(self, count)
        return _result(a, "<<", b, a.low << count, a.high << count, BITWISE)

    def __rshift__(self, count: int):
        a, b = unify(self, count)
        return _result(a, ">>", b, a.low >> count, a.high >> count, BITWISE)

    def __and__(self, mask: int):
        a, b = unify(self, mask)
        low, high = (0, mask) if mask >= 0 else (a.low & mask, a.high)
        return _result(a, "&", b, low, high, BITWISE)

    def __xor__(self, other):
        return _mixing_bits(self, "^", other)

    def __or__(self, other):
        return _mixing_bits(self, "|", other)


def as_int(value):
    return value if isinstance(value, Int) else Int(str(value), value, value)


def unify(a, b):
    """C++'s usual arithmetic conversions."""
    a, b = as_int(a), as_int(b)
    common = max((x.type if x.type in BY_RANK else "int" for x in (a, b)), key=BY_RANK.index)
    return a.converted(common), b.converted(common)


def extremum(function, a, b):
    common = unify(a, b)[0].type
    a, b = as_int(a).cast(common), as_int(b).cast(common)
    text = f"{function.__name__}({a}, {b})"
    low, high = function(a.low, b.low), function(a.high, b.high)
    return Int(text, low, high, common, may_wrap=a.may_wrap or b.may_wrap)


def either(text, a, b):
    """An expression whose value is that of a or of b."""
    a, b = unify(a, b)
    low, high = min(a.low, b.low), max(a.high, b.high)
    return Int(text, low, high, a.type, may_wrap=a.may_wrap or b.may_wrap)


def _truncating_division(a, b):
    return a // b if a >= 0 else -(-a // b)


def _monotonic(a, symbol, b, function, precedence):
    a, b = unify(a, b)
    corners = [function(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return _result(a, symbol, b, min(corners), max(corners), precedence)


def _mixing_bits(a, symbol, b):
    a, b = unify(a, b)
    require(a.low >= 0 and b.low >= 0)
    return _result(a, symbol, b, 0, 2 ** max(a.high, b.high).bit_length() - 1, BITWISE)


def _result(a, symbol, b, low, high, precedence):
    smallest, largest = LIMITS[a.type]
    is_signed = smallest < 0
    require(not is_signed or (smallest <= low and high <= largest))
    left, right = (PRIMARY, PRIMARY) if precedence == BITWISE else (precedence, precedence + 1)
    text = f"{a.operand(left)} {symbol} {b.operand(right)}"
    return Int(text, low, high, a.type, precedence, a.may_wrap or b.may_wrap).converted(a.type)
