"""The formats and their spellings. An A100 moves 2039 bytes a nanosecond."""

import csv
import itertools
import random

from made_up import (
    SAXPY,
    Files,
    arithmetic,
    basic,
    long_rows,
    nsys_summary,
    nsys_trace,
    op,
    raw_rows,
    table,
)

TENSOR = "sm__ops_path_tensor_"


def core(measured):
    return [measured[key] for key in ("time_ns", "flops", "dram_bytes")]


class SpellingTest(Files):
    CLEAN = [400000, {"fp32": 2**27}, 12 * 2**26]

    def test_files_as_people_have_them(self):
        for layout in long_rows, raw_rows:
            rows = layout(("void k<float, 2>(T1 *, int)", basic()))
            text = table(rows)
            header, *body = text.splitlines(keepends=True)
            spellings = {
                "clean": text,
                "output": '==PROF== Connected\nsaid "hi\nName, Calls\n1,2,3\n' + text + "ok, 3\n",
                "windows": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
                "powershell": text.encode("utf-16"),
                "semicolons": table(rows, ";", csv.QUOTE_MINIMAL),
                "tabs": table(rows, "\t", csv.QUOTE_MINIMAL),
                "empty rows": header + "\n,,,,,,,,,\n" + "\n".join(body),
                "total": text + "Total,1,2,,,,,,,3\n",
                "no-break space": text.replace("void ", "void\u00a0", 1),
                "reversed columns": table([row[::-1] for row in rows]),
                "header ends in a comma": header.rstrip() + ",\n" + "".join(body),
            }
            for name, content in spellings.items():
                with self.subTest(layout=layout.__name__, spelling=name):
                    self.assertEqual(core(self.measured(content)), self.CLEAN)

    def test_any_locale_and_unit(self):
        chance = random.Random(6)
        times = {"ns": 1, "nsecond": 1, "us": 1e3, "usecond": 1e3, "msecond": 1e6, "s": 1e9}
        sizes = {"byte": 1, "Kbyte": 1e3, "Mbyte": 1e6, "Gbyte": 1e9}
        for group, point in ",.", ".,", " ,", "\u202f,", "'.", ("", ","), ("", "."):
            for _ in range(4):
                time, size = chance.choice(list(times)), chance.choice(list(sizes))
                values = [chance.randrange(100, 10 ** chance.randrange(3, 9)) / 100 for _ in "td"]
                fmas = chance.randrange(1000, 10**6)
                marks = str.maketrans({",": group, ".": point})
                metrics = arithmetic("f", 0, 0, f"{fmas:,}".translate(marks)) | {
                    "gpu__time_duration.sum": (time, f"{values[0]:,.2f}".translate(marks)),
                    "dram__bytes.sum": (size, f"{values[1]:,.2f}".translate(marks)),
                }
                with self.subTest(metrics=metrics):
                    measured = self.measured(long_rows(("k", metrics)))
                    self.near(measured["time_ns"], values[0] * times[time], 1e-9)
                    self.near(measured["dram_bytes"], values[1] * sizes[size], 1e-9)
                    self.assertEqual(measured["flops"], {"fp32": 2 * fmas})

    def test_a_lone_mark_is_settled_by_the_rest_of_the_file(self):
        for other, expected in ("2.5", 11168), ("2,5", 11168000), ("1.410.000", 11168000):
            metrics = {"gpu__time_duration.sum": ("us", "11.168"), "other": ("", other)}
            self.near(self.measured(raw_rows(("k", metrics)))["time_ns"], expected)
        self.refuses(
            long_rows(("k", {"gpu__time_duration.sum": ("us", "11.168")})),
            r"\d.csv:2: '11.168' for 'gpu__time_duration.sum' may have decimals or thousands",
        )

    def test_faults_name_the_line_and_the_cause(self):
        def with_time(unit, value):
            return long_rows(("k", basic() | {"gpu__time_duration.sum": (unit, value)}))

        self.refuses(with_time("fortnight", 1), ":2: 'fortnight' is not a known unit")
        self.refuses(with_time("byte", 1), ":2: 'byte' is not a known unit")
        self.refuses(with_time("", 1), ":2: 'gpu__time_duration.sum' has no unit")
        for value in "soon", "-5", "1,2,3", "1e999":
            self.refuses(with_time("ns", value), f":2: '{value}' is not a value")
        self.refuses(table(with_time("ns", 1))[:-4], ":6: the file ends inside a quoted cell")
        self.refuses(nsys_summary() + "1,2,1,2,k<a, b>\n", ":2: this row has 6 cells")
        self.refuses(table(with_time("ns", 1)) + '"1","7', ":7: the file ends inside")
        self.refuses(nsys_summary() + "1,2,n/a,2,k\n", ":2: 'n/a' is not a count")
        self.refuses(nsys_summary(), "its table has no kernels")
        self.refuses("a,b\n1,2\n", "it has no table of kernels")
        self.refuses("", "it has no table of kernels")
        self.refuses("==ERROR== ERR_NVGPUCTRPERM - no\n", "the profiler failed: ERR_NVGPUCTRPERM")
        self.refuses("Kernel_Name,Start_Timestamp,End_Timestamp\nk,8.8E+15,8.9E+15\n", "rounded")

    def test_missing_is_not_zero(self):
        for word in "n/a", "nan", "-nan", "":
            metrics = basic() | {op("fmul"): ("", word), "dram__bytes.sum": ("", word)}
            measured = self.measured(long_rows(("k", metrics)))
            self.assertEqual(core(measured) + [measured["bound"]], [400000, None, None, None])

    def test_a_failed_launch_and_the_profilers_errors_are_warnings(self):
        failed = raw_rows(("k", basic()), ("k", basic("nan", "nan", "nan")))
        failed[-1][5] = "(0, 0, 0)"
        self.assertEqual(self.measured("==ERROR== LaunchFailed\n" + table(failed))["calls"], 1)
        self.assertRegex(self.messages, "(?s):1: the profiler said.*:5: launch 1 failed")


