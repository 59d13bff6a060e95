"""The stand-in under a program that checks its answers, built by nvcc and by clang."""

import json
import os
import shlex
import subprocess
import unittest
from pathlib import Path

from predicting import INPUTS, build, launches, roofline, warnings

N = 1 << 20
SOURCE = INPUTS / "api.cu"


class Runtime:
    @classmethod
    def record(cls, *words):
        trace = cls.__name__ + ".trace"
        options = ["--gpu", "A100", "--devices", 2, "--format", "json", "-o", trace]
        cls.done = roofline("predict", *options, *words, N)
        cls.whole = json.loads(cls.done.stdout)
        cls.trace = "".join(path.read_text() for path in Path(trace).glob("*.trace"))

    def test_the_program_gets_right_answers_and_its_output_goes_to_standard_error(self):
        self.assertIn("all answers were right", self.done.stderr)

    def test_pointers_into_one_allocation_are_one_array_where_they_meet(self):
        apart, shifted = launches(self.whole, "add")
        self.assertEqual((apart["calls"], apart["unique_bytes"]["read"]), (2, 8 * N))
        self.assertEqual((shifted["calls"], shifted["unique_bytes"]["read"]), (1, 4 * N + 4))
        self.assertEqual(shifted["accuracy"]["unique_bytes"], "exact")
        self.assertEqual((apart["grid"], apart["block"]), ([N // 256, 1, 1], [256, 1, 1]))

    def test_every_scalar_and_member(self):
        wanted = {"tag": ord("x"), "twice": 1, "s.rows": -3, "s.scale": 1.5}
        wanted |= {"s.sides[0]": 10, "s.sides[1]": 30}
        self.assertEqual(launches(self.whole, "shaped")[0]["args"], wanted)

    def test_device_variables(self):
        (launch,) = launches(self.whole, "repeated")
        self.assertEqual(launch["args"], {"gCount": N, "kTrips": 7, "kWeight": 0.5})
        self.assertEqual(launch["flops"], {"fp32": 2 * 7 * N})
        self.assertEqual(launch["accuracy"]["flops"], "exact")

    def test_a_variable_that_a_kernel_writes_is_not_known(self):
        (launch,) = launches(self.whole, "stale")
        self.assertEqual(launch["accuracy"]["requested_bytes"], "assumed")

    def test_what_follows_a_lambda_in_a_struct(self):
        (launch,) = launches(self.whole, "each")
        self.assertEqual(launch["args"], {"loop.body.trips": 7, "loop.n": 1000})
        names = [each["name"] for each in self.whole["program"]["totals"]]
        self.assertIn("main", names)

    def test_dynamic_shared_memory(self):
        self.assertEqual(launches(self.whole, "staged")[0]["dynamic_shared_bytes"], 100000)

    def test_graphs_run_with_the_arguments_that_they_were_given(self):
        for name, wanted in (("captured", {200: 6, 250: 6}), ("node", {60: 5, 50: 1})):
            calls = {each["args"]["n"]: each["calls"] for each in launches(self.whole, name)}
            self.assertEqual(calls, wanted)

    def test_threads_and_devices(self):
        self.assertEqual(launches(self.whole, "threaded")[0]["calls"], 2000)
        self.assertEqual(self.whole["program"]["devices"], 2)

    def test_the_totals_add_up(self):
        every = [each for kernel in self.whole["kernels"] for each in kernel["launches"]]
        seconds = sum(each["calls"] * each["expected_seconds"] for each in every)
        self.assertAlmostEqual(self.whole["program"]["kernel_seconds"] / seconds, 1)
        self.assertEqual(self.whole["program"]["peak_bytes"], 70 << 30)
        self.assertIn("managed memory", warnings(self.whole))

    def test_the_trace_has_no_contents(self):
        self.assertIn("\ncopy ", self.trace)
        self.assertNotIn("987654321", self.trace)


class BuiltByPredict(Runtime, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.record(SOURCE, "--")


class PerThreadStreamsAndRelocatableCode(Runtime, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        flags = ["--extended-lambda", "--default-stream=per-thread", "-rdc=true"]
        build(SOURCE, "api", *flags)
        cls.record("--source", SOURCE, *(f"-X{flag}" for flag in flags), "--", "./api")


class BuiltByClang(Runtime, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        command = [*shlex.split(os.environ["CLANG"]), "--cuda-gpu-arch=sm_80", "-w", str(SOURCE)]
        subprocess.run(
            [*command, "-o", "clang-api", "-L" + os.environ["CUDA_LIBRARIES"], "-lcudart"],
            check=True,
        )
        Path("clang").mkdir()
        entries = [{"directory": ".", "file": str(SOURCE), "arguments": command}]
        Path("clang/compile_commands.json").write_text(json.dumps(entries))
        cls.record("-p", "clang", "--", "./clang-api")
