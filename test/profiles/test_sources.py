"""Profiles beside the static counts of their kernels."""

from made_up import KERNELS, SAXPY, Files, basic, long_rows, nsys_summary, nsys_trace

REPEAT = "void repeat<float, (int)1000>(T1 *)"


class SourceTest(Files):
    def test_times_take_their_counts_from_the_source(self):
        path = self.save(nsys_trace((SAXPY, 262144, 500000), (REPEAT, 4096, 200000), ("x", 1, 9)))
        kernels = self.report(path, KERNELS)
        self.assertEqual(self.whole["gpu"], "A100-SXM-80GB")
        (saxpy,), (repeat,) = (
            kernels[n]["launches"] for n in ("saxpy", "ops::repeat<float, 1000>")
        )
        # The grid gives the size away.
        self.assertEqual((saxpy["args"]["n"], saxpy["accuracy"]["flops"]), (2**26, "assumed"))
        self.near(saxpy["measured"]["memory_efficiency"], 12 * 2**26 / 2039 / 500000)
        self.near(repeat["measured"]["flops_per_second"], 2000 * 2**20 / 200e-6)
        self.assertIn("no kernel of its name", kernels["x"]["measured"]["next_step"])

    def test_a_summary_needs_sizes(self):
        path = self.save(nsys_summary((SAXPY, 2, 1000000), (REPEAT, 1, 200000)))
        kernels = self.report(path, "--source", KERNELS, "--gpu", "A100")
        self.assertIsNone(kernels["saxpy"]["measured"]["flops_per_second"])
        self.assertIn("--arg", kernels["saxpy"]["measured"]["next_step"])
        self.assertIsNotNone(kernels["ops::repeat<float, 1000>"]["measured"]["flops_per_second"])
        sized = self.report(path, KERNELS, "--gpu", "A100", "--arg", "n=1e7")["saxpy"]
        self.near(sized["measured"]["flops_per_second"], 2e7 / 500e-6)

    def test_a_grid_that_does_not_give_the_size_away_gives_no_rate(self):
        measured = self.report(self.save(nsys_trace(("stride", 64, 9000))), KERNELS)["stride"][
            "measured"
        ]
        self.assertIsNone(measured["flops_per_second"])
        self.assertIn("--arg", measured["next_step"])

    def test_static_beside_measured(self):
        path = self.save(long_rows((SAXPY, basic(dram=6 * 2**26))))
        (launch,) = self.report(path, KERNELS, "--gpu", "A100")["saxpy"]["launches"]
        self.assertEqual(launch["measured"]["static_ratios"], {"fp32": 1, "dram_bytes": 2})
        text = self.roofline("report", path, KERNELS, "--gpu", "A100")
        self.assertRegex(text, r"DRAM +403 MB +1.01 TB/s +805 MB +2 +0.333")

    def test_the_source_supplies_flops_that_were_not_counted(self):
        metrics = {"gpu__time_duration.sum": ("us", 400), "dram__bytes.sum": ("byte", 2**27)}
        path = self.save(long_rows((SAXPY, metrics)))
        measured = self.report(path, KERNELS, "--gpu", "A100")["saxpy"]["launches"][0]["measured"]
        self.assertEqual((measured["flops"], measured["intensity"]), (None, 1))

    def test_an_ambiguous_name_is_refused(self):
        kernels = self.report(self.save(nsys_summary(("repeat", 1, 100))), KERNELS)
        self.assertIn("two kernels have its name", kernels["repeat"]["measured"]["next_step"])
        self.assertIn("give the right one with --gpu", self.messages)
