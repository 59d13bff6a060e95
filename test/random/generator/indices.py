"""Integer expressions, as found in subscripts, guards and loop bounds."""

from .builder import Kind, feature
from .integers import Int, either, extremum, require


def _divisor(b):
    if b.chance(0.5):
        return b.choice(2, 3, 4, 5, 7, 8, 32)
    b.used.add("run_time_divisor")
    return b.parameter("width", "taps", "step")


@feature(Kind.INDEX, weight=4, basic=True)
def plain_index(b, scope):
    return b.variable(scope)


@feature(Kind.INDEX, weight=2, basic=True)
def offset(b, scope):
    amount = b.choice(1, 2, 5, b.parameter("shift", "taps"), b.variable(scope))
    return b.value(scope) + amount if b.chance(0.7) else b.value(scope) - amount


@feature(Kind.INDEX, weight=2, basic=True)
def pitched(b, scope):
    return b.value(scope) * b.parameter("pitch", "nx", "ny", "taps") + b.value(scope)


@feature(Kind.INDEX, weight=2)
def strided(b, scope):
    scaled = b.value(scope) * b.choice(2, 3, 4, 16, b.parameter("step"))
    return scaled + b.choice(1, 2, b.variable(scope)) if b.chance(0.5) else scaled


@feature(Kind.INDEX)
def reversed_index(b, scope):
    return b.parameter("nx", "total") - 1 - b.value(scope)


@feature(Kind.INDEX, weight=2)
def division(b, scope):
    return b.value(scope) // _divisor(b)


@feature(Kind.INDEX, weight=2)
def modulo(b, scope):
    return b.value(scope) % _divisor(b)


@feature(Kind.INDEX, weight=2)
def unflattened(b, scope):
    flat, divisor, pitch = b.variable(scope), _divisor(b), b.parameter("pitch", "ny")
    row, column = flat // divisor, flat % divisor
    return b.choice(row * pitch + column, column * pitch + row)


@feature(Kind.INDEX)
def periodic(b, scope):
    size = b.parameter("nx")
    return (b.variable(scope) + size - b.choice(1, 2)) % size


@feature(Kind.INDEX)
def shift(b, scope):
    count = b.rng.randint(1, 5)
    return b.value(scope) >> count if b.chance(0.6) else b.value(scope) << count


@feature(Kind.INDEX)
def mask(b, scope):
    return b.value(scope) & b.choice(1, 3, 7, 31, 6, 21, -4, -32)


@feature(Kind.INDEX)
def xor_or(b, scope):
    bits = b.choice(1, 2, 3, 16)
    return b.value(scope) ^ bits if b.chance(0.6) else b.value(scope) | bits


@feature(Kind.INDEX, weight=2)
def clamp(b, scope):
    value, last = b.value(scope), b.parameter("nx", "ny", "total") - 1
    floored = extremum(max, value - b.choice(1, 3), 0)
    return b.choice(floored, extremum(min, value, last), extremum(min, floored, last))


@feature(Kind.INDEX)
def selected_index(b, scope):
    first, second = b.value(scope), b.value(scope)
    return either(f"({b.condition(scope)} ? {first} : {second})", first, second)


@feature(Kind.INDEX)
def wide_index(b, scope):
    return b.value(scope).cast(b.choice("size_t", "long")) * b.parameter("pitch") + b.value(scope)


@feature(Kind.INDEX)
def narrow_index(b, scope):
    narrow = b.choice("signed char", "unsigned char", "short", "unsigned short")
    return b.value(scope).cast(narrow)


@feature(Kind.INDEX)
def unsigned_index(b, scope):
    value = b.value(scope).cast("unsigned")
    hashed = (value * 1664525 * 4099) >> b.choice(22, 26)
    return b.choice(value - b.choice(1, 3), (value - 2).cast("int"), value - 4 + 7, hashed)


@feature(Kind.INDEX)
def index_function(b, scope):
    row, column, pitch = b.variable(scope), b.variable(scope), b.parameter("pitch")
    flat = row.cast("int") * pitch.cast("int") + column.cast("int")
    require(not flat.may_wrap)
    return flat.named(f"flatten({row}, {column}, {pitch})")


@feature(Kind.INDEX)
def lookup_table(b, scope):
    table = b.choice("constant_offsets", "device_offsets")
    return Int(f"{table}[{b.index_below(8, scope)}]", -3, 21)
