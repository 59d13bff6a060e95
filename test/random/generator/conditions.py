"""Conditions, biased to be true for some threads and false for others."""

from .builder import Kind, feature
from .integers import ADDITIVE, unify


def _threshold(b, value):
    inside = [p for p in b.parameters.values() if value.low < p.low <= value.high]
    if inside and b.chance(0.7):
        return b.choice(*inside)
    low = max(value.low, -1000)
    return b.rng.randint(low, max(low, min(value.high, low + 1000)))


def _compare(b, left, symbols, right):
    left, right = map(b.noted, unify(left, right))
    return f"{left.operand(ADDITIVE)} {b.choice(*symbols)} {right.operand(ADDITIVE)}"


def _ordering(b, scope):
    value = b.value(scope)
    return _compare(b, value, ["<", "<", "<=", ">", ">="], _threshold(b, value))


def _operand(b, scope):
    return f"({b.condition(scope)})" if b.chance(0.3) else _ordering(b, scope)


@feature(Kind.CONDITION, weight=3, basic=True)
def comparison(b, scope):
    return _ordering(b, scope)


@feature(Kind.CONDITION, weight=2)
def diagonal(b, scope):
    return _compare(b, b.variable(scope), ["<", "<=", ">", "==", "!="], b.value(scope))


@feature(Kind.CONDITION, weight=2)
def equality(b, scope):
    value = b.value(scope)
    return _compare(b, value, ["==", "!="], b.choice(0, _threshold(b, value)))


@feature(Kind.CONDITION)
def every_nth(b, scope):
    remainder = b.variable(scope) % b.choice(2, 3, 32, b.parameter("step", "width"))
    return _compare(b, remainder, ["==", "==", "!="], b.choice(0, 0, 1))


@feature(Kind.CONDITION)
def uniform_condition(b, scope):
    parameter = b.parameter("taps", "step", "shift")
    return _compare(b, parameter, ["<", ">=", "=="], parameter.low + b.choice(-1, 0, 1))


@feature(Kind.CONDITION)
def unsigned_range_check(b, scope):
    shifted = (b.variable(scope) - b.choice(1, 2, 9)).cast("unsigned")
    return _compare(b, shifted, ["<", ">="], b.parameter("nx", "width"))


@feature(Kind.CONDITION, weight=2)
def conjunction(b, scope):
    return f"{_operand(b, scope)} && {_operand(b, scope)}"


@feature(Kind.CONDITION, weight=2)
def disjunction(b, scope):
    return f"{_operand(b, scope)} || {_operand(b, scope)}"


@feature(Kind.CONDITION)
def negation(b, scope):
    return f"!({b.condition(scope)})"


@feature(Kind.CONDITION)
def eager_logic(b, scope):
    return f"({_ordering(b, scope)}) {b.choice('&', '|', '!=')} ({_ordering(b, scope)})"
