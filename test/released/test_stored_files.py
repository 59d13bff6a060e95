"""What users have stored with release 0.1.0 opens whole.

That release wrote all of Inputs but kernels.cu and .roofline.yaml, which it read. The trace and
card.yaml come from the fakes of CUPTI and CUDA, so their times are made up. Only paths and the
process's name were changed since: /project is the folder, and /prefix the installation.
"""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


def leaves(value, path=()):
    if isinstance(value, list):
        value = dict(enumerate(value)) | {"length": len(value)}
    if not isinstance(value, dict):
        return {path: value}
    return {at: x for key in value for at, x in leaves(value[key], (*path, key)).items()}


class StoredFilesTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "project"
        shutil.copytree(Path(__file__).parent / "Inputs", self.root)
        for path in self.root.rglob("*.json"):
            text = path.read_text().replace('"/project', f'"{self.root}')
            path.write_text(text.replace('"/prefix', f'"{os.environ["PREFIX"]}'))

    def roofline(self, *words, status=0):
        done = subprocess.run(["roofline", *words], cwd=self.root, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout[-500:] + done.stderr)
        return done.stdout

    def report(self, *words, status=0):
        return json.loads(self.roofline(*words, "--format", "json", status=status))

    def test_reports_keep_every_field(self):
        for name in "static.json", "measured.json", "gate.json":
            stored = leaves(json.loads((self.root / name).read_text()))
            self.assertGreater(len(stored), 300)
            shown = leaves(self.report("report", name))
            self.assertEqual({at: shown.get(at, "lost") for at in stored}, stored, name)
            self.assertIn("strided", self.roofline("report", name))
        self.assertIn("roofline-more", self.roofline("report", "gate.json", "--format", "sarif"))

    def test_the_trace(self):
        report = self.report("report", "trace")
        kernels = {kernel["name"]: kernel for kernel in report["kernels"]}
        self.assertEqual(
            {
                name: (k["measured"]["calls"], k["measured"]["time_ns"])
                for name, k in kernels.items()
            },
            {"saxpy": (3, 120000), "strided": (1, 900000), "library_gemm": (2, 5000)},
        )
        [launch] = kernels["saxpy"]["launches"]
        self.assertEqual(launch["requested_bytes"], {"read": 8 << 24, "write": 4 << 24})
        # Roofline's own headers have changed, and the user's sources have not.
        self.assertEqual(launch["accuracy"]["requested_bytes"], "exact")
        self.assertEqual((report["gpu"], report.get("warnings", [])), ("Fake GPU", []))

    def test_the_baseline(self):
        check = self.report("check", "kernels.cu", "--builtin-headers")["check"]
        self.assertEqual((check["baseline"], check["changes"]), ("baseline.json", []))
        accepted = {(i["kernel"], i["rule"]) for i in check["issues"] if i["level"] == "accepted"}
        self.assertIn(("strided", "roofline-uncoalesced"), accepted)
        source = self.root / "kernels.cu"
        source.write_text(source.read_text().replace("I * 8", "I * 4"))
        changes = self.report("check", "kernels.cu", "--builtin-headers")["check"]["changes"]
        # A sector is read and written for each thread, and then for every other one.
        [dram] = [change for change in changes if change["figure"] == "dram_bytes"]
        self.assertEqual(dram["before"], 64 << 24)
        self.assertAlmostEqual(dram["after"], 32 << 24, delta=1024)

    def test_the_settings_and_the_gpu(self):
        report = self.report("analyze", "kernels.cu", "--builtin-headers")
        self.assertEqual((report["gpu"], report["problems"]), ("Fake GPU", []))
        saxpy = report["kernels"][0]
        launches = {launch["name"]: launch for launch in saxpy["launches"]}
        self.assertEqual(launches["small"]["args"], {"a": 2.5, "n": 1 << 20})
        self.assertEqual(launches["large"]["grid"], [65536, 1, 1])
        self.assertEqual([each["reason"] for each in saxpy["suppressions"]], ["wanted here"])
        seconds = {roof["name"]: roof["seconds"] for roof in launches["large"]["roofs"]}
        self.assertAlmostEqual(seconds["dram"], (12 << 24) / 2048e9, delta=1e-9)
        self.assertAlmostEqual(seconds["l2"], (12 << 24) / 1228.8e9, delta=1e-9)
        self.assertAlmostEqual(launches["large"]["ridge"], 16.384 / 2.048)
