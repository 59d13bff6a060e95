"""Runs one thread of a kernel and counts FLOPs as Nsight Compute does."""

from collections import Counter

from float_ops import FLOAT_OPS
from integer_ops import INTEGER_OPS
from machine import Thread
from sass import INSTRUCTION_SIZE, Instruction, SassError

STEP_LIMIT = 100_000
HANDLERS = FLOAT_OPS.entries | INTEGER_OPS.entries
ARITHMETIC = ("FADD", "FMUL", "FFMA", "DADD", "DMUL", "DFMA")
# A probe's own loads and stores, and the moves that a compiler lifts out of a loop.
OVERHEAD = ("LDG", "STG", "EXIT", "ULDC", "MOV", "UMOV", "NOP")


def execute(thread: Thread, op: Instruction) -> None:
    name = ".".join((op.opcode, *op.modifiers))
    handler, known_modifiers = HANDLERS.get(op.opcode, (None, frozenset()))
    if handler is None or not known_modifiers.issuperset(op.modifiers):
        raise SassError(f"unsupported instruction {name}")
    try:
        handler(thread, op)
    except (ArithmeticError, ValueError) as error:
        raise SassError(f"{name} {', '.join(op.operands)}: {error}") from error


def run(thread: Thread) -> Counter[str]:
    """How often each opcode ran with its predicate on."""
    executed: Counter[str] = Counter()
    address = 0
    for _ in range(STEP_LIMIT):
        if address not in thread.text.code:
            raise SassError(f"no instruction at {address:#x}")
        op = thread.text.code[address]
        address += INSTRUCTION_SIZE
        if not thread.test(op.guard):
            continue
        executed["MOV" if "MOV" in op.modifiers else op.opcode] += 1
        if op.opcode == "EXIT":
            return executed
        if op.opcode in ("BRA", "CALL"):
            # A caller puts the return address in a register itself, so a call is just a jump.
            *conditions, target = op.operands
            if all(map(thread.test, conditions)):
                address = thread.text.labels[target.strip("`()")]
        elif op.opcode == "RET":
            address = thread.read(op.operands[0])
        elif op.opcode != "NOP":
            execute(thread, op)
    raise SassError(f"no exit after {STEP_LIMIT} instructions")


def flops(executed: Counter[str]) -> tuple[int, int]:
    """The fp32 and the fp64 count."""
    return (
        executed["FADD"] + executed["FMUL"] + 2 * executed["FFMA"],
        executed["DADD"] + executed["DMUL"] + 2 * executed["DFMA"],
    )


def instructions(executed: Counter[str]) -> tuple[int, int, int]:
    """Those that are FLOPs, the others, and how many of the others are special functions."""
    arithmetic = sum(executed[opcode] for opcode in ARITHMETIC)
    overhead = sum(executed[opcode] for opcode in OVERHEAD)
    return arithmetic, executed.total() - arithmetic - overhead, executed["MUFU"]
