"""Parses the listing that nvdisasm prints for a cubin."""

import re
from dataclasses import dataclass, field

SECTION = re.compile(r"\s*\.section\s+([^,\s]+)")
LABEL = re.compile(r"(\S+):$")
DATA = re.compile(r"\s*(?:/\*\w+\*/)?\s*\.(byte|short|word|dword|zero)\s+(.*)")
INSTRUCTION = re.compile(r"\s*/\*(\w+)\*/\s+(?:@(\S+)\s+)?([A-Z][\w.]*)\s*(.*?)\s*;")
DATA_SIZES = {"byte": 1, "short": 2, "word": 4, "dword": 8}
GLOBALS_SECTION = ".nv.global.init"
INSTRUCTION_SIZE = 16


class SassError(Exception):
    """The code cannot be evaluated, so no count for it can be trusted."""


@dataclass(frozen=True)
class Instruction:
    guard: str
    opcode: str
    modifiers: tuple[str, ...]
    operands: tuple[str, ...]


@dataclass
class Section:
    code: dict[int, Instruction] = field(default_factory=dict)
    data: bytearray = field(default_factory=bytearray)
    labels: dict[str, int] = field(default_factory=dict)
    # The symbol whose address belongs at each offset of `data`.
    relocations: dict[int, str] = field(default_factory=dict)

    def add_data(self, directive: str, values: str) -> None:
        if directive == "zero":
            self.data += bytes(int(values))
            return
        for value in map(str.strip, values.split(",")):
            is_number = re.fullmatch(r"0x[0-9a-f]+", value)
            if not is_number:
                self.relocations[len(self.data)] = value
            number = int(value, 16) if is_number else 0
            self.data += number.to_bytes(DATA_SIZES[directive], "little")

    def add_line(self, line: str) -> None:
        if match := LABEL.match(line):
            self.labels[match[1]] = len(self.data) + len(self.code) * INSTRUCTION_SIZE
        elif match := DATA.match(line):
            self.add_data(match[1], match[2])
        elif match := INSTRUCTION.match(line):
            opcode, *modifiers = match[3].split(".")
            operands = tuple(match[4].replace(".reuse", "").replace(",", " ").split())
            instruction = Instruction(match[2] or "PT", opcode, tuple(modifiers), operands)
            self.code[int(match[1], 16)] = instruction


def parse(listing: str) -> dict[str, Section]:
    """The code, constant banks and initialised globals, by section name."""
    sections: dict[str, Section] = {}
    current = None
    for line in listing.splitlines():
        if match := SECTION.match(line):
            is_loaded = match[1].startswith((".text.", ".nv.constant", GLOBALS_SECTION))
            current = sections.setdefault(match[1], Section()) if is_loaded else None
        elif current is not None:
            current.add_line(line)
    return sections
