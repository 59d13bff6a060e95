"""Baselines that another model of counting has written.

Inputs/models/N.json is what model N wrote for the corpus. These files show that a result has
changed, not that it is right. Neither they nor the corpus change once they are committed.
"""

import json
import shutil
from pathlib import Path

from checkout import Checkout

MODELS = Path(__file__).parent / "Inputs" / "models"
KERNELS = Path(__file__).parents[1] / "acceptance" / "Inputs" / "kernels"
NOTICE = ("", "other-model")
NEVER_ACCEPTED = {"unexpected-bound", "over-budget", "invalid-launch"}
MORE_READS = "2 * x[j];", "2 * x[j] + x[j + (1 << 24)];"


class Corpus(Checkout):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.root / "src")
        shutil.copytree(MODELS, self.root, dirs_exist_ok=True)
        self.write(".gitignore", "build\n")

    def configure(self):
        super().configure("nvcc -arch=sm_90")

    def keep_only(self, *names):
        for path in self.root.glob("src/*.cu"):
            if path.stem not in names:
                path.unlink()
        self.configure()

    def stored(self):
        return json.loads(self.baseline.read_text())


class GuardTest(Corpus):
    def test_every_model_against_this_one(self):
        for path in KERNELS.glob("*.cu"):
            if "#include" not in path.read_text():
                shutil.copy(path, self.root / "src")
        (self.root / "src/nvcc_refuses.cu").unlink()
        self.configure()
        self.check("--update-baseline", status=1)
        model, path = self.stored()["model"], MODELS / f"{self.stored()['model']}.json"
        if not path.exists():
            shutil.copy(self.baseline, path)
            self.fail(f"model {model} is new: commit {path}")
        self.assertEqual(
            json.loads(path.read_text())["kernels"],
            self.stored()["kernels"],
            "results have changed: raise CurrentModel in model/gate/ModelChanges.h",
        )
        for earlier in range(1, model):
            shutil.copy(MODELS / f"{earlier}.json", self.baseline)
            # Some of the corpus fails under model 2 and later, whatever the baseline.
            report = json.loads(self.check("--format", "json", status=None))
            failures = {
                (issue["kernel"], issue["rule"])
                for issue in report["check"]["issues"]
                if issue["level"] == "failure"
                and (earlier == 1 or issue["rule"].removeprefix("roofline-") not in NEVER_ACCEPTED)
            }
            self.assertEqual(failures, set(), f"ModelChanges.cpp lacks a row since model {earlier}")


class UpgradeTest(Corpus):
    """Model 1 saw `gather` read one array and not four, and `iterate` as memory-bound."""

    def setUp(self):
        super().setUp()
        self.keep_only("nvcc_only", "refused_launch", "strided_load", "pow_int_exponent")
        shutil.copy(MODELS / "1.json", self.baseline)
        self.git("init", "-q")
        self.commit()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "change")

    def test_an_unchanged_project_passes_and_is_told_what_differs(self):
        self.assertLessEqual(
            {
                NOTICE,
                ("gather", "more-traffic"),
                ("gather", "over-budget"),
                ("iterate", "unexpected-bound"),
                ("unseen", "uncoalesced"),
                ("power<float, int>", "new-fp64"),
                ("smem", "invalid-launch"),
            },
            self.issues(level="warning"),
        )
        text = self.check()
        self.assertEqual(text.count("--update-baseline"), 1)
        self.assertIn("counted by model 1", text)
        self.assertRegex(text, r"roofline check passed: .*, not fully compared; ")

    def test_a_kernel_that_the_change_edits_can_fail(self):
        self.edit("nvcc_only.cu", *MORE_READS)
        self.assertEqual(self.issues(status=1), {("steady", "more-traffic")})
        self.commit()
        self.assertEqual(self.issues("--since", "HEAD~", status=1), {("steady", "more-traffic")})
        self.assertIn(("steady", "more-traffic"), self.issues(level="warning"))

    def test_edits_beside_a_kernel_or_before_the_baseline_fail_nothing(self):
        self.edit("nvcc_only.cu", "// Model 1", "//\n// Model 1", "void step", "void advance")
        self.check()
        self.edit("nvcc_only.cu", "float sum = 0;", "float sum = 0.f;")
        self.assertIn(("gather", "more-traffic"), self.issues(status=1))
        self.baseline.write_text(self.baseline.read_text() + "\n")
        self.check()

    def test_a_redefined_rule_cannot_fail(self):
        self.edit("nvcc_only.cu", "2 * x[j];", "2 * x[8 * j];")
        self.assertEqual(self.issues(status=1), {("steady", "more-traffic")})

    def test_a_file_that_can_no_longer_be_read(self):
        shutil.copy(MODELS / "src/nvcc_refuses.cu", self.root / "src")
        self.configure()
        self.commit()
        self.assertRegex(self.check(), r"nvcc_refuses.cu.*: warning: not checked: ")
        self.check("src/nvcc_refuses.cu", status=2)
        self.check("--since", "HEAD~", status=2)

    def test_an_update_ends_the_grace_file_by_file(self):
        self.check("--update-baseline", "src/nvcc_only.cu", status=1)
        current = self.stored()["model"]
        models = {kernel["name"]: kernel["model"] for kernel in self.stored()["kernels"]}
        self.assertEqual((models["gather"], models["smem"]), (current, 1))
        failures = self.issues(status=1)
        self.assertEqual(failures, {("gather", "over-budget"), ("iterate", "unexpected-bound")})
        self.check("--update-baseline", status=1)
        self.assertEqual({kernel["model"] for kernel in self.stored()["kernels"]}, {current})
        self.assertIn(("smem", "invalid-launch"), self.issues(status=1))
        self.assertNotIn(NOTICE, self.issues(status=1, level="warning"))

    def test_a_model_from_the_future_or_from_nowhere(self):
        stored = self.stored()
        for model, status, message in (999, 0, "nothing can fail; use a newer"), (0, 2, "positive"):
            stored["kernels"] = [kernel | {"model": model} for kernel in stored["kernels"]]
            self.baseline.write_text(json.dumps(stored))
            self.commit()
            self.edit("nvcc_only.cu", "y[j] = ", "y[j] = x[j + (1 << 24)] + ")
            self.assertIn(message, self.check(status=status) + self.messages)
