"""The functions to cost: how each is called, on which arguments, and what it should return."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist

SAMPLE_COUNT = 64
ORDINARY = (0.3, 3.0)
BELOW_ONE = (0.05, 0.95)
ABOVE_ONE = (1.1, 3.0)
# The exponent of powi and ldexp, the order of jn and yn, and the length of norm's vector.
INTEGER_ARGUMENT = 3

Reference = Callable[..., float]


@dataclass(frozen=True)
class Function:
    name: str
    c_type: str
    # CUDA source over `x` (the inputs), `n` (the integer), and the outputs `y` and `quotient`.
    statement: str
    # Gives y[0] from the leading `arity` inputs.
    reference: Reference
    arity: int = 1
    domain: tuple[float, float] = ORDINARY

    def samples(self) -> Iterator[list[float]]:
        """Spread arguments evenly; irrational strides keep them unrelated and never round."""
        low, high = self.domain
        strides = [math.sqrt(prime) for prime in (2, 3, 5, 7)[: self.arity]]
        for index in range(1, SAMPLE_COUNT + 1):
            yield [low + (high - low) * (index * stride % 1) for stride in strides]


def bessel_series(order: int, x: float, sign: int) -> float:
    """J (sign -1) or I (sign 1) by its power series."""
    return sum(
        math.pow(sign, k)
        * (x / 2) ** (2 * k + order)
        / (math.factorial(k) * math.factorial(k + order))
        for k in range(30)
    )


def bessel_y(order: int, x: float) -> float:
    """Y by the series of Abramowitz and Stegun, 9.1.11."""

    def digamma_after(k: int) -> float:
        return sum(1 / i for i in range(1, k + 1)) - 0.5772156649015329

    half = x / 2
    poles = sum(
        math.factorial(order - k - 1) / math.factorial(k) * half ** (2 * k - order)
        for k in range(order)
    )
    series = sum(
        (digamma_after(k) + digamma_after(k + order))
        * (-half * half) ** k
        / (math.factorial(k) * math.factorial(k + order))
        for k in range(30)
    )
    logarithm = 2 * math.log(half) * bessel_series(order, x, -1)
    return (logarithm - poles - half**order * series) / math.pi


def inverse_erf(x: float) -> float:
    return NormalDist().inv_cdf((1 + x) / 2) / math.sqrt(2)


def inverse_norm(*coordinates: float) -> float:
    return 1 / math.hypot(*coordinates)


def divide(x: float, y: float) -> float:
    return x / y


def reciprocal(x: float) -> float:
    return 1 / x


UNARY: dict[str, Reference] = {
    "acos": math.acos,
    "acosh": math.acosh,
    "asin": math.asin,
    "asinh": math.asinh,
    "atan": math.atan,
    "atanh": math.atanh,
    "cbrt": lambda x: math.pow(x, 1 / 3),
    "cos": math.cos,
    "cosh": math.cosh,
    "cospi": lambda x: math.cos(math.pi * x),
    "cyl_bessel_i0": lambda x: bessel_series(0, x, 1),
    "cyl_bessel_i1": lambda x: bessel_series(1, x, 1),
    "erf": math.erf,
    "erfc": math.erfc,
    "erfcinv": lambda x: inverse_erf(1 - x),
    "erfcx": lambda x: math.exp(x * x) * math.erfc(x),
    "erfinv": inverse_erf,
    "exp": math.exp,
    "exp10": lambda x: math.pow(10, x),
    "exp2": lambda x: math.pow(2, x),
    "expm1": math.expm1,
    "j0": lambda x: bessel_series(0, x, -1),
    "j1": lambda x: bessel_series(1, x, -1),
    "lgamma": math.lgamma,
    "log": math.log,
    "log10": math.log10,
    "log1p": math.log1p,
    "log2": math.log2,
    "normcdf": NormalDist().cdf,
    "normcdfinv": NormalDist().inv_cdf,
    "rcbrt": lambda x: math.pow(x, -1 / 3),
    "rsqrt": lambda x: math.pow(x, -0.5),
    "sin": math.sin,
    "sinh": math.sinh,
    "sinpi": lambda x: math.sin(math.pi * x),
    "sqrt": math.sqrt,
    "tan": math.tan,
    "tanh": math.tanh,
    "tgamma": math.gamma,
    "y0": lambda x: bessel_y(0, x),
    "y1": lambda x: bessel_y(1, x),
}

DOMAINS = {
    "acos": BELOW_ONE,
    "acosh": ABOVE_ONE,
    "asin": BELOW_ONE,
    "atanh": BELOW_ONE,
    "erfcinv": BELOW_ONE,
    "erfinv": BELOW_ONE,
    "normcdfinv": BELOW_ONE,
}

ONE, TWO, THREE, FOUR = (", ".join(f"x[{i}]" for i in range(arity)) for arity in (1, 2, 3, 4))

# By double-precision name: the argument list, the number of inputs and the reference.
SIGNATURES: dict[str, tuple[str, int, Reference]] = {
    **{name: (ONE, 1, reference) for name, reference in UNARY.items()},
    "atan2": (TWO, 2, math.atan2),
    "fdim": (TWO, 2, lambda x, y: float(max(x - y, 0))),
    "fmod": (TWO, 2, math.fmod),
    "hypot": (TWO, 2, math.hypot),
    "jn": (f"n, {ONE}", 1, lambda x: bessel_series(INTEGER_ARGUMENT, x, -1)),
    "ldexp": (f"{ONE}, n", 1, lambda x: math.ldexp(x, INTEGER_ARGUMENT)),
    "norm": ("n, x", INTEGER_ARGUMENT, math.hypot),
    "norm3d": (THREE, 3, math.hypot),
    "norm4d": (FOUR, 4, math.hypot),
    "pow": (TWO, 2, math.pow),
    "powi": (f"{ONE}, n", 1, lambda x: math.pow(x, INTEGER_ARGUMENT)),
    "remainder": (TWO, 2, math.remainder),
    "remquo": (f"{TWO}, quotient", 2, math.remainder),
    "rhypot": (TWO, 2, inverse_norm),
    "rnorm": ("n, x", INTEGER_ARGUMENT, inverse_norm),
    "rnorm3d": (THREE, 3, inverse_norm),
    "rnorm4d": (FOUR, 4, inverse_norm),
    "scalbn": (f"{ONE}, n", 1, lambda x: math.ldexp(x, INTEGER_ARGUMENT)),
    "sincos": (f"{ONE}, y, y + 1", 1, math.sin),
    "sincospi": (f"{ONE}, y, y + 1", 1, UNARY["sinpi"]),
    "yn": (f"n, {ONE}", 1, lambda x: bessel_y(INTEGER_ARGUMENT, x)),
}

HAVE_FAST_INTRINSIC = "cos exp exp10 log log10 log2 pow sin sincos tan tanh"


def call(name: str, callee: str, c_type: str, family: str) -> Function:
    """The row `name`: a call of `callee`, which has the signature and meaning of `family`."""
    arguments, arity, reference = SIGNATURES[family]
    destination = "" if family.startswith("sincos") else "y[0] = "
    statement = f"{destination}{callee}({arguments})"
    return Function(name, c_type, statement, reference, arity, DOMAINS.get(family, ORDINARY))


def all_functions() -> list[Function]:
    functions = [
        Function("fast_fdividef", "float", f"y[0] = __fdividef({TWO})", divide, 2),
        call("frsqrt_rn", "__frsqrt_rn", "float", "rsqrt"),
    ]
    for family in HAVE_FAST_INTRINSIC.split():
        functions.append(call(f"fast_{family}f", f"__{family}f", "float", family))
    for c_type, prefix, suffix in (("float", "f", "f"), ("double", "d", "")):
        functions += [call(name + suffix, name + suffix, c_type, name) for name in SIGNATURES]
        functions.append(Function(f"div{suffix}", c_type, "y[0] = x[0] / x[1]", divide, 2))
        functions.append(Function(f"rcp{suffix}", c_type, "y[0] = 1 / x[0]", reciprocal))
        for mode in ("rd", "rn", "ru", "rz"):
            div, rcp, sqrt = (f"{prefix}{stem}_{mode}" for stem in ("div", "rcp", "sqrt"))
            functions.append(Function(div, c_type, f"y[0] = __{div}({TWO})", divide, 2))
            functions.append(Function(rcp, c_type, f"y[0] = __{rcp}({ONE})", reciprocal))
            functions.append(call(sqrt, f"__{sqrt}", c_type, "sqrt"))
    return sorted(functions, key=lambda function: function.name)