class FormulaTest(Files):
    def flops(self, metrics, cc="8.0"):
        return self.measured(long_rows(("k", basic(fmas=1000) | metrics), cc=cc), flags=())

    def test_precisions(self):
        measured = self.flops(arithmetic("d", 1, 20, 300) | arithmetic("h", 1, 20, 3000))
        self.assertEqual(measured["flops"], {"fp64": 621, "fp32": 2000, "fp16": 12042})
        self.assertEqual(measured["precision"], "fp16")
        packed = {op(name): ("inst", 10) for name in ("fadd2", "fmul2", "ffma2")}
        self.assertEqual(self.flops(packed, "10.0")["flops"], {"fp32": 2080})
        self.assertEqual(self.flops({}, "10.0")["estimated"], ["fp32"])

    def test_tensor_counters_overlap(self):
        def counted(**operations):
            return self.flops({f"{TENSOR}{k}.sum": ("", n) for k, n in operations.items()})["flops"]

        parts = {
            "op_hmma_src_fp16_dst_fp32": 30,
            "op_hmma_src_fp16_dst_fp32_sparsity_off": 30,
            "op_hgmma_src_fp16_sparsity_off": 400,
            "op_hgmma_src_fp16_sparsity_on": 5000,
        }
        self.assertEqual(counted(**parts)["tensor_fp16"], 5430)
        self.assertEqual(counted(src_fp16=5430, src_fp16_realtime=5430, **parts), counted(**parts))
        self.assertEqual(counted(src_fp8_dst_fp16=1, src_fp8_dst_fp32=2)["tensor_fp8"], 3)

    def test_tensor_instructions_give_an_estimate(self):
        pipe = {"sm__inst_executed_pipe_tensor.sum": ("inst", 10)}
        for cc, each in ("7.0", 512), ("8.0", 4096):
            measured = self.flops(pipe, cc)
            self.assertEqual(measured["flops"]["tensor_fp16"], 10 * each)
            self.assertEqual(measured["estimated"], ["tensor_fp16"])
        self.assertEqual(self.flops(pipe | arithmetic("h", 0, 0, 320))["precision"], "fp32")

    def test_rates_and_ceilings_of_an_unknown_gpu(self):
        metrics = {op("f" + k, ".per_cycle_elapsed"): ("inst/cycle", 10) for k in ("add", "mul")}
        metrics |= {
            op("ffma", ".per_cycle_elapsed"): ("inst/cycle", 490),
            op("ffma", ".peak_sustained"): ("inst/cycle", 1000),
            "device__attribute_display_name": ("", "Lab: #1"),
            "gpu__time_duration.sum": ("us", 100),
            "sm__cycles_elapsed.avg.per_second": ("Ghz", 2),
            "dram__bytes.sum.per_second": ("Gbyte/second", 50),
            "dram__bytes.sum.peak_sustained": ("Kbyte/cycle", 0.5),
            "dram__cycles_elapsed.avg.per_second": ("cycle/nsecond", 1),
        }
        for layout in long_rows, raw_rows:
            path = self.save(layout(("k", metrics)))
            (launch,) = self.report(path)["k"]["launches"]
            self.assertEqual(self.whole["gpu"], "Lab: #1")
            self.near(launch["measured"]["flops"]["fp32"], 1000 * 2e5)
            self.near(launch["measured"]["dram_bytes"], 5e6)
            self.near(launch["measured"]["roof_share"], 0.5)
            self.near(launch["ridge"], 4000 / 500)


