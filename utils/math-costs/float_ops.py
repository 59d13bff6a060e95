"""Floating-point SASS instructions, in the forms that ordinary arguments reach."""

import math
from collections.abc import Callable
from fractions import Fraction

from ieee import FP32, FP64, ROUNDING_MODIFIERS, Format, rounding_of
from instruction_set import COMPARISONS, InstructionSet, integer_inputs, set_predicates
from machine import Thread
from sass import Instruction, SassError

FLOAT_OPS = InstructionSet()

SPECIAL_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "RCP": lambda x: 1 / x,
    "RSQ": lambda x: 1 / math.sqrt(x),
    "SQRT": math.sqrt,
    "EX2": lambda x: math.pow(2, x),
    "LG2": math.log2,
    "SIN": lambda turns: math.sin(math.tau * turns),
    "COS": lambda turns: math.cos(math.tau * turns),
    "TANH": math.tanh,
}
ROUNDINGS = " ".join(ROUNDING_MODIFIERS)
ORDERED = " ".join(COMPARISONS)
UNORDERED = " ".join(f"{name}U" for name in COMPARISONS)


def format_of(op: Instruction) -> Format:
    return FP64 if op.opcode[0] == "D" or "F64" in op.modifiers else FP32


def float_inputs(thread: Thread, op: Instruction, operands: tuple[str, ...]) -> list[float]:
    values = [thread.read_float(operand, format_of(op)) for operand in operands]
    return [FP32.flush_denormal(value) for value in values] if "FTZ" in op.modifiers else values


@FLOAT_OPS.handles("FADD FMUL FFMA DADD DMUL DFMA", f"FTZ SAT {ROUNDINGS}")
def float_arithmetic(thread: Thread, op: Instruction) -> None:
    inputs = float_inputs(thread, op, op.operands[1:])
    if op.opcode.endswith("ADD"):
        inputs.insert(1, 1.0)
    elif op.opcode.endswith("MUL"):
        inputs.append(-0.0)
    a, b, c = inputs
    result = format_of(op).fma(a, b, c, rounding_of(op.modifiers))
    if "FTZ" in op.modifiers:
        result = FP32.flush_denormal(result)
    if "SAT" in op.modifiers:
        result = min(result, 1.0) if result > 0 else 0.0
    thread.write_float(op.operands[0], result, format_of(op))


@FLOAT_OPS.handles("FSETP DSETP", f"AND OR FTZ NAN MIN MAX {ORDERED} {UNORDERED}")
def float_compare(thread: Thread, op: Instruction) -> None:
    a, b = float_inputs(thread, op, op.operands[2:4])
    relation = op.modifiers[0]
    has_nan = math.isnan(a) or math.isnan(b)
    if relation in ("MIN", "MAX"):
        # The first predicate picks `a`; the second asks for the result to become a quiet NaN.
        thread.predicates[op.operands[0]] = math.isnan(b) or (a < b if relation == "MIN" else a > b)
        thread.predicates[op.operands[1]] = math.isnan(a) and math.isnan(b)
    elif has_nan or relation == "NAN":
        set_predicates(thread, op, has_nan and relation not in COMPARISONS)
    else:
        set_predicates(thread, op, COMPARISONS[relation.removesuffix("U")](a, b))


@FLOAT_OPS.handles("FMNMX", "FTZ")
def float_min_max(thread: Thread, op: Instruction) -> None:
    numbers = [x for x in float_inputs(thread, op, op.operands[1:3]) if not math.isnan(x)]
    pick = min if thread.test(op.operands[3]) else max
    thread.write_float(op.operands[0], pick(numbers or [math.nan]), FP32)


@FLOAT_OPS.handles("FCHK")
def check_division(thread: Thread, op: Instruction) -> None:
    """The exact limits are unpublished, so only operands far inside them are accepted."""
    if not all(2**-60 < abs(x) < 2**60 for x in float_inputs(thread, op, op.operands[1:])):
        raise SassError("a division may need its slow path")
    thread.predicates[op.operands[0]] = False


@FLOAT_OPS.handles("MUFU", f"RCP64H RSQ64H {' '.join(SPECIAL_FUNCTIONS)}")
def special_function(thread: Thread, op: Instruction) -> None:
    function = SPECIAL_FUNCTIONS[op.modifiers[0].removesuffix("64H")]
    destination, source = op.operands
    if not op.modifiers[0].endswith("64H"):
        result = function(thread.read_float(source, FP32))
        thread.write_float(destination, FP32.nearest(result), FP32)
        return
    # The 64H forms read and write the high word of a double.
    is_register = "R" in source
    bits = thread.read_float_bits(source) << 32 if is_register else FP64.to_bits(float(source))
    thread.write(destination, FP64.to_bits(function(FP64.from_bits(bits))) >> 32)


@FLOAT_OPS.handles("F2F", "F32 F64")
def change_precision(thread: Thread, op: Instruction) -> None:
    target, source = (FP64 if name == "F64" else FP32 for name in op.modifiers)
    value = thread.read_float(op.operands[1], source)
    thread.write_float(op.operands[0], target.nearest(value), target)


@FLOAT_OPS.handles("FRND", f"F64 FTZ {ROUNDINGS}")
def round_to_integral(thread: Thread, op: Instruction) -> None:
    (value,) = float_inputs(thread, op, op.operands[1:])
    rounded = math.copysign(rounding_of(op.modifiers)(Fraction(value)), value)
    thread.write_float(op.operands[0], rounded, format_of(op))


@FLOAT_OPS.handles("F2I", f"F64 FTZ NTZ U32 S64 {ROUNDINGS}")
def float_to_integer(thread: Thread, op: Instruction) -> None:
    (value,) = float_inputs(thread, op, op.operands[1:])
    size = 8 if "S64" in op.modifiers else 4
    lowest = 0 if "U32" in op.modifiers else -(1 << 8 * size - 1)
    rounded = rounding_of(op.modifiers)(Fraction(value))
    thread.write(op.operands[0], min(max(rounded, lowest), lowest + (1 << 8 * size) - 1), size)


@FLOAT_OPS.handles("I2F I2FP", "F32 F64 S32 U32")
def integer_to_float(thread: Thread, op: Instruction) -> None:
    (value,) = integer_inputs(thread, op, op.operands[1:])
    thread.write_float(op.operands[0], format_of(op).nearest(value), format_of(op))
