"""Needs no CUDA tools. Run with: python3 -m unittest discover -s utils/math-costs"""

import math
import unittest

import catalog
import derive
import interpreter
import sass
from ieee import FP32, FP64
from machine import Thread
from sass import SassError, Section

LOAD_X = """
    MOV R2, c[0x0][0x160]
    MOV R3, c[0x0][0x164]
    LDG.E R0, [R2.64]
"""
STORE_Y = """
    MOV R2, c[0x0][0x168]
    MOV R3, c[0x0][0x16c]
    STG.E [R2.64], R0
    EXIT
"""
TWICE = catalog.Function("f", "float", "", lambda x: 2 * x, domain=(0, 4))


def assemble(code: str, data: str = "") -> dict[str, Section]:
    """Parse one instruction or label per line, laid out as nvdisasm prints them."""
    lines = [data, '\t.section\t.text.probe_f,"ax",@progbits']
    address = 0
    for line in filter(None, map(str.strip, code.splitlines())):
        if line.endswith(":"):
            lines.append(line)
        else:
            lines.append(f"        /*{address:04x}*/    {line} ;")
            address += sass.INSTRUCTION_SIZE
    return sass.parse("\n".join(lines))


def flops_of(code: str) -> tuple[int, int]:
    return interpreter.flops(interpreter.run(Thread(assemble(code), "probe_f")))


def thread_after(code: str, data: str = "") -> Thread:
    thread = Thread(assemble(f"{code}\nEXIT", data), "probe_f")
    interpreter.run(thread)
    return thread


class ParsingTest(unittest.TestCase):
    def test_instruction_parts(self) -> None:
        text = assemble("@!P0 FFMA.RZ R1, -|R2|.reuse, +INF , c[0x2][0x8]")[".text.probe_f"]
        operands = ("R1", "-|R2|", "+INF", "c[0x2][0x8]")
        self.assertEqual(text.code[0], sass.Instruction("!P0", "FFMA", ("RZ",), operands))

    def test_table_is_reached_through_its_relocated_address(self) -> None:
        data = (
            '.section .nv.constant4,"a"\n /*0000*/ .dword table\n'
            '.section .nv.global.init,"aw"\n .zero 4\n'
            "table:\n /*0004*/ .byte 0x01, 0x02, 0x00, 0x00"
        )
        thread = thread_after("MOV R2, c[0x4][0x0]\nMOV R3, c[0x4][0x4]\nLDG.E R0, [R2.64]", data)
        self.assertEqual(thread.read("R0"), 0x201)


class ArithmeticTest(unittest.TestCase):
    def test_fma_rounds_once(self) -> None:
        self.assertEqual(FP64.fma(1 + 2**-30, 1 - 2**-30, -1), -(2**-60))

    def test_directed_rounding(self) -> None:
        self.assertEqual(FP32.fma(1, 1, 2**-30, math.ceil), 1 + 2**-23)
        self.assertEqual(FP32.fma(1, -1, -(2**-30), math.trunc), -1)

    def test_range_limits(self) -> None:
        self.assertEqual(FP32.nearest(1.4 * 2**-149), 2**-149)
        self.assertEqual(FP32.nearest(-(2.0**128)), -math.inf)

    def test_subtracting_zero_does_not_borrow(self) -> None:
        thread = thread_after("IADD3 R0, P0, RZ, -R4, RZ\nIADD3.X R1, RZ, ~R5, RZ, P0, !PT")
        self.assertEqual(thread.read("R0", 8), 0)

    def test_only_unordered_comparisons_accept_nan(self) -> None:
        thread = thread_after(
            "FSETP.NE.AND P0, PT, RZ, +QNAN , PT\nFSETP.NEU.AND P1, PT, RZ, +QNAN , PT"
        )
        self.assertEqual((thread.test("P0"), thread.test("P1")), (False, True))


class CountingTest(unittest.TestCase):
    def test_weights(self) -> None:
        code = "FADD R0, RZ, 1\nFFMA R0, R0, R0, R0\nMUFU.RCP R0, R0\nDFMA R2, RZ, RZ, 1\nEXIT"
        self.assertEqual(flops_of(code), (3, 2))

    def test_predicated_off_and_skipped_code_is_free(self) -> None:
        code = "@!PT FADD R0, RZ, 1\nBRA `(.L_x_1)\nFMUL R0, RZ, 2\n.L_x_1:\nEXIT"
        self.assertEqual(flops_of(code), (0, 0))

    def test_branch_needs_its_second_predicate(self) -> None:
        self.assertEqual(flops_of("BRA !PT, `(.L_x_1)\nFMUL R0, RZ, 2\n.L_x_1:\nEXIT"), (1, 0))

    def test_subroutine_counts_and_returns(self) -> None:
        code = """
            MOV R0, 0x20
            CALL.REL.NOINC `($helper)
            FADD R1, RZ, 1
            EXIT
            $helper:
            DMUL R2, RZ, 2
            RET.REL.NODEC R0 `(probe_f)
        """
        self.assertEqual(flops_of(code), (1, 1))

    def test_cost_is_the_mean_over_paths(self) -> None:
        above_two_costs_four_more = """
            FSETP.GT.AND P0, PT, R0, 2, PT
            @P0 FFMA R1, R0, R0, R0
            @P0 FFMA R1, R0, R0, R0
            FADD R0, R0, R0
        """
        sections = assemble(LOAD_X + above_two_costs_four_more + STORE_Y)
        self.assertEqual(derive.mean_cost(sections, TWICE), (3, 0, 2, 1, 0))


class RefusalTest(unittest.TestCase):
    def test_code_that_cannot_be_evaluated(self) -> None:
        for code, message in (
            ("HFMA2 R0, R0, R0, R0", "unsupported instruction HFMA2"),
            ("FMUL.D2 R0, R0, R0", "unsupported instruction FMUL.D2"),
            ("LDG.E R0, [R2.64]", "unwritten memory"),
            ("FCHK P0, RZ, RZ", "slow path"),
            (".L_x_0:\nBRA `(.L_x_0)", "no exit"),
        ):
            with self.subTest(code), self.assertRaisesRegex(SassError, message):
                flops_of(code)

    def test_wrong_result_names_the_function(self) -> None:
        with self.assertRaisesRegex(derive.DeriveError, "^f: evaluates to"):
            derive.derive_rows([TWICE], [assemble(LOAD_X + STORE_Y)])


class OutputTest(unittest.TestCase):
    def test_rows_are_sorted_and_zeros_are_named(self) -> None:
        costs = {"sqrtf": (6, 0, 4, 5, 1, 0, 0, 0, 1, 1), "div": (2, 15, 9, 6, 1) * 2}
        text = derive.render(costs, "13.0")
        self.assertIn("not a gap: sqrtf.", text)
        rows = [
            'MATH_COST("div", 2, 15, 9, 6, 1, 2, 15, 9, 6, 1)',
            'MATH_COST("sqrtf", 6, 0, 4, 5, 1, 0, 0, 0, 1, 1)',
        ]
        self.assertEqual(text.splitlines()[-2:], rows)


if __name__ == "__main__":
    unittest.main()