class TimingTest(Files):
    def times(self, content):
        kernels = self.report(self.save(content))
        return {n: (k["measured"]["calls"], k["measured"]["time_ns"]) for n, k in kernels.items()}

    def test_nvprof(self):
        summary = (
            '"Type","Time(%)","Time","Calls","Avg","Min","Name"\n,%,ms,,us,ns,\n'
            '"GPU activities",9.5,0.01,4,2.500000,1.0,"k(int, int)"\n'
            '"GPU activities",9.5,0.01,4,2.500000,1.0,"[CUDA memcpy HtoD]"\n'
            '"API calls",9.5,0.01,4,2.500000,1.0,"cudaMalloc"\n'
        )
        self.assertEqual(self.times(summary), {"k": (4, 2500)})

    def test_nsys_among_its_other_reports(self):
        calls = "Time (%),Total Time (ns),Num Calls,Avg (ns),Name\n99.0,50,1,50.0,cudaFree\n\n"
        text = calls + " ** CUDA GPU Kernel Summary:\n" + nsys_summary(("k<a, b>", 3, 10)) + calls
        self.assertEqual(self.times(text), {"k<a, b>": (3, 10 / 3)})
        trace = nsys_trace(("k", 8, 100), ("k", 8, 200), ("k", 9, 900))
        self.assertEqual(self.times(trace), {"k": (3, 400)})
        launches = self.whole["kernels"][0]["launches"]
        self.assertEqual([x["measured"]["time_ns"] for x in launches], [150, 900])

    def test_rocprof(self):
        stats = '"Name","Calls","TotalDurationNs","AverageNs"\n"k(int) [clone .kd]",2,7,3\n'
        self.assertEqual(self.times(stats), {"k": (2, 3.5)})
        stats += '"hipMemcpy",2,7,3\n"hsa_init",1,4,4\n"hipLike(int)",1,5,5\n'
        self.assertEqual(self.times(stats), {"k": (2, 3.5), "hipLike": (1, 5)})
        self.assertIn("calls such as 'hipMemcpy' are left out", self.messages)
        trace = f"Kernel_Name,Start_Timestamp,End_Timestamp\nk.kd,{2**60 + 1},{2**60 + 4}\n"
        self.assertEqual(self.times(trace), {"k": (1, 3)})

    def test_a_kernel_may_be_named_like_a_rocm_call(self):
        for name in "hipJoint", "hsa_step":
            self.assertEqual(self.times(nsys_summary((name, 2, 10))), {name: (2, 5)})
            self.assertEqual(self.times(long_rows((name, basic()))), {name: (1, 400000)})

    def test_a_run_without_counters_gives_the_time(self):
        counters = long_rows((SAXPY, basic()))
        times = nsys_summary(("saxpy(int, float, float const*, float*)", 10, 5000000))
        for files in (counters, times), (times, counters):
            measured = self.measured(*files)
            self.assertEqual((measured["calls"], measured["time_ns"]), (10, 500000))
            self.near(measured["memory_efficiency"], 12 * 2**26 / 2039 / 500000)

    def test_runs_of_one_kind_add_calls_and_other_kinds_do_not(self):
        first, second = nsys_summary(("k", 1, 100)), nsys_summary(("k", 3, 900))
        self.assertEqual(self.measured(first, second)["time_ns"], 250)
        self.assertEqual(self.measured(first, nsys_trace(("k", 8, 100)))["calls"], 1)

    def test_many_launches_are_grouped_by_their_work(self):
        launches = [("k", basic(100 + i % 2 * 900, 10 ** (3 + i % 2), 64)) for i in range(80)]
        grouped = self.report(self.save(long_rows(*launches)))["k"]["launches"]
        self.assertEqual(
            [(x["measured"]["calls"], x["measured"]["time_ns"]) for x in grouped],
            [(40, 100), (40, 1000)],
        )


