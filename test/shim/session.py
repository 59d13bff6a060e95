"""Runs the real shim under the fake program. Every time in these tests is made-up input."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

KERNELS = Path(__file__).parent / "Inputs" / "kernels.cu"
BIN = Path(shutil.which("roofline")).parent
PROGRAM = os.environ.get("FAKE_PROGRAM", BIN / "roofline-fake-program")
SHIM = os.environ.get("SHIM", BIN.parent / "lib" / "libroofline_rt.so")
H100 = "device 0 132 NVIDIA H100 80GB HBM3\n"
SAXPY = "_Z5saxpyifPKfPf"


def saxpy(n, nanoseconds, calls=1, how="kernel"):
    grid = -(-n // 256)
    return f"launch {how} {SAXPY} {grid} 256 {nanoseconds} {calls} i:{n} f:2.5 l:4096 l:8192\n"


def roofline(*words, **options):
    return subprocess.run(["roofline", *words], capture_output=True, text=True, **options)


class Session(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prepared = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        roofline("run", "--source", KERNELS, "-o", cls.prepared, "--print-env", check=True)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.trace = self.folder / "trace"
        shutil.copytree(self.prepared, self.trace)

    def play(self, script, status=0, before=(), **variables):
        given = {"CUDA_INJECTION64_PATH": str(SHIM), "ROOFLINE_TRACE": str(self.trace)}
        done = subprocess.run(
            [*before, PROGRAM],
            input=script,
            capture_output=True,
            text=True,
            env=os.environ | given | variables,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.printed = done.stdout
        return done.stderr

    def lines(self, kind):
        text = "".join(path.read_text() for path in self.trace.glob("*.trace"))
        return [line.split()[1:] for line in text.splitlines() if line.split()[0] == kind]

    def report(self, *flags, status=0):
        done = roofline("report", self.trace, "--format", "json", *flags)
        self.assertEqual(done.returncode, status, done.stderr)
        self.messages = done.stderr
        self.whole = json.loads(done.stdout)
        return {kernel["name"]: kernel for kernel in self.whole["kernels"]}
