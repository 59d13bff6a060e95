"""Fusions, needless copies, read-backs, and programs that do not end well."""

import json
import re
import signal
import subprocess
import unittest

from predicting import INPUTS, build, launches, report, roofline, warnings

BYTES = 4 << 22
SOURCE = INPUTS / "flow.cu"
MPI = ["-L.", "-lmpi", "-Xlinker=-rpath,."]
OPTIONS = ["--gpu", "A100", "--source", SOURCE]


def setUpModule():
    subprocess.run(["gcc", "-shared", "-fPIC", INPUTS / "mpi.c", "-o", "libmpi.so"], check=True)
    build(SOURCE, "flow", *MPI)


def predict(*arguments, options=()):
    return report("predict", *OPTIONS, *options, "--", "./flow", *arguments)


class Fusions(unittest.TestCase):
    def test_a_store_is_saved_too_unless_it_is_read_later(self):
        for case, arrays in (("plain", 2), ("waits", 2), ("live", 1), ("strided", 2)):
            with self.subTest(case):
                (fusion,) = predict(case)["program"]["fusions"]
                second = "strided" if case == "strided" else "second"
                self.assertEqual((fusion["kernels"], fusion["arrays"]), (["first", second], ["b"]))
                self.assertEqual(fusion["saved_bytes"], arrays * BYTES)
                self.assertTrue(0.7 < fusion["saved_seconds"] / (arrays * BYTES / 2039e9) < 1.7)

    def test_nothing_where_a_dependence_forbids_it(self):
        cases = "apart shifted overwrites stencil reversed transposed gathered broadcast indirect"
        for case in [*cases.split(), "managed", "copies", "exchanges"]:
            with self.subTest(case):
                whole = predict(case)
                self.assertEqual(len(whole["kernels"]), 2)
                self.assertEqual(whole["program"]["fusions"], [])

    def test_mpi_on_the_memory_of_a_device_is_listed(self):
        (call,) = predict("exchanges")["program"]["libraries"]
        self.assertEqual((call["name"], call["roofline_seconds"]), ("MPI_Allreduce", None))


class Copies(unittest.TestCase):
    def test_needless_ones(self):
        for case, array, calls in (
            ("round-trip", "b", 3),
            ("never-written", "a", 1),
            ("repeated", "a", 1),
        ):
            with self.subTest(case):
                (copy,) = predict(case)["program"]["needless_copies"]
                found = copy["kind"], copy["array"], copy["bytes"]
                self.assertEqual(found, (case, array, calls * BYTES))

    def test_one_changed_element_is_a_reason_to_copy(self):
        program = predict("edited")["program"]
        self.assertEqual(program["needless_copies"], [])
        # Seven copies of pageable memory, which are slower than PCIe 4.
        self.assertTrue(1 < program["copy_seconds"] / (7 * BYTES / 31.5e9) < 5)


class ReadBacks(unittest.TestCase):
    def test_a_loop_that_never_converges_is_stopped_and_marked(self):
        for options, calls in (((), 20001), (("--max-launches", 50), 50)):
            whole = predict("converges", options=["--cpu-steps", 0, *options])
            (launch,) = launches(whole, "first")
            self.assertEqual((launch["calls"], launch["calls_after_read_back"]), (calls, calls - 1))
            self.assertIn(f"stopped after {calls} launches", warnings(whole))

    def test_results_can_be_given_a_value(self):
        whole = predict("sized", options=["--cpu-steps", 0, "--results", 12])
        self.assertEqual(launches(whole, "second")[0]["grid"], [12, 1, 1])

    def test_a_grid_that_was_read_back_is_no_fault(self):
        whole = predict("sized", options=["--cpu-steps", 0])
        self.assertEqual([kernel["name"] for kernel in whole["kernels"]], ["first"])
        self.assertIn("'second' had 1 launch of size 0", warnings(whole))


