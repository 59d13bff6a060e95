"""The table of SASS instructions that can be evaluated, and what their handlers share."""

import operator
from collections.abc import Callable

from machine import Thread, signed
from sass import Instruction

Handler = Callable[[Thread, Instruction], None]


COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "EQ": operator.eq,
    "NE": operator.ne,
    "LT": operator.lt,
    "LE": operator.le,
    "GT": operator.gt,
    "GE": operator.ge,
}


class InstructionSet:
    def __init__(self) -> None:
        # By opcode: the handler, and the modifiers that it understands.
        self.entries: dict[str, tuple[Handler, frozenset[str]]] = {}

    def handles(self, opcodes: str, modifiers: str = "") -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            for opcode in opcodes.split():
                self.entries[opcode] = (handler, frozenset(modifiers.split()))
            return handler

        return register


def integer_inputs(thread: Thread, op: Instruction, operands: tuple[str, ...]) -> list[int]:
    values = [thread.read(operand) for operand in operands]
    return values if "U32" in op.modifiers else [signed(value) for value in values]


def set_predicates(thread: Thread, op: Instruction, outcome: bool) -> None:
    combine = operator.or_ if "OR" in op.modifiers else operator.and_
    other = thread.test(op.operands[4])
    thread.predicates[op.operands[0]] = combine(outcome, other)
    thread.predicates[op.operands[1]] = combine(not outcome, other)
