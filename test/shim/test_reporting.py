"""From the fake program's launches to the verdicts. An H100 moves 3350 bytes a nanosecond."""

import json
import os
import resource
import shutil
import subprocess

from session import H100, KERNELS, PROGRAM, SAXPY, SHIM, Session, roofline, saxpy

LARGE = 67_000_000
AT_ROOF = 12 * LARGE // 3350
# As nvcc spells them with relocatable code.
ITERATE = "__nv_static_22__76eeb210_4_n_cu_plain__Z7iteratec7Problem"
STRIDED = "_ZN33_GLOBAL__N__76eeb210_4_n_cu_plain7stridedEPfPKf"


class VerdictTest(Session):
    def test_figures_verdicts_and_order(self):
        self.play(
            H100
            + "".join(saxpy(LARGE, AT_ROOF * share // 4) for share in (4, 5, 5, 5, 9))
            + f"launch ex {ITERATE} 4096 256 400000 10 i:0 i:#,l:1,i:1048576,i:1000\n"
            + f"launch kernel {STRIDED} 65536 256 900000 1 l:1 l:0\n"
            + "launch kernel f 1 32 2500 100 l:1 i:32\n"
            + "launch kernel ampere_sgemm_128x64_nn 8 128 5000000 2\n"
        )
        kernels = self.report()
        self.assertEqual((self.whole["gpu"], self.messages), ("H100-SXM", ""))
        self.assertEqual(
            [(name, kernel["measured"]["verdict"]) for name, kernel in kernels.items()],
            [
                ("iterate", "below-roofs"),
                ("strided", "below-roofs"),
                ("saxpy", "at-roof"),
                ("f", "launch-bound"),
                ("ampere_sgemm_128x64_nn", "unknown"),
            ],
        )
        times = kernels["saxpy"]["measured"]
        self.assertEqual((times["calls"], times["time_ns"]), (5, AT_ROOF * 5 // 4))
        self.assertAlmostEqual(times["p10_ns"], AT_ROOF * 4.4 / 4)
        self.assertAlmostEqual(times["p90_ns"], AT_ROOF * 7.4 / 4)
        self.assertAlmostEqual(times["memory_efficiency"], 0.8)
        self.assertAlmostEqual(times["roof_share"], 0.8)
        self.assertAlmostEqual(times["flops_per_second"] / (2 * LARGE / 300e-6), 1)
        self.assertAlmostEqual(times["compute_efficiency"], 2 * LARGE / 300e-6 / 66.9e12)
        self.assertAlmostEqual(times["lost_ns"], 5 * AT_ROOF / 4, places=3)
        self.assertIn("fuse", times["next_step"])

        # The step counter decides no count, so all ten calls are one launch.
        [launch] = kernels["iterate"]["launches"]
        self.assertEqual(launch["flops"], {"fp32": 2001 * 1048576})
        self.assertEqual((launch["accuracy"]["flops"], launch["measured"]["calls"]), ("exact", 10))
        [launch] = kernels["strided"]["launches"]
        self.assertEqual(launch["requested_bytes"], {"read": 0, "write": 4 * 65536 * 256})
        self.assertIn("uncoalesced store to 'y'", launch["measured"]["next_step"])
        [launch] = kernels["ampere_sgemm_128x64_nn"]["launches"]
        self.assertEqual((launch["flops"], launch["measured"]["time_ns"]), (None, 5000000))

        self.assertIsNone(launch["memory_seconds"])

        text = roofline("report", self.trace).stdout
        self.assertRegex(
            text,
            r"saxpy +5 +1.68 ms +300 us +2[5-9]\d us +60% +447 GFLOP/s +2.68 TB/s +0.67% +80% +80% "
            r"+300 us",
        )
        self.assertIn("ampere_sgemm_128x64_nn has no counts: its source was not given", text)

    def test_dynamic_shared_memory_is_recorded(self):
        self.play(H100 + saxpy(LARGE, AT_ROOF) + "shared 100000\n" + saxpy(LARGE, 4 * AT_ROOF))
        launches = self.report()["saxpy"]["launches"]
        warps = {
            each.get("dynamic_shared_bytes", 0): each["occupancy"]["warps_per_sm"]
            for each in launches
        }
        self.assertEqual(warps, {0: 64, 100000: 16})

    def test_allocations_show_which_pointers_are_one_array(self):
        def call(x, y):
            return f"launch kernel {SAXPY} 1 256 3000 1 i:256 f:2.5 l:{x} l:{y}\n"

        memory = "allocate 4096 8192\nallocate 65536 1024\nupload 4096\n"
        self.play(H100 + memory + call(4096, 4096) + call(4096, 65536) + call(4096, 8192))
        read = {
            each["unique_bytes"]["read"]: each["measured"]["calls"]
            for each in self.report()["saxpy"]["launches"]
        }
        self.assertEqual(read, {4 * 256: 1, 8 * 256: 2})
        self.assertIn("\ncopy 0 0 u 4096 - - -\n", next(self.trace.glob("*.trace")).read_text())

    def test_a_tensor_map_is_known_by_its_bytes(self):
        def call(tag):
            return f"launch kernel tiles 10 1 3000 1 l:{tag}{',l:0' * 15}\n"

        shutil.rmtree(self.trace)
        source = KERNELS.with_name("tiles.cu")
        roofline("run", "--source", source, "-o", self.trace, "--print-env", check=True)
        maps = "encode 7 0x1000 32 75 32 8\nencode 8 0x9000 16 80 16 8\n"
        self.play(H100 + maps + call(7) + call(8) + call(9))
        launches = self.report()["tiles"]["launches"]
        exact = [each for each in launches if each["accuracy"]["unique_bytes"] == "exact"]
        written = {each["unique_bytes"]["write"] for each in exact}
        self.assertEqual((len(launches), len(exact), written), (3, 2, {4 * 32 * 75, 4 * 16 * 80}))

    def test_above_the_roof_is_explained(self):
        self.play(H100 + saxpy(3_350_000, 6000) + saxpy(LARGE, AT_ROOF // 2))
        large, small = (launch["measured"] for launch in self.report()["saxpy"]["launches"])
        self.assertAlmostEqual(small["roof_share"], 2)
        self.assertIn("26.8 MB of data fit in the 52.4 MB of L2", small["next_step"])
        self.assertEqual(large["verdict"], "above-roof")
        self.assertNotIn("L2", large["next_step"])

    def test_a_graph_has_assumed_arguments(self):
        self.play(H100 + saxpy(1000, 50, how="captured") + saxpy(1000, 3000, 4, "graph"))
        [launch] = self.report()["saxpy"]["launches"]
        self.assertEqual((launch["flops"], launch["measured"]["calls"]), ({"fp32": 2000}, 4))
        self.assertEqual(launch["accuracy"]["flops"], "assumed")
        self.assertIn("n", launch["assumed"])

    def test_processes_join_and_gpus_stay_apart(self):
        for _ in range(2):
            self.play(H100 + "device 1 40 Tesla T4\n" + saxpy(512, 9) + "on 1\n" + saxpy(512, 7, 3))
        self.assertEqual(self.report()["saxpy"]["measured"]["calls"], 2)
        [other] = self.whole["other_gpus"]
        self.assertEqual((other["gpu"], other["kernels"][0]["measured"]["calls"]), ("T4", 6))

    def test_an_unknown_gpu_keeps_its_times(self):
        self.play("device 0 20 Lab Card\n" + saxpy(1000, 3000))
        self.assertEqual(self.report(status=2)["saxpy"]["measured"]["time_ns"], 3000)
        self.assertIn("unknown GPU 'Lab Card'", self.messages)
        self.assertEqual(self.report("--gpu", "T4")["saxpy"]["measured"]["counted_calls"], 1)
        self.assertIn("has 20 SMs, but T4 has 40", self.messages)

    def test_variables_alone_and_sources_later(self):
        shutil.rmtree(self.trace)
        self.play(H100 + saxpy(1024, 3000))
        [launch] = self.report("--source", KERNELS)["saxpy"]["launches"]
        self.assertEqual(launch["flops"], {"fp32": 2048})
        self.assertEqual(launch["accuracy"]["flops"], "assumed")

    def test_a_million_distinct_launches_in_bounded_memory(self):
        script = H100 + f"launch kernel {SAXPY} 4096 256 5000 1000000 i:# f:1 l:1 l:1\n"
        self.play(script + "usage\n")
        self.assertLess(int(self.printed.split()[1]), 100_000)
        times = self.report()["saxpy"]["measured"]
        self.assertEqual(times["calls"], 1000000)
        self.assertLess(times["counted_calls"], 1000)
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 500_000)

    def test_launches_that_never_run_take_bounded_memory(self):
        self.play(saxpy(1000, 50, 2000000, "captured") + "usage\n")
        self.assertLess(int(self.printed.split()[1]), 100_000)


class FileTest(Session):
    def setUp(self):
        super().setUp()
        self.play(H100 + saxpy(1000, 3000, 3))
        [self.file] = self.trace.glob("*.trace")
        self.text = self.file.read_text()

    def test_a_trace_opens_wherever_it_is_cut(self):
        (self.trace / "sources.json").unlink()
        for length in range(0, len(self.text), 7):
            self.file.write_text(self.text[:length])
            calls = sum(kernel["measured"]["calls"] for kernel in self.report().values())
            self.assertEqual(calls, self.text[:length].rpartition("\n")[0].count("launch "))
            self.assertIn("did not exit normally", self.messages)

    def test_as_an_editor_saves_it(self):
        self.file.write_bytes(("\ufeff" + self.text + "\n").replace("\n", "\r\n").encode())
        self.assertEqual(self.report()["saxpy"]["measured"]["counted_calls"], 3)

    def test_losses_are_reported(self):
        self.file.write_text(self.text + "dropped 12\nuntimed 2\nlater-kind 1\n")
        self.report()
        self.assertIn("12 records were dropped", self.messages)
        self.assertIn("2 launches have no time", self.messages)

    def test_what_broke_a_trace_is_reported(self):
        lines = "unnamed 4\nwarning low on room\nincomplete it broke\n"
        self.file.write_text(self.text.removesuffix("end\n") + lines)
        self.report()
        self.assertIn("4 launches have no arguments", self.messages)
        self.assertIn("CUPTI said: low on room", self.messages)
        self.assertIn("the trace is incomplete: it broke", self.messages)
        self.assertNotIn("did not exit normally", self.messages)

    def test_bad_files_are_refused_with_their_line(self):
        for text, message in (
            ("Name,Calls\n", ": this is not a trace"),
            (self.text.replace("\n", "\r"), ": its lines end in carriage returns"),
            (self.text.replace("-trace 1", "-trace 2"), ":1: this roofline reads version 1"),
            (self.text.replace("launch ", "launch 99999", 1), ":7: this 'launch' line is damaged"),
            (self.text.replace(" 256 ", " 0 "), ":6: this 'shape' line is damaged"),
        ):
            self.file.write_text(text)
            done = roofline("report", self.trace)
            self.assertEqual((done.returncode, done.stdout), (2, ""), text)
            self.assertIn(self.file.name + message, done.stderr)


class RunTest(Session):
    def setUp(self):
        super().setUp()
        # Any library passes for the driver.
        (self.folder / "libcuda.so.1").symlink_to(SHIM)
        libraries = f"{self.folder}:{os.environ['CUDA_LIBRARIES']}"
        self.options = {"cwd": self.folder, "env": os.environ | {"LD_LIBRARY_PATH": libraries}}
        self.trace = self.folder / "roofline.trace"

    def build(self, **sources):
        (self.folder / "my build").mkdir()
        (self.folder / "include").mkdir()
        (self.folder / "include" / "scale.h").write_text("#define SCALE 3.0f\n")
        (self.folder / "my build" / "flags.rsp").write_text("-I../include")
        entries = [{"directory": ".", "file": "host.cpp", "command": "g++ -c host.cpp"}]
        for name, text in sources.items():
            (self.folder / f"{name}.cu").write_text(text)
            command = f"nvcc -arch=sm_90 --options-file flags.rsp -D EXTRA=64 -x cu -c ../{name}.cu"
            entries.append({"directory": ".", "file": f"../{name}.cu", "command": command})
        (self.folder / "my build" / "compile_commands.json").write_text(json.dumps(entries))

    def run_program(self, script, *flags):
        return roofline("run", *flags, "--", PROGRAM, input=script, **self.options)

    def test_a_build_its_exit_status_and_a_changed_header(self):
        kernel = """__global__ void k(float *y, int n) {
          if (threadIdx.x < n + EXTRA) y[threadIdx.x] *= SCALE;
        }"""
        self.build(a='#include "scale.h"\n' + kernel)
        done = self.run_program(
            H100 + "launch kernel _Z1kPfi 1 256 9 1 l:1 i:36\nexit 5", "-p", "my build"
        )
        self.assertEqual((done.returncode, done.stderr), (5, ""))
        self.assertIn("launch-bound", roofline("report", cwd=self.folder).stdout)
        [launch] = self.report()["k"]["launches"]
        self.assertEqual((launch["flops"], launch["accuracy"]["flops"]), ({"fp32": 100}, "exact"))

        (self.folder / "include" / "scale.h").write_text("#define SCALE 4.0f\n")
        [launch] = self.report()["k"]["launches"]
        self.assertEqual(launch["accuracy"]["flops"], "assumed")
        self.assertIn("scale.h: this file has changed since the run", self.messages)

    def test_namesakes_get_no_counts(self):
        kernel = "static __global__ void k(float *y) { y[0] *= 2; }\nvoid f() { k<<<1, 1>>>(0); }"
        self.build(a=kernel, b=kernel)
        self.run_program(H100 + "launch kernel _Z1kPf 1 1 9 1 l:1\n", "-p", "my build")
        self.assertIn("two kernels have its name", self.report()["k"]["measured"]["next_step"])

    def test_one_header_counts_unless_its_builds_differ(self):
        self.build(a="", b="")
        (self.folder / "k.h").write_text(
            "static __global__ void k(float *y) { for (int i = 0; i < TRIPS; ++i) y[i] *= 2; }\n"
            "static void f() { k<<<1, 1>>>(0); }\n"
        )
        for trips, counted in ((4, 1), (8, 0)):
            for name, value in (("a", 4), ("b", trips)):
                (self.folder / f"{name}.cu").write_text(f'#define TRIPS {value}\n#include "k.h"')
            self.run_program(H100 + "launch kernel _Z1kPf 1 1 9 1 l:1\n", "-p", "my build")
            self.assertEqual(self.report()["k"]["measured"]["counted_calls"], counted)

    def test_an_earlier_run_is_kept_but_ranks_share_a_folder(self):
        for calls in (1, 2):
            self.run_program(H100 + saxpy(1, 9, calls))
        self.options["env"]["PMI_RANK"] = "1"
        self.run_program(H100 + saxpy(1, 9, 4))
        self.assertEqual(len(self.lines("launch")), 6)
        self.trace = self.folder / "roofline.trace.old"
        self.assertEqual(len(self.lines("launch")), 1)

    def test_the_program_runs_whatever_is_wrong(self):
        (self.folder / "notes").mkdir()
        (self.folder / "notes" / "mine.txt").write_text("kept")
        with_driver = self.options["env"]
        cases = [
            (["-o", "notes"], with_driver, "is not a trace folder"),
            (["-o", "notes/mine.txt/t"], with_driver, "cannot write the trace"),
            ([], with_driver | {"CUDA_INJECTION64_PATH": "/opt/other.so"}, "another profiler"),
        ]
        if "libcuda.so.1" not in subprocess.getoutput("/sbin/ldconfig -p"):
            cases.append(([], os.environ, "no NVIDIA driver"))
        for flags, variables, reason in cases:
            done = roofline(
                "run", *flags, "--", "sh", "-c", "exit 9", cwd=self.folder, env=variables
            )
            self.assertEqual((done.returncode, done.stderr.count("\n")), (9, 1), done.stderr)
            self.assertIn(reason, done.stderr)
        self.assertEqual((self.folder / "notes" / "mine.txt").read_text(), "kept")
        self.assertEqual(roofline("run", "--", "./absent", **self.options).returncode, 127)

    def test_ignored_signals_stay_ignored(self):
        command = "trap '' HUP; roofline run -- sh -c 'kill -HUP $$; echo alive'"
        done = subprocess.run(command, shell=True, capture_output=True, text=True, **self.options)
        self.assertEqual(done.stdout, "alive\n")

    def test_printed_variables_survive_a_shell(self):
        command = 'eval "$(roofline run -o "it\'s \\$here" --print-env)"; '
        command += "printenv ROOFLINE_TRACE CUDA_INJECTION64_PATH"
        done = subprocess.run(command, shell=True, capture_output=True, text=True, **self.options)
        self.assertEqual(done.stdout.splitlines(), [f"{self.folder}/it's $here", str(SHIM)])


class CounterTest(Session):
    def test_a_profilers_counters_join_the_times_of_the_trace(self):
        self.play(H100 + saxpy(LARGE, 2 * AT_ROOF))
        profile = self.folder / "ncu.csv"
        profile.write_text(
            "Kernel Name,Metric Name,Metric Unit,Metric Value\n"
            f"saxpy,dram__bytes.sum,byte,{6 * LARGE}\nother,dram__bytes.sum,byte,1\n"
        )
        measured = self.report(profile)["saxpy"]["launches"][0]["measured"]
        self.assertAlmostEqual(measured["memory_efficiency"], 0.25)
        self.assertAlmostEqual(measured["static_ratios"]["dram_bytes"], 2)
        self.assertIn("the counters of 'other' fit no single launch", self.messages)
