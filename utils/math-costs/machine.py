"""The state of one GPU thread, and the meaning of SASS operands."""

import re

from ieee import FP32, Format
from sass import GLOBALS_SECTION, SassError, Section

WORD_MASK = 0xFFFFFFFF
GLOBALS_ADDRESS = 0x10000
CONSTANT_BANKS = 5
REGISTER = re.compile(r"(U?R)(\d+)")
CONSTANT = re.compile(r"c\[(0x\w+)\]\[(0x\w+)\]")
ADDRESS = re.compile(r"\[(R\d+)\.64(?:\+(-?0x\w+))?\]")
PREDICATE = re.compile(r"!?U?P[\dT]")
ZERO_REGISTERS = ("RZ", "URZ", "SRZ")


def signed(value: int, size: int = 4) -> int:
    sign_bit = 1 << (8 * size - 1)
    return (value ^ sign_bit) - sign_bit


class Memory:
    """Sparse bytes. Reading what nobody wrote is an error, since it would steer branches."""

    def __init__(self, contents: bytes | bytearray = b"", address: int = 0) -> None:
        self.cells = dict(enumerate(contents, address))

    def load(self, address: int, size: int) -> int:
        try:
            return int.from_bytes([self.cells[address + i] for i in range(size)], "little")
        except KeyError:
            raise SassError(f"read of unwritten memory at {address:#x}") from None

    def store(self, address: int, size: int, value: int) -> None:
        self.cells.update(enumerate(value.to_bytes(size, "little"), address))


class Thread:
    def __init__(self, sections: dict[str, Section], kernel: str) -> None:
        self.text = sections[f".text.{kernel}"]
        self.registers: dict[str, int] = {}
        self.predicates: dict[str, bool] = {}
        tables = sections.get(GLOBALS_SECTION, Section())
        self.memory = Memory(tables.data, GLOBALS_ADDRESS)
        self.banks: list[Memory] = []
        for number in range(CONSTANT_BANKS):
            shared_bank = sections.get(f".nv.constant{number}", Section())
            section = sections.get(f".nv.constant{number}.{kernel}", shared_bank)
            bank = Memory(section.data)
            for offset, symbol in section.relocations.items():
                bank.store(offset, 8, GLOBALS_ADDRESS + tables.labels[symbol])
            self.banks.append(bank)

    def test(self, operand: str) -> bool:
        name = operand.removeprefix("!")
        # ptxas reads undefined predicates where either value gives the same result.
        value = name in ("PT", "UPT") or self.predicates.get(name, False)
        return value != operand.startswith("!")

    def read(self, operand: str, size: int = 4) -> int:
        """The operand's bits as an unsigned number; wide values span adjacent registers."""
        mask = (1 << 8 * size) - 1
        if operand[0] == "-":
            return -self.read(operand[1:], size) & mask
        if operand[0] == "~":
            return ~self.read(operand[1:], size) & mask
        if operand in ZERO_REGISTERS:
            return 0
        if operand.startswith("0x"):
            return int(operand, 16)
        if match := REGISTER.fullmatch(operand):
            names = (f"{match[1]}{int(match[2]) + i}" for i in range(size // 4))
            return sum(self.registers.get(name, 0) << 32 * i for i, name in enumerate(names))
        if match := CONSTANT.fullmatch(operand):
            return self.banks[int(match[1], 16)].load(int(match[2], 16), size)
        raise SassError(f"unsupported operand {operand}")

    def write(self, operand: str, value: int, size: int = 4) -> None:
        if operand in ZERO_REGISTERS:
            return
        match = REGISTER.fullmatch(operand)
        if not match:
            raise SassError(f"unsupported destination {operand}")
        for i in range(size // 4):
            self.registers[f"{match[1]}{int(match[2]) + i}"] = value >> 32 * i & WORD_MASK

    def read_float_bits(self, operand: str, format_: Format = FP32) -> int:
        """Works on bits because FSEL also moves halves of doubles, which may look like NaNs."""
        sign_bit = 1 << (8 * format_.size - 1)
        if operand[0] == "-":
            return self.read_float_bits(operand[1:], format_) ^ sign_bit
        if operand[0] == "|":
            return self.read_float_bits(operand[1:-1], format_) & ~sign_bit
        if operand.lstrip("+") in ("INF", "QNAN") or operand[0].isdigit():
            return format_.to_bits(float(operand.replace("QNAN", "nan")))
        return self.read(operand, format_.size)

    def read_float(self, operand: str, format_: Format) -> float:
        return format_.from_bits(self.read_float_bits(operand, format_))

    def write_float(self, operand: str, value: float, format_: Format) -> None:
        self.write(operand, format_.to_bits(value), format_.size)

    def address(self, operand: str) -> int:
        match = ADDRESS.fullmatch(operand)
        if not match:
            raise SassError(f"unsupported address {operand}")
        return self.read(match[1], 8) + int(match[2] or "0", 16)
