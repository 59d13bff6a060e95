"""Integer, logic and data-moving SASS instructions, in the forms that ordinary arguments reach."""

from instruction_set import COMPARISONS, InstructionSet, integer_inputs, set_predicates
from machine import PREDICATE, WORD_MASK, Thread, signed
from sass import Instruction, SassError

INTEGER_OPS = InstructionSet()


def access_size(op: Instruction) -> int:
    return 16 if "128" in op.modifiers else 8 if "64" in op.modifiers else 4


def apply_truth_table(table: int, a: int, b: int, c: int) -> int:
    result = 0
    for row in range(8):
        if table >> row & 1:
            result |= (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
    return result


def add_with_carries(thread: Thread, op: Instruction, terms: list[int]) -> None:
    """Carries out are the predicates after the destination; carries in end the operand list."""
    first_input = next(i for i in range(1, 4) if not PREDICATE.fullmatch(op.operands[i]))
    carries_in = filter(PREDICATE.fullmatch, op.operands[first_input:])
    total = sum(terms) + sum(map(thread.test, carries_in))
    thread.write(op.operands[0], total)
    for index, carry_out in enumerate(op.operands[1:first_input]):
        thread.predicates[carry_out] = total >> 32 > index


def value_operands(op: Instruction) -> tuple[str, ...]:
    return tuple(operand for operand in op.operands[1:] if not PREDICATE.fullmatch(operand))


def addend(thread: Thread, operand: str) -> int:
    """Subtraction adds the complement and one, which carries even when subtracting zero."""
    return thread.read(f"~{operand[1:]}") + 1 if operand.startswith("-R") else thread.read(operand)


@INTEGER_OPS.handles("SEL FSEL")
def select(thread: Thread, op: Instruction) -> None:
    chosen = op.operands[1 if thread.test(op.operands[3]) else 2]
    bits = thread.read_float_bits(chosen) if op.opcode == "FSEL" else thread.read(chosen)
    thread.write(op.operands[0], bits)


@INTEGER_OPS.handles("MOV UMOV ULDC CS2R", "64")
def move(thread: Thread, op: Instruction) -> None:
    size = 8 if op.opcode == "CS2R" else access_size(op)
    thread.write(op.operands[0], thread.read(op.operands[1], size), size)


@INTEGER_OPS.handles("LDG", "E 64 128 CONSTANT")
def load(thread: Thread, op: Instruction) -> None:
    size = access_size(op)
    thread.write(op.operands[0], thread.memory.load(thread.address(op.operands[1]), size), size)


@INTEGER_OPS.handles("STG", "E 64")
def store(thread: Thread, op: Instruction) -> None:
    size = access_size(op)
    thread.memory.store(thread.address(op.operands[0]), size, thread.read(op.operands[1], size))


@INTEGER_OPS.handles("IADD3 UIADD3", "X")
def integer_add(thread: Thread, op: Instruction) -> None:
    add_with_carries(thread, op, [addend(thread, operand) for operand in value_operands(op)])


@INTEGER_OPS.handles("IMAD UIMAD", "MOV IADD SHL U32 X WIDE")
def integer_multiply_add(thread: Thread, op: Instruction) -> None:
    inputs = value_operands(op)
    a, b = integer_inputs(thread, op, inputs[:2])
    if "WIDE" not in op.modifiers:
        add_with_carries(thread, op, [a * b & WORD_MASK, addend(thread, inputs[2])])
    elif inputs == op.operands[1:]:
        thread.write(op.operands[0], a * b + thread.read(inputs[2], 8), 8)
    else:
        raise SassError("unsupported carry on a wide multiplication")


@INTEGER_OPS.handles("LEA", "HI SX32 X")
def shift_and_add(thread: Thread, op: Instruction) -> None:
    low, base, *high, distance = value_operands(op)
    value = signed(thread.read(low)) if "SX32" in op.modifiers else thread.read(low)
    if high:
        value |= thread.read(high[0]) << 32
    shifted = value << thread.read(distance) >> (32 if "HI" in op.modifiers else 0)
    add_with_carries(thread, op, [shifted & WORD_MASK, addend(thread, base)])


@INTEGER_OPS.handles("SHF", "L R U32 S32 U64 S64 HI")
def funnel_shift(thread: Thread, op: Instruction) -> None:
    low, distance, high = map(thread.read, op.operands[1:])
    direction, type_name = op.modifiers[:2]
    value = (signed(high) if type_name[0] == "S" else high) << 32 | low
    distance = min(distance, int(type_name[1:]))
    shifted = value << distance if direction == "L" else value >> distance
    thread.write(op.operands[0], shifted >> 32 if "HI" in op.modifiers else shifted)


@INTEGER_OPS.handles("ISETP", f"AND OR U32 EX {' '.join(COMPARISONS)}")
def integer_compare(thread: Thread, op: Instruction) -> None:
    a, b = integer_inputs(thread, op, op.operands[2:4])
    # EX compares high words, and leaves a tie to the earlier comparison of the low words.
    is_tie = "EX" in op.modifiers and a == b
    outcome = thread.test(op.operands[5]) if is_tie else COMPARISONS[op.modifiers[0]](a, b)
    set_predicates(thread, op, outcome)


@INTEGER_OPS.handles("IMNMX", "U32")
def integer_min_max(thread: Thread, op: Instruction) -> None:
    pick = min if thread.test(op.operands[3]) else max
    thread.write(op.operands[0], pick(integer_inputs(thread, op, op.operands[1:3])))


@INTEGER_OPS.handles("IABS")
def integer_absolute(thread: Thread, op: Instruction) -> None:
    thread.write(op.operands[0], abs(signed(thread.read(op.operands[1]))))


@INTEGER_OPS.handles("LOP3", "LUT")
def bitwise_logic(thread: Thread, op: Instruction) -> None:
    *nonzero_flag, destination = op.operands[:-5]
    a, b, c, table = map(thread.read, op.operands[-5:-1])
    result = apply_truth_table(table, a, b, c) & WORD_MASK
    thread.write(destination, result)
    if nonzero_flag:
        thread.predicates[nonzero_flag[0]] = result != 0 or thread.test(op.operands[-1])


@INTEGER_OPS.handles("PLOP3", "LUT")
def predicate_logic(thread: Thread, op: Instruction) -> None:
    a, b, c = map(thread.test, op.operands[2:5])
    for destination, table in zip(op.operands[:2], op.operands[5:], strict=True):
        thread.predicates[destination] = bool(apply_truth_table(int(table, 16), a, b, c) & 1)


@INTEGER_OPS.handles("R2P")
def bits_to_predicates(thread: Thread, op: Instruction) -> None:
    value, mask = map(thread.read, op.operands[1:])
    for index in range(7):
        if mask >> index & 1:
            thread.predicates[f"P{index}"] = bool(value >> index & 1)
