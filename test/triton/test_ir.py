"""Files of IR, Triton's cache, and the recorder of scripts."""

import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from predicting import launches, report, roofline

INPUTS = Path(__file__).parent / "Inputs"
ENTRY = Path("cache/A1")
N = 1 << 20
SIZES = ["--arg", f"n={N}", "--grid", str(N // 128)]
SCALE = """
extern "C" __global__ void fold(float *x, int count) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count) x[i] *= 2.0f;
}
"""
GROUPED = """
extern "C" __global__ void tiles(float *x, int rows, int columns) {
  int tile = blockIdx.x, first = tile / (8 * columns) * 8, height = min(rows - first, 8);
  int row = first + tile % (8 * columns) % height, column = tile % (8 * columns) / height;
  if (row < rows && column < columns) x[(row * columns + column) * 64 + threadIdx.x] = 0;
}
"""


class WithEntry(unittest.TestCase):
    def setUp(self):
        shutil.rmtree("cache", ignore_errors=True)
        ENTRY.mkdir(parents=True)
        for path in INPUTS.glob("fold.*"):
            shutil.copy(path, ENTRY)

    def assert_counts(self, launch):
        self.assertEqual(launch["flops"], {"fp32": 3 * N})
        self.assertEqual(launch["requested_bytes"], {"read": 16 * N, "write": 4 * N + 4 * N // 32})
        for metric in ("flops", "requested_bytes"):
            self.assertEqual(launch["accuracy"][metric], "exact")


class Cache(WithEntry):
    def test_the_cache_an_entry_and_a_file_give_the_same(self):
        for path in ("cache", ENTRY, ENTRY / "fold.llir"):
            whole = report("analyze", str(path), *SIZES)
            (kernel,) = whole["kernels"]
            (launch,) = kernel["launches"]
            self.assert_counts(launch)
            self.assertEqual(whole["gpu"], "H100-SXM")
            self.assertEqual(kernel["display_name"], "fold<128x4xf32, num_warps=4, num_stages=3>")
            self.assertEqual((launch["block"][0], launch["dynamic_shared_bytes"]), (128, 65536))
            self.assertEqual(launch["assumptions"], [])

    def test_findings_are_at_the_python_line(self):
        said = roofline("analyze", "cache", *SIZES).stdout
        self.assertRegex(said, r"/project/fold.py:9:5: warning: .*roofline-uncoalesced")
        self.assertNotIn("standard.py", str(report("analyze", "cache", *SIZES)))

    def test_no_comment_is_advised_in_python(self):
        (launch,) = launches(report("analyze", "cache"), "fold")
        remedies = sorted(each["remedy"] for each in launch["assumptions"])
        self.assertRegex(" ".join(remedies), r"^--arg n=\d+ --grid \d+$")
        self.assertNotIn("// roofline", str(report("analyze", "cache", *SIZES)))

    def test_alone_its_parameters_have_numbers(self):
        for extension in ("ttir", "json"):
            (ENTRY / f"fold.{extension}").unlink()
        sizes = ["--arg", f"arg2={N}", *SIZES[2:]]
        self.assert_counts(launches(report("analyze", "cache", *sizes), "fold")[0])

    def test_specialised_warps_do_their_parts_once(self):
        whole = report("analyze", str(INPUTS / "workers.llir"), "--grid", "10")
        (launch,) = launches(whole, "workers")
        self.assertEqual((launch["accuracy"]["flops"], launch["flops"]), ("exact", {"fp32": 320}))

    def test_another_block_is_refused(self):
        (launch,) = launches(report("analyze", "cache", "--block", "256"), "fold")
        self.assertIn("compiled for 128", launch["refusal"])

    def test_the_gate_and_a_picture(self):
        Path(".roofline.yaml").write_text(
            f"kernels:\n  fold: {{grid: {N // 128}, args: {{n: {N}}}}}"
        )
        self.addCleanup(Path(".roofline.yaml").unlink)
        roofline("check", "cache", "--update-baseline")
        roofline("check", "cache")
        roofline("plot", "cache", "-o", "fold.svg")
        for path, old, new in (
            ("llir", "<4 x float>, ptr", "<8 x float>, ptr"),
            ("json", "01", "f"),
        ):
            file = ENTRY / f"fold.{path}"
            file.write_text(file.read_text().replace(old, new))
        self.assertIn("times the bytes", roofline("check", "cache", status=1).stdout)

    def test_bad_input_is_named(self):
        code = (ENTRY / "fold.llir").read_text()
        cases = {
            r"bad.ll:\d+:\d+: .*cannot read this as IR": code[:900],
            "is not valid: .*dominate": code.replace("[ %sum, %5 ]", "[ %more, %5 ]"),
            "holds no kernel": code.replace("ptx_kernel ", ""),
            "cannot read this as IR": "BC\xc0\xde1234",
        }
        for message, text in cases.items():
            Path("bad.ll").write_text(text, encoding="latin-1")
            self.assertRegex(roofline("analyze", "bad.ll", status=2).stderr, message)
        self.assertIn(
            "no argument 'm'", roofline("analyze", "cache", "--arg", "m=1", status=2).stderr
        )
        self.assertIn(
            "multiples of 16", roofline("analyze", "cache", "--arg", "n=9", status=2).stderr
        )
        (ENTRY / "fold.json").write_text("{")
        self.assertIn("fold.json", roofline("analyze", "cache", status=2).stderr)

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_registers_are_those_of_the_cubin(self):
        Path("scale.cu").write_text(SCALE)
        words = ["nvcc", "-cubin", "-Xptxas=-v", "scale.cu", "-o", ENTRY / "fold.cubin"]
        log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
        held = launches(report("analyze", "cache", "--no-ptxas"), "fold")[0]["occupancy"]
        self.assertEqual(held["registers"], int(re.search(r"Used (\d+) reg", log)[1]))
        self.assertFalse(held["estimated"])


class FromClang(unittest.TestCase):
    def test_text_and_bitcode(self):
        Path("scale.cu").write_text(SCALE)
        for name, form in (("scale.ll", "-S"), ("scale.bc", "-c")):
            words = f"{os.environ['CLANG']} --cuda-device-only --cuda-gpu-arch=sm_80 -g"
            subprocess.run([*words.split(), form, "-emit-llvm", "scale.cu", "-o", name], check=True)
            whole = report("analyze", name, "--arg", "count=1000", "--grid", "4", "--block", "256")
            self.assertEqual(whole["gpu"], "A100-SXM-80GB")
            self.assertEqual(launches(whole, "fold")[0]["flops"], {"fp32": 1000})

    def test_a_guessed_grid_covers_tiles_in_groups(self):
        Path("tiles.cu").write_text(GROUPED)
        words = f"{os.environ['CLANG']} --cuda-device-only -g -S -emit-llvm tiles.cu -o -"
        code = subprocess.check_output(words.split(), text=True)
        Path("tiles.ll").write_text(code.replace("#0 = {", '#0 = { "nvvm.reqntid"="64"'))
        for rows in (32, 35, 3):
            whole = report("analyze", "tiles.ll", "--arg", f"rows={rows}", "--arg", "columns=16")
            self.assertEqual(launches(whole, "tiles")[0]["grid"], [16 * rows, 1, 1])


class Scripts(WithEntry):
    def test_launches_and_configurations_are_recorded(self):
        script = [sys.executable, str(INPUTS / "launch.py")]
        for _ in range(2):
            whole = report("predict", "--gpu", "H100", "-o", "run.trace", "--", *script)
        shutil.move("run.trace", "moved.trace")
        for each in (whole, report("report", "moved.trace")):
            (launch,) = launches(each, "fold")
            self.assert_counts(launch)
            self.assertEqual(launch["calls"], 3)
            self.assertIn("<BLOCK=128,", each["kernels"][0]["display_name"])
            self.assertEqual(each["program"]["peak_bytes"], 144 * N)
            order = [tried["configuration"].split(",")[0] for tried in each["program"]["autotune"]]
            self.assertEqual(order, [f"N={N}", f"N={16 * N}"])

    def test_a_script_that_launches_nothing(self):
        said = roofline("predict", "--", sys.executable, "-c", "pass", status=2).stderr
        self.assertIn("launched no Triton kernel", said)

    @unittest.skipUnless(os.environ.get("TRITON_PYTHON"), "needs Triton and PyTorch")
    def test_with_triton(self):
        script = [os.environ["TRITON_PYTHON"], str(INPUTS / "kernels.py")]
        for gpu in ("A100", "H100", "B200"):
            whole = report("predict", "--gpu", gpu, "--", *script)
            (launch,) = launches(whole, "square")
            self.assertEqual(launch["flops"], {"tensor_fp16": 2 * 2048**3})
            self.assertEqual(launch["unique_bytes"], {"read": 2 * 2048**2, "write": 4 * 2048**2})
            self.assertEqual((launch["grid"], launch["calls"]), ([32, 32, 1], 3))