class JoiningTest(Files):
    def launches(self, *contents):
        kernels = self.report(*map(self.save, contents), "--gpu", "A100")
        return sorted(
            (x["measured"]["calls"], x["measured"]["time_ns"]) for x in kernels["k"]["launches"]
        )

    def test_other_text_inside_a_table_loses_no_row(self):
        header, *rows = nsys_trace(("k", 8, 100), ("k", 8, 100)).splitlines(keepends=True)
        for noise in "a,b,c,d,e\n", "a,b,c,d,e,f,g,h,i,j\n":
            self.assertEqual(self.launches(header + noise.join(rows)), [(2, 100)])
        rows = long_rows(("k", basic()))
        rows[2:2] = [["GPU ID", "Name", "Affinity", "Node", "Other"], [0, "Card", "0-7", 0, 0]]
        self.assertEqual(core(self.measured(rows)), SpellingTest.CLEAN)

    def test_runs_end_to_end_repeat_their_ids(self):
        for layout in long_rows, raw_rows:
            both = table(layout(("k", basic(1000)))) + table(layout(("k", basic(3000))))
            self.assertEqual(self.launches(both), [(1, 1000), (1, 3000)])

    def test_the_order_of_files_does_not_matter(self):
        files = [long_rows(("k", basic(450000))), nsys_summary(("k", 2, 402000))]
        files.append(nsys_trace(("k", 262144, 400000), ("k", 8, 2000)))
        for order in itertools.permutations(files):
            self.assertEqual(self.launches(*order), [(1, 2000), (1, 400000)])

    def test_runs_that_disagree_stay_apart(self):
        more = basic(500000, 2**30) | {"smsp__inst_executed.sum": ("inst", 5)}
        self.assertEqual(
            self.launches(long_rows(("k", basic())), long_rows(("k", more))),
            [(1, 400000), (1, 500000)],
        )
        self.assertIn("the files disagree about 'k'", self.messages)

    def test_opposite_launches_are_not_averaged(self):
        work = [(10**9, 10**3), (10**3, 10**9)]
        many = long_rows(*(("k", basic(100 + i % 2, *work[i % 2])) for i in range(34)))
        self.assertEqual(self.launches(many), [(17, 100), (17, 101)])

    def test_gpus_stay_apart(self):
        self.report(*(self.save(long_rows(("k", basic()), cc=cc)) for cc in ("7.5", "9.0")))
        self.assertEqual(len(self.whole["other_gpus"]), 1)

    def test_a_last_line_that_may_be_cut_draws_a_warning(self):
        self.launches(table(long_rows(("k", basic())), quoting=csv.QUOTE_MINIMAL)[:-3])
        self.assertIn(":6: this line has no end", self.messages)

    def test_labels(self):
        labels = {"Duration (gpu__time_duration.sum)": ("us", 2), "SM Frequency": ("Ghz", 1)}
        for name in "FADD", "FMUL", "FFMA":
            labels[f"Predicated-On {name} Thread Instructions Executed Per Cycle"] = (
                "inst/cycle",
                5,
            )
        self.near(self.measured(long_rows(("k", labels)))["flops"]["fp32"], 20 * 2000)

    def test_uncounted_tensor_work_gets_no_verdict(self):
        busy = {"sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active": ("%", 90)}
        measured = self.measured(long_rows(("k", basic(10**7) | busy)))
        self.assertEqual((measured["verdict"], measured["lost_ns"]), ("unknown", None))
