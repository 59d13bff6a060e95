"""`plot`, `profile`, and the programs that they call."""

import os
import shlex
import shutil
import struct
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from made_up import KERNELS, Files, basic, long_rows, raw_rows, table

SVG = "{http://www.w3.org/2000/svg}"


class Commands(Files):
    def only_programs(self, **scripts):
        """Options for a run whose PATH has these shell scripts and nothing else."""
        for name, script in scripts.items():
            path = self.folder / name.replace("_", "-")
            path.write_text(f"#!/bin/sh\nPATH={shlex.quote(os.environ['PATH'])}\n{script}\n")
            path.chmod(0o755)
        return {"executable": shutil.which("roofline"), "env": {"PATH": str(self.folder)}}


class PlotTest(Commands):
    def points(self, *words, **options):
        self.printed = self.roofline("plot", "--out", "p.svg", *words, **options)
        return [t.text for t in ElementTree.parse(self.folder / "p.svg").iter(SVG + "title")]

    def test_formats(self):
        path = self.save(long_rows(("k", basic())))
        self.roofline("plot", path, "--gpu", "A100")
        png = (self.folder / "roofline.png").read_bytes()
        self.assertEqual((png[1:4], struct.unpack(">I", png[16:20])), (b"PNG", (1800,)))
        self.roofline("plot", path, "--gpu", "A100", "--out", "p.PDF")
        self.assertEqual((self.folder / "p.PDF").read_bytes()[:4], b"%PDF")
        for out, message in ("p.jpg", "must end in"), ("none/p.png", "cannot write 'none/p.png'"):
            self.roofline("plot", path, "--gpu", "A100", "--out", out, status=2)
            self.assertIn(message, self.messages)

    def test_a_picture_does_not_depend_on_what_the_heap_held(self):
        path = self.save(long_rows(("k", basic())))
        pictures = set()
        for filling in "0", "85", "165":
            # glibc's per-thread cache hands out blocks without filling them.
            heap = {"MALLOC_PERTURB_": filling, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
            self.points(path, "--gpu", "A100", env=os.environ | heap)
            page = self.roofline("report", path, "-gA100", "--format=html", env=os.environ | heap)
            pictures.add((self.folder / "p.svg").read_text() + page)
        self.assertEqual(len(pictures), 1)
        self.assertNotRegex(pictures.pop(), r'y="-?\d{6}')

    def test_names_stay_text_and_nothing_is_dropped(self):
        path = self.save(long_rows(("a<T>&</title>\x01", basic()), ("copy", basic(fmas=0))))
        (point,) = self.points(path, "--gpu", "A100")
        self.assertRegex(point, "a<T>&</title> \n336 GFLOP/s fp32, measured\n0.167 FLOP/byte")
        self.assertIn("Not shown (no FLOPs): copy", self.printed)

    def test_the_flags_of_roofline_tool(self):
        def nvprof(kind, **values):
            rows = [["Tesla V100S-PCIE-32GB (0)", "k(int)", 1, *pair] for pair in values.items()]
            return self.save([["Device", "Kernel", "Invocations", kind, "Avg"], *rows])

        ways = dict(gld=30, gst=30, shared_load=5, shared_store=5, l2_read=20, l2_write=30)
        ways |= dict(dram_read=5, dram_write=5)
        flags = [
            *("--profiler", "nvprof", "--roofline-type", "hierarchical", "--title", "Mine"),
            *("--timing", self.save('"Calls","Avg","Name"\n,us,\n1,10,"k(int)"\n')),
            *("--events", nvprof("Event Name", thread_inst_executed=6400)),
            *("--metrics", nvprof("Metric Name", **{k + "_transactions": ways[k] for k in ways})),
        ]
        smi = self.only_programs(nvidia_smi="echo Tesla T4")
        lines = [p.split("\n") for p in self.points(*flags, "--autodetect", **smi)]
        self.assertEqual({line[1] for line in lines}, {"20 MIPS, measured"})
        self.assertEqual([line[2].split()[0] for line in lines], ["20", "4", "2"])
        self.assertRegex(self.printed, "(?s)on T4.*'roofline measure'.*Mine")
        self.assertEqual(len(self.points(*flags, "--memories", "l1", "--kernels", "k(int)")), 1)
        self.roofline("plot", *flags, "--kernels", "j", status=2)
        self.assertIn("there is no kernel 'j'", self.messages)
        self.roofline("plot", *flags, "--autodetect", status=2, **self.only_programs(nvidia_smi=""))
        self.assertIn("name it with --gpu", self.messages)

    def test_sources_and_their_report_give_the_same_points(self):
        points = self.points(KERNELS, "--gpu", "A100")
        # Its roof is at 340 GFLOP/s, and no stream sustains all of DRAM's peak.
        self.assertRegex(
            points[-1], r"saxpy\n3[012]\d GFLOP/s fp32, expected from its source\n0.167 FLOP/byte"
        )
        self.assertIn("the time goes to DRAM", points[-1])
        saved = self.save(self.roofline("analyze", KERNELS, "--gpu", "A100", "--format", "json"))
        self.assertEqual(self.points(saved), points)

    def test_a_profile_and_its_report_give_the_same_points(self):
        path = self.save(long_rows(("k", basic())))
        saved = self.save(self.roofline("report", path, "--gpu", "A100", "--format", "json"))
        self.assertEqual(self.points(saved), self.points(path, "--gpu", "A100"))


class ProfileTest(Commands):
    def ncu_writing(self, text, status=0):
        return self.only_programs(
            nvidia_smi="echo 12.0",
            ncu='printf "%s\\n" "$@" > arguments; while [ "$1" != --log-file ]; do shift; done\n'
            f'cat {self.save(text)} > "$2"; exit {status}',
        )

    def test_it_leaves_a_file_that_reads(self):
        ncu = self.ncu_writing(raw_rows(("k", basic())))
        self.roofline("profile", "--", "./app", "a b", **ncu)
        arguments = (self.folder / "arguments").read_text()
        self.assertRegex(arguments, "(?s)src_fp8_dst_fp16.sum.*\n./app\na b\n$")
        self.assertIn("k", self.report("roofline.csv"))

    def test_failures_point_to_run_and_keep_the_last_profile(self):
        (self.folder / "roofline.csv").write_text("kept")
        self.roofline("profile", "--", "./app", status=2, **self.only_programs())
        self.assertRegex(self.messages, "ncu is not on PATH.*'roofline run")
        refusing = self.ncu_writing("==ERROR== ERR_NVGPUCTRPERM - no permission\n", 1)
        self.roofline("profile", "--", "./app", status=2, **refusing)
        self.assertRegex(self.messages, "keeps the GPU's counters.*'roofline run")
        self.assertEqual([p.read_text() for p in self.folder.glob("roofline.csv*")], ["kept"])

    def test_a_dry_run_is_quoted(self):
        program = ["./my app", "$HOME", "it's", ""]
        words = shlex.split(self.roofline("profile", "--dry-run", "--gpu", "B200", "--", *program))
        self.assertEqual((words[0], words[-4:]), ("ncu", program))
        self.assertIn("ffma2", words[-5])

    def test_what_it_collects_gives_a_point(self):
        for mode in "flop", "instruction":
            words = self.roofline("profile", "--dry-run", "--mode", mode, "-g", "H100", "--", "a")
            units = {"gpu__time_duration.sum": "ns"}
            metrics = {
                name: (units.get(name, "hz" if "per_second" in name else ""), 6400)
                for name in words.split()[-2].split(",")
                if "int1" not in name
            }
            key = "intensity" if mode == "flop" else "instruction_intensity"
            levels = self.measured(raw_rows(("k", metrics)))["levels"]
            self.assertEqual([x["name"] for x in levels if x[key]], ["dram", "l2", "l1"])

    def test_a_report_of_ncu_is_imported(self):
        path = self.save(b"NVR\0binary")
        self.roofline("report", path, status=2, **self.only_programs())
        self.assertRegex(self.messages, "needs Nsight Compute's ncu on PATH.*ncu --import")
        ncu = self.only_programs(ncu=f"cat {self.save(table(raw_rows(('k', basic()))))}")
        self.assertIn("336 GFLOP/s", self.roofline("report", path, **ncu))


@unittest.skipUnless(shutil.which("ncu"), "needs Nsight Compute")
class MetricNameTest(Commands):
    CHIPS = dict(tu104=75, ga100=80, ga102=86, ga10b=87, ad102=89, gh100=90, gb100=100)
    CHIPS |= dict(gb110=103, gb10b=110, gb202=120, gb20b=121)

    def test_every_chip_has_its_metrics(self):
        for chip, capability in self.CHIPS.items():
            smi = self.only_programs(nvidia_smi=f"echo {capability / 10}")
            wanted = set()
            for mode in "flop", "instruction":
                words = self.roofline("profile", "--dry-run", "--mode", mode, "--", "a", **smi)
                wanted.update(words.split()[-2].split(","))
            bases = ",".join({name.split(".")[0] for name in wanted})
            query = f"ncu --query-metrics-mode suffix --chip {chip} --metrics {bases}"
            listing = subprocess.run(query.split(), capture_output=True, text=True).stdout
            self.assertEqual(wanted - set(listing.split()), set(), chip)

    def test_a_real_report(self):
        root = Path(shutil.which("ncu")).resolve().parents[1]
        samples = [*root.rglob("addConstDouble.ncu-rep")]
        if not samples:
            self.skipTest("this ncu has no samples")
        # The sample adds a constant to each of 3 x 2^20 doubles.
        measured = self.report(samples[0])["addConstDouble"]["measured"]
        self.near(measured["flops"]["fp64"], 3 * 2**20)