class Troubles(unittest.TestCase):
    def test_refused_launches(self):
        for case, reason in (("refused", "2048"), ("greedy", "cudaFuncSetAttribute")):
            (kernel,) = (each for each in predict(case)["kernels"] if each["name"] == "second")
            self.assertEqual(kernel["findings"][0]["rule"], "roofline-invalid-launch")
            self.assertIn(reason, kernel["findings"][0]["message"])
        done = roofline("predict", *OPTIONS, "--", "./flow", "refused")
        self.assertIn("cudaErrorInvalidConfiguration", done.stderr)

    def test_a_call_that_is_lacking_stops_the_program(self):
        done = roofline("predict", *OPTIONS, "--", "./flow", "lacking")
        self.assertIn("stopped at cudaIpcGetMemHandle", done.stderr)
        self.assertNotIn("went on", done.stderr)

    def test_a_crash(self):
        whole = predict("crashes")
        self.assertEqual(launches(whole, "first")[0]["calls"], 1)
        self.assertIn("did not exit normally", warnings(whole))

    def test_an_interrupt(self):
        words = ["roofline", "predict", *OPTIONS, "--format", "json", "--", "./flow", "hangs"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            self.assertIn(b"waiting\n", run.stderr)
            run.send_signal(signal.SIGTERM)
            whole = json.loads(run.communicate()[0])
        self.assertEqual((run.returncode, launches(whole, "first")[0]["calls"]), (0, 1))

    def test_no_launch(self):
        for command in (["./flow", "none"], ["true"]):
            done = roofline("predict", *OPTIONS, "--", *command, status=2)
            self.assertIn("no launch was recorded", done.stderr)

    def test_a_static_runtime(self):
        build(SOURCE, "static", *MPI, runtime="static")
        said = roofline("predict", *OPTIONS, "--", "./static", "plain", status=2).stderr
        self.assertIn("-cudart shared", said)
        self.assertIn("CMAKE_CUDA_RUNTIME_LIBRARY=Shared", said)

    def test_no_source(self):
        (kernel,) = report("predict", "--", "./flow", "large")["kernels"]
        (launch,) = kernel["launches"]
        self.assertEqual((launch["block"][0], launch["expected_seconds"]), (256, None))

    def test_more_memory_than_the_card_has(self):
        said = roofline("predict", *OPTIONS, "--", "./flow", "large").stdout
        self.assertIn("107 GB of 85.9 GB, so the program does not fit", said)


class Totals(unittest.TestCase):
    def test_more_distinct_launches_than_are_counted(self):
        few, many = (predict("many", calls)["program"]["totals"][0] for calls in (56, 7000))
        self.assertEqual((few["extrapolated_calls"], many["calls"]), (0, 7000))
        self.assertGreater(many["extrapolated_calls"], 6000)
        self.assertAlmostEqual(many["seconds"] / 7000 / (few["seconds"] / 56), 1, delta=0.1)

    def test_ranks_add_up_and_run_side_by_side(self):
        one = predict("plain")["program"]
        script = "./flow plain & ./flow plain; wait"
        two = report("predict", *OPTIONS, "--", "sh", "-c", script, "./flow")["program"]
        self.assertEqual((two["devices"], two["seconds"]), (2, one["seconds"]))
        self.assertAlmostEqual(two["kernel_seconds"] / one["kernel_seconds"], 2)

    def test_a_kept_trace_or_report_gives_the_same(self):
        kept = predict("round-trip", options=["-o", "kept.trace"])
        self.assertEqual(report("report", "kept.trace"), kept)
        with open("kept.json", "w") as file:
            json.dump(kept, file)
        self.assertEqual(report("report", "kept.json")["program"], kept["program"])
        self.assertIn("copied to the host and back", roofline("report", "kept.json").stdout)
        page = roofline("report", "kept.json", "--format", "html").stdout
        self.assertRegex(page, r'class="timeline"(.|\n)*<th>first</th><td><svg[^\n]*<rect')
        self.assertIn("% of the program", page)

    def test_a_plot_has_the_four_largest_launches_of_a_kernel(self):
        whole = predict("plain")
        (launch,) = whole["kernels"][0]["launches"]
        whole["kernels"][0]["launches"] = [
            launch | {"calls": calls, "name": f"times{calls}"} for calls in (3, 7, 1, 6, 2, 5)
        ]
        with open("many.json", "w") as file:
            json.dump(whole, file)
        page = roofline("report", "many.json", "--format", "html").stdout
        tips = "".join(re.findall(r'<circle class="point"[^>]*>[^<]*<[^<]*', page))
        self.assertEqual(set(re.findall(r"times(\d)", tips)), set("3567"))

    def test_several_gpus(self):
        whole = report("predict", "--gpu", "T4,H100", "--source", SOURCE, "--", "./flow", "plain")
        slow, fast = (each["program"]["kernel_seconds"] for each in (whole, *whole["other_gpus"]))
        self.assertTrue(0.4 < slow / fast / (3350 / 320) < 1.2)
