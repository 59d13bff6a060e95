"""Writes files in the profilers' formats. Every figure in them is made-up input."""

import csv
import io
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

KERNELS = Path(__file__).parent / "Inputs" / "kernels.cu"
SAXPY = "saxpy(int, float, const float *, float *)"
LONG = ["ID", "Process ID", "Host Name", "Kernel Name", "Block Size", "Grid Size", "CC"]


def op(name, suffix=""):
    return f"smsp__sass_thread_inst_executed_op_{name}_pred_on.sum{suffix}"


def arithmetic(prefix, add, mul, fma):
    return {op(prefix + k): ("inst", n) for k, n in (("add", add), ("mul", mul), ("fma", fma))}


def basic(nanoseconds=400000, fmas=2**26, dram=12 * 2**26):
    return {
        "gpu__time_duration.sum": ("ns", nanoseconds),
        "dram__bytes.sum": ("byte", dram),
    } | arithmetic("f", 0, 0, fmas)


def table(rows, delimiter=",", quoting=csv.QUOTE_ALL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(rows)
    return text.getvalue()


def opening(index, name, grid=262144, cc="8.0"):
    return [index, 77, "192.168.100.200", name, "(256, 1, 1)", f"({grid}, 1, 1)", cc]


def long_rows(*launches, **shape):
    """Each launch is a name and its metrics."""
    return [[*LONG, "Metric Name", "Metric Unit", "Metric Value"]] + [
        [*opening(index, name, **shape), metric, *reading]
        for index, (name, metrics) in enumerate(launches)
        for metric, reading in metrics.items()
    ]


def raw_rows(*launches, **shape):
    first = launches[0][1]
    return [[*LONG, *first], [""] * len(LONG) + [unit for unit, _ in first.values()]] + [
        opening(index, name, **shape) + [value for _, value in metrics.values()]
        for index, (name, metrics) in enumerate(launches)
    ]


def nsys_summary(*kernels):
    """Each kernel is a name, its calls and their total time."""
    header = ["Time (%)", "Total Time (ns)", "Instances", "Avg (ns)", "Name"]
    rows = [[50.5, total, calls, round(total / calls, 1), name] for name, calls, total in kernels]
    return table([header, *rows], quoting=csv.QUOTE_MINIMAL)


def nsys_trace(*launches):
    """Each launch is a name, its blocks of 256 threads and its time."""
    header = ["Start (ns)", "Duration (ns)", *(a + x for a in ("Grd", "Blk") for x in "XYZ")]
    device = "NVIDIA A100-SXM4-80GB (0)"
    rows = [[5, time, grid, 1, 1, 256, 1, 1, device, name] for name, grid, time in launches]
    copy = [1, 900, *[""] * 6, device, "[CUDA memcpy Host-to-Device]"]
    return table([[*header, "Device", "Name"], copy, *rows], quoting=csv.QUOTE_MINIMAL)


class Files(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.written = 0

    def save(self, content):
        self.written += 1
        path = self.folder / f"{self.written}.csv"
        content = table(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def roofline(self, *words, status=0, **options):
        done = subprocess.run(
            ["roofline", *words], capture_output=True, text=True, cwd=self.folder, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.messages = done.stderr
        return done.stdout

    def report(self, *words):
        self.whole = json.loads(self.roofline("report", "--format", "json", *words))
        return {kernel["display_name"]: kernel for kernel in self.whole["kernels"]}

    def measured(self, *contents, flags=("--gpu", "A100")):
        (kernel,) = self.report(*map(self.save, contents), *flags).values()
        (launch,) = kernel["launches"]
        return launch["measured"]

    def refuses(self, content, message):
        self.roofline("report", self.save(content), status=2)
        self.assertRegex(self.messages, message)

    def near(self, actual, expected, tolerance=1e-4):
        self.assertAlmostEqual(actual, expected, delta=abs(expected) * tolerance)
