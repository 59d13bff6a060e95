"""Other people's profiles, against values worked out from the numbers in them."""

from pathlib import Path

from made_up import Files

PROFILES = Path(__file__).parents[3] / "shared" / "profiles"
WORKED = "gpu-roofline-python/"


class RealFileTest(Files):
    def read(self, pattern, *flags):
        self.report(*sorted(PROFILES.glob(pattern)), *flags)
        self.launches = [(k["name"], x) for k in self.whole["kernels"] for x in k["launches"]]

    def check(self, which, tolerance=1e-4, **expected):
        """Of the launch with this ID or kernel name. `l2__intensity` is a level's figure."""
        (launch,) = [x for name, x in self.launches if which in (name, x["measured"]["id"])]
        measured = launch["measured"]
        figures = measured | (measured["flops"] or {}) | {"ridge": launch["ridge"]}
        for level in measured["levels"]:
            figures |= {f"{level['name']}__{key}": value for key, value in level.items()}
        if ceilings := measured["ceilings"]:
            figures["fp32_peak"] = ceilings["flops_per_second"].get("fp32")
            figures["dram_peak"] = ceilings["dram_bytes_per_second"]
        for key, value in expected.items():
            with self.subTest(which=which, key=key):
                if isinstance(value, int | float):
                    self.near(figures[key], value, tolerance)
                else:
                    self.assertEqual(figures[key], value)
        return launch

    def check_levels(self, which, **levels):
        for name, (transactions, intensity, gips) in levels.items():
            keys = (f"{name}__{k}" for k in ("transactions", "instruction_intensity"))
            self.check(which, **dict(zip(keys, (transactions, intensity), strict=True)))
            self.check(which, **{name + "__instruction_roof": gips * 1e9})

    def test_hierarchical(self):
        paper = self.folder / "paper.yaml"
        paper.write_text(
            "name: V100S\nwarp-gips: 489.6\n"
            "l1-gb-per-s: 14000\nl2-gb-per-s: 2995.2\ndram-gb-per-s: 828.8\n"
        )
        self.read(WORKED + "hierarchical/*", "--gpu-file", paper)
        self.check("transposeNaive", time_ns=26445, instructions_per_second=19.8256e9)
        self.check_levels(
            "transposeNaive",
            l1=(655360, 0.8, 350),
            l2=(676801, 0.774656, 72.5078),
            dram=(272360, 1.92498, 49.857),
        )
        self.read(WORKED + "hierarchical/*")
        self.check("transposeNaive", dram__instruction_roof=68.2165e9)

    def test_several_kernels(self):
        self.read(WORKED + "multi_kernels/*", "--gpu", "A100")
        self.check("kernel_A", calls=100, time_ns=76952.96, instructions_per_second=17.4936e9)
        self.check_levels(
            "kernel_A",
            l1=(3946289.82, 0.341126, 207.787),
            l2=(4540235.26, 0.296501, 66.8906),
            dram=(821368.36, 1.63895, 104.432),
        )
        self.check("kernel_B", time_ns=93188.16, instructions_per_second=25.0783e9)
        self.check("kernel_B", global_sectors=375000, shared_wavefronts=83411.23 + 82944)
        self.check("kernel_B", l2_bytes=32 * 3270512.65)
        self.check_levels(
            "kernel_B",
            l1=(1040420.92, 2.24621, 609.12),
            l2=(5977364.65, 0.390975, 88.204),
            dram=(402339.36, 5.80853, 370.112),
        )

    def test_flop_example(self):
        self.read(WORKED + "flop_example/*", "--gpu", "A100")
        self.check("saxpy", fp32=2e8, intensity=0.2, flops_per_second=311.042e9, ridge=9.5635)
        self.check("saxpy", dram_bytes_per_second=1555.21e9, bound="memory", roof_share=0.7627)
        self.check("gemm", fp32=1e11, intensity=1000, flops_per_second=14999.3e9)
        self.check("gemm", bound="compute", roof_share=0.7692)

    def test_the_worked_examples_plot(self):
        for folder, count in ("hierarchical", 1), ("multi_kernels", 2), ("flop_example", 2):
            files = (PROFILES / WORKED / folder).iterdir()
            flags = [f"--{path.stem.split('_')[0]}={path}" for path in files]
            self.assertIn(f"with {count} launch", self.roofline("plot", "--gpu", "A100", *flags))

    def test_ncu_long(self):
        self.read("learningnote4dev/*.csv")
        self.check(2, time_ns=36.9844e9, fp32=2 * 40960**2 * 20480, flops_per_second=1858.07e9)
        self.check(2, dram_bytes=4394965922944, l2_bytes=13077104026080, l1_bytes=171805402726400)
        self.check(2, intensity=15.636, l2__intensity=5.25495, l1__intensity=0.399984)
        for launch in 0, 1:
            self.check(launch, fp32=1677721600, precision="fp32")
        self.read("ml-operators/tiny_sgemm.csv", "--gpu", "A100")
        self.check(0, time_ns=7488, fp32=145408, dram_bytes=512, l2_bytes=233856, l1_bytes=384)
        self.check(0, intensity=284, l2__intensity=0.621784, l1__intensity=378.667)
        self.assertEqual(self.check(0, verdict="launch-bound")["limiter"], "latency")
        self.read("ml-operators/flash_attention.csv")
        self.check(5, time_ns=7744, fp32=147456, fp16=98304, tensor_fp16=25165824)
        self.check(5, dram_bytes=415488, l2_bytes=2319200, l1_bytes=1354752)
        self.check(5, flops_per_second=3249.72e9, intensity=60.5693, estimated=["tensor_fp16"])
        self.read("gpu-roofline-profiler/*.csv")
        self.check(0, time_ns=10195552, dram_bytes=56639232, flops=None)
        self.read("nsightful/*.csv")
        self.check(0, time_ns=21058944, dram_bytes=4137159648, flops=None)
        self.read("speedy-scan/*.csv")
        self.check(0, time_ns=336700, dram_bytes=78333255, fp32=0, fp64=0, dram_peak=435.84e9)
        self.check(0, fp32_peak=11776 * 1.5e9)
        self.read("ai-performance-engineering/ncu_range.csv")
        self.check(0, time_ns=123480704, flops=None, dram_bytes=None)

    def test_ncu_raw(self):
        self.read("sglang/*.csv")
        self.assertIn("launch 4 failed", self.messages)
        self.assertEqual(len(self.launches), 4)
        self.check(2, time_ns=33504, fp32=2.31719e8, flops_per_second=6916.16e9, intensity=10.7928)
        self.check(2, dram_bytes=21469696, l2_bytes=32950976)
        self.check(2, fp32_peak=53.2136e12, dram_peak=3402.58e9)
        for export in "en", "de", "de_scaled":
            self.read(f"cutlass/a100_raw_{export}.csv")
            self.check(0, time_ns=11168, dram_bytes=1345664, l2_bytes=32 * 371215, fp32=0)
            self.check(1, time_ns=10880, dram_bytes=1345664, l2_bytes=32 * 371719, fp32=0)
            self.check(2, time_ns=25984, dram_bytes=1522944, l2_bytes=32 * 1035272)
            self.check(2, 1e-3, fp32=2359296, bound=None)

    def test_nvprof(self):
        self.read("magus/*.csv")
        self.check("matrixMulCUDA", calls=301, total_ns=28870755, time_ns=95916.1, fp32=131072000)
        self.check("matrixMulCUDA", dram_bytes=1201216, l2_bytes=17212512, intensity=109.116)
        self.check("matrixMulCUDA", flops_per_second=1366.53e9, l2__intensity=7.61493)
        self.read("go-cupti/*.csv")
        self.check("vectorAdd", fp32=1048576, dram_bytes=12434080, intensity=0.0843308)
        self.check("vectorAdd", warp_instructions=458752, time_ns=None)

    def test_times_alone(self):
        for pattern, name, calls, total in (
            ("ai-*/cuda_gpu_kern_sum.csv", "triton_poi_fused_add_cos_mul_sin_0", 652, 3050457),
            ("trixicuda/*.csv", "broadcast_kernel", 1, 13935631),
            ("amd-hpc-training/*.csv", "laplacian_kernel", 1001, 2608618986),
            ("rocprofiler-sdk/*.csv", "addition_kernel", 4, 413506),
            ("rocprofiler-sdk/*.csv", "subtract_kernel", 2, 242384),
            ("rocprofiler-sdk/*.csv", "multiply_kernel", 1, 139563),
        ):
            self.read(pattern)
            self.check(name, 1e-12, calls=calls, total_ns=total, time_ns=total / calls)
