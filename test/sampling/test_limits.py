"""What a sample or a budget would get wrong in silence."""

import shutil
import unittest
from pathlib import Path

from predicting import build, launches, report, warnings

SOURCE = "limits.cu"


def setUpModule():
    shutil.copy(Path(__file__).parent / "Inputs" / SOURCE, SOURCE)
    build(SOURCE, "limits")


def predict(case, *options):
    return report("predict", "--gpu", "A100", "--source", SOURCE, *options, "--", "./limits", case)


class Limits(unittest.TestCase):
    def test_a_loop_that_outlasts_the_steps_is_not_whole(self):
        whole, cut = predict("loop"), predict("loop", "--cpu-steps", "1000000")
        self.assertEqual(whole["program"]["totals"][0]["calls"], 200)
        self.assertTrue(whole["program"]["whole"])
        self.assertFalse(cut["program"]["whole"])
        self.assertIn("from 'advance' after the steps had run out", str(warnings(cut)))

    def test_one_long_call_among_short_ones(self):
        calls = launches(predict("burst"), "repeat")
        self.assertEqual(sum(each["calls"] * each["flops"]["fp32"] for each in calls), 32 * 1099)

    def test_what_the_guesses_made_too_rare_to_count(self):
        (launch,) = launches(predict("alone"), "claim")
        self.assertEqual(
            (launch["accuracy"]["flops"], launch["flops"]["fp32"]), ("estimated", 5000)
        )

    def test_a_few_blocks_win_too_many_races(self):
        (launch,) = launches(predict("crowd"), "claim")
        self.assertEqual(launch["accuracy"]["flops"], "assumed")

    def test_a_table_in_a_variable_is_sampled_and_not_saved(self):
        (launch,) = launches(predict("table", "--save", "-o", "run.trace"), "lookUp")
        self.assertEqual(launch["flops"]["fp32"], 3 * 32)
        for path in [Path(".roofline-launches.yaml"), *Path("run.trace").iterdir()]:
            self.assertNotIn("91827363", path.read_text())

    def test_neighbours_from_a_table_are_read_until_the_warps_change(self):
        self.addCleanup(Path(".roofline-launches.yaml").unlink)
        (launch,) = launches(predict("pull", "--save"), "pull")
        self.assertAlmostEqual(launch["flops"]["fp32"] / (3 << 16), 1, delta=0.01)
        for block, label in (("64,4", "estimated"), ("2,128", "assumed")):
            whole = report("analyze", SOURCE, "--gpu", "A100", "--", f"-DBLOCK={block}")
            self.assertEqual(launches(whole, "pull")[0]["accuracy"]["flops"], label)
