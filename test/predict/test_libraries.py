"""Thrust, cuBLAS and cuBLASLt."""

import unittest

from predicting import INPUTS, report

N = 1 << 22


class Libraries(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.whole = report("predict", INPUTS / "libraries.cu", "--gpu", "A100")
        cls.calls = {each["name"]: each for each in cls.whole["program"]["libraries"]}

    def test_the_kernels_of_thrust_are_counted(self):
        (twice,) = (k for k in self.whole["kernels"] if "Twice" in k["display_name"])
        (launch,) = twice["launches"]
        self.assertEqual((launch["flops"], launch["accuracy"]["flops"]), ({"fp32": N}, "exact"))
        self.assertTrue(any("Reduce" in kernel["name"] for kernel in self.whole["kernels"]))
        self.assertEqual(sum(each["untimed_calls"] for each in self.whole["program"]["totals"]), 0)

    def test_shapes_precisions_and_bytes(self):
        for name, (m, n, k, batch), precision, size in (
            ("Sgemm", (1024, 2048, 512, 1), "fp32", 4 * (512 * 3072 + 1024 * 2048)),
            ("Sgemv", (3000, 1, 1000, 1), "fp32", 4 * (3000 * 1000 + 1000 + 2 * 3000)),
            ("SgemmStridedBatched", (64, 32, 16, 10), "tensor_tf32", 4 * (1024 + 10 * 2560)),
            ("GemmEx", (256, 128, 64, 1), "tensor_fp16", 2 * 64 * 384 + 8 * 256 * 128),
            ("LtMatmul", (300, 200, 96, 1), "tensor_bf16", 2 * (96 * 500 + 300 * 200)),
        ):
            call = self.calls["cublas" + name]
            found = call["shape"], call["precision"], call["flops"], call["bytes"]
            self.assertEqual(found, ([m, n, k, batch], precision, 2 * m * n * k * batch, size))

    def test_times_are_at_the_roof(self):
        gemm, gemv = self.calls["cublasSgemm"], self.calls["cublasSgemv"]
        self.assertAlmostEqual(gemm["flops"] / gemm["roofline_seconds"] / 19.5e12, 1, places=2)
        self.assertAlmostEqual(gemv["bytes"] / gemv["roofline_seconds"] / 2039e9, 1)

    def test_another_call_is_listed_with_no_time(self):
        self.assertIsNone(self.calls["cublasSaxpy_v2"]["roofline_seconds"])
