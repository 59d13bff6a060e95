"""Sessions with the real clangd that ROOFLINE_CLANGD names.

saxpy does 2 FLOPs for 12 bytes, and scale 1 for 8, on each of 2**24 elements.
"""

import os
import random
import signal
from pathlib import Path
from urllib.parse import unquote, urlparse

from client import CAPABLE, is_ours
from project import FLAGS, Project

PROMOTED = """\
__global__ void damp(float *x, int n) {
  float v = x[blockIdx.x * 256 + threadIdx.x];
  for (int k = 0; k < n; ++k) { /* é😀 */ v = v * 0.9 + v * v; }
  x[blockIdx.x * 256 + threadIdx.x] = v;
}
void run(float *x) { damp<<<65536, 256>>>(x, 1000); }
"""

LAMBDA = """\
template <class F> __global__ void run(F f) { f(blockIdx.x * 256 + threadIdx.x); }
void triad(double *a, double *b, double *c) {
  run<<<65536, 256>>>([=] __device__(int i) { a[i] = b[i] + 3 * c[i]; });
}
"""


def codes(listed):
    return sorted(d["code"].removeprefix("roofline-") for d in listed if is_ours(d))


def has_both(listed):
    return {is_ours(d) for d in listed} == {True, False}


class Diagnostics(Project):
    def test_a_finding_has_its_rule_place_notes_and_page(self):
        self.start()
        file = self.open("kernels.cu")
        [found] = file.ours()
        self.assertEqual(
            found["message"],
            "kernel 'saxpy' is memory-bound on A100-SXM-80GB: 0.17 FLOP/byte, fp32 ridge is 9.6; "
            "nothing to gain unless it moves fewer bytes",
        )
        self.assertEqual((found["code"], found["severity"]), ("roofline-memory-bound", 3))
        self.assertEqual(found["range"], file.range("saxpy"))
        launch = found["relatedInformation"][0]
        self.assertIn("does 33.6 MFLOP over 201 MB", launch["message"])
        self.assertEqual(launch["location"]["uri"], file.uri)
        self.assertEqual(launch["location"]["range"]["start"], file.range("saxpy<<<")["start"])
        page = Path(unquote(urlparse(found["codeDescription"]["href"]).path))
        self.assertIn("roofline-memory-bound", page.read_text())

    def test_unsaved_text_counts_and_stands_beside_clangds(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        file.edit("x[i * 1]", "x[i * 32]", "int n = 1 << 24;", "int n = 1 << 24; n == 1;")
        listed = file.diagnostics(has_both)
        self.assertEqual(codes(listed), ["memory-bound", "uncoalesced"])
        self.assertEqual(
            [d["severity"] for d in listed if d["code"] == "roofline-uncoalesced"], [2]
        )
        self.assertIn("-Wunused-comparison", [d["code"] for d in listed])

    def test_the_host_pass_reads_unsaved_text(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        host_only = "int n = 1 << 24;\n#ifndef __CUDA_ARCH__\nn *= 2;\n#endif\n"
        file.edit("int n = 1 << 24;", host_only)
        self.assertIn("67.1 MFLOP", file.ours()[0]["relatedInformation"][0]["message"])

    def test_the_findings_are_those_of_the_gate(self):
        text = self.read("kernels.cu").replace("i * 1", "i * 32")
        self.write("kernels.cu", text + PROMOTED)
        self.database("build/compile_commands.json", {"kernels.cu": "nvcc -arch=sm_86"})
        self.start()
        shown = {(d["code"], d["message"]) for d in self.open("kernels.cu").ours()}
        report = self.roofline("check", "-p", "build", "--no-cache", "--format", "json")
        found = {
            (finding["rule"], finding["message"])
            for kernel in report["kernels"]
            for finding in kernel["findings"]
            if kernel["file"] == "kernels.cu"
        }
        self.assertGreaterEqual(len(found), 3)
        self.assertEqual(shown, found)

    def test_clangd_is_spared_the_flags_of_nvcc(self):
        self.write("k.cu", "#ifndef SIDE\n#error no SIDE\n#endif\nvoid f(int n) { n == SIDE; }\n")
        self.write("more", "-DSIDE=4")
        flags = "-forward-unknown-to-host-compiler -Xptxas -v --use_fast_math -extended-lambda"
        command = f"nvcc {flags} -gencode arch=compute_80,code=sm_80 --options-file more"
        self.database("compile_commands.json", {"k.cu": command})
        self.start()
        listed = self.open("k.cu").diagnostics(bool)
        self.assertEqual([d["code"] for d in listed], ["-Wunused-comparison"])

    def test_a_lambda_has_its_warning_and_its_hover(self):
        self.write("k.cu", LAMBDA)
        self.start()
        file = self.open("k.cu")
        [found] = file.ours()
        self.assertIn("kernel 'triad' is memory-bound", found["message"])
        self.assertEqual(found["range"]["start"], file.range("[=]")["start"])
        self.assertIn("0.083 FLOP/byte", file.hover("__device__"))

    def test_half_typed_code_shows_clangds_errors_alone(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        workers = self.workers()
        file.edit("a * x[i] + y[i];", "a * x[i] + ;")
        self.assertEqual(file.lenses(), {})
        listed = file.diagnostics(bool)
        self.assertEqual((codes(listed), listed[0]["severity"]), ([], 1))
        file.edit("+ ;", "+ y[i] + a;")
        self.assertIn("0.25 FLOP/byte", file.ours()[0]["message"])
        self.assertEqual((len(workers), self.workers()), (1, workers))
        self.assertNotIn("window/showMessage", [m.get("method") for m in self.client.seen])

    def test_every_result_belongs_to_its_version(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        choices = random.Random(1)
        for _ in range(40):
            file.edit("__global__ void saxpy", "\n__global__ void saxpy")
            if choices.random() < 0.3:
                choices.choice([file.lenses, lambda: file.hover("saxpy")])()
        file.ours()
        lines = {
            (message["params"]["version"], found["range"]["start"]["line"])
            for message in self.client.seen
            for found in filter(is_ours, (message.get("params") or {}).get("diagnostics", []))
        }
        self.assertGreater(len(lines), 2)
        self.assertEqual({line - version for version, line in lines}, {1})

    def test_an_edit_that_is_undone_at_once(self):
        self.start()
        file = self.open("kernels.cu", self.read("kernels.cu") + "void f(int n) { n == 1; }")
        file.diagnostics(has_both)
        file.edit("float a", "float ab")
        file.edit("float ab", "float a")
        self.assertEqual(codes(file.diagnostics(has_both)), ["memory-bound"])

    def test_changed_includes_and_a_long_paste(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        self.write("twice.h", "#define a (a + a * y[i])\n")
        file.edit('"scale.cuh"\n', '"scale.cuh"\n#include "absent.h"\n')
        self.assertEqual(file.lenses(), {})
        file.edit(
            "absent.h",
            "twice.h",
            "float a,",
            "float b,",
            "  int i",
            "#undef a\n  float a = b;\n  int i",
        )
        self.assertEqual(file.ours()[0]["range"], file.range("saxpy"))
        file.edit("__global__ void saxpy", "// pasted\n" * 9000 + "__global__ void saxpy")
        self.assertEqual(file.ours()[0]["range"], file.range("saxpy"))

    def test_a_file_that_was_never_saved(self):
        self.start()
        file = self.open("new.cu", self.read("kernels.cu"))
        self.assertEqual(codes(file.ours()), ["memory-bound"])
        file.replace_all("")
        self.assertEqual(file.lenses(), {})
        self.assertEqual(file.diagnostics(lambda listed: True), [])

    def test_odd_beginnings(self):
        self.start()
        text = self.read("kernels.cu")
        for index, start in enumerate(
            (
                "\ufeff",
                '#ifndef __CUDACC__\n#define __global__\n#include "absent.h"\nint x;\n#endif\n',
                '#if 0\n#include "absent.h"\n#else\n#include \\\n "step.cuh" // x\n#endif\n',
                '#line 100 "generator.py"\n',
            )
        ):
            file = self.open(f"{index}.cu", start + text)
            self.assertEqual(file.ours()[0]["range"], file.range("saxpy"))

    def test_clangds_old_errors_are_not_shown_again(self):
        self.start()
        file = self.open("kernels.cu", self.read("kernels.cu") + "int bad = nope;")
        file.diagnostics(bool)
        [clangd] = self.children().keys() - self.workers().keys()
        os.kill(clangd, signal.SIGSTOP)
        file.edit("nope", "1")
        self.assertEqual(len(file.lenses()), 2)
        os.kill(clangd, signal.SIGCONT)
        file.ours()
        self.assertNotIn("nope", str(list(filter(file.is_published, self.client.seen))))

    def test_a_mistaken_annotation(self):
        self.start()
        file = self.open("kernels.cu", self.read("kernels.cu").replace("expect=", "expcet="))
        mistake = next(d for d in file.ours("expcet") if d["code"] == "roofline")
        self.assertEqual(mistake["range"]["start"]["line"], file.range("expcet")["start"]["line"])

    def test_a_simple_editor_gets_the_notes_as_text_and_commands(self):
        self.start(capabilities={})
        file = self.open("kernels.cu")
        [found] = file.ours()
        self.assertIn("\nthis launch (n = 16777216) does 33.6 MFLOP", found["message"])
        self.assertNotIn("```", file.hover("saxpy"))
        [action] = [a for a in file.actions(found["range"]) if "roofline" in a["title"]]
        self.client.ask(
            "workspace/executeCommand", command=action["command"], arguments=action["arguments"]
        )
        asked = self.client.wait_for(lambda m: m.get("method") == "workspace/applyEdit")
        file.apply(asked["params"]["edit"])
        self.assertIn("// roofline: expect=memory\n__global__ void saxpy", file.text)


class Requests(Project):
    def test_hover_adds_to_clangds(self):
        self.start()
        file = self.open("kernels.cu")
        file.diagnostics()
        for place in ("saxpy(", "xpy<<<"):
            theirs, ours = file.hover(place).split("```text")
            self.assertIn("saxpy(int n, float a", theirs)
            for fact in ("0.17 FLOP/byte", "ridge is 9.6", "33.6 MFLOP fp32 (exact)", "2*n"):
                self.assertIn(fact, ours)
            self.assertRegex(ours, r"limiter +DRAM: at least 96.7 us\n +DRAM +201 MB")
            self.assertIn("134 MB read, 67.1 MB written", ours)
        self.assertIn("16.8 MFLOP fp32", file.hover("scale<float>"))
        self.assertNotIn("FLOP", file.hover("a * x"))

    def test_hover_follows_edits_and_names_assumptions(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        file.edit("if (i < n) y[i] = a * x[i] + y[i];", "if (i < n) y[i] = a * x[i] + y[i] * y[i];")
        file.lenses()
        self.assertIn("50.3 MFLOP", file.hover("saxpy"))
        self.assertTrue(any("3*n" in file.hover("saxpy") for _ in range(100_000)))
        file.edit("if (i < n) y[i] = a", "if (x[i] > 0) y[i] = a")
        file.lenses()
        self.assertRegex(file.hover("saxpy"), r"\(assumed\)(?s:.*)line 5 .*data")

    def test_lenses(self):
        self.assertIn("codeLensProvider", self.start()["capabilities"])
        file = self.open("kernels.cu")
        lenses = file.lenses()
        self.assertRegex(
            lenses[2], r"^memory-bound \(A100-SXM-80GB, 0.17 FLOP/byte, expected 1\d\d us\)$"
        )
        self.assertEqual(sorted(lenses), [2, 8])

    def test_a_waiting_request_for_lenses_is_always_answered(self):
        self.start()
        file = self.open("kernels.cu")
        first, second = (
            self.client.ask("textDocument/codeLens", textDocument={"uri": file.uri})
            for _ in range(2)
        )
        self.client.send(method="$/cancelRequest", params={"id": first})
        file.close()
        self.assertEqual(self.client.response(first)["error"]["code"], -32800)
        self.assertEqual(self.client.response(second)["result"], [])

    def test_hints_stand_in_for_lenses(self):
        if "inlayHintProvider" not in self.start(capabilities={})["capabilities"]:
            self.skipTest("this clangd has no inlay hints")
        file = self.open("kernels.cu")
        file.ours()
        span = {"start": file.position(0), "end": file.range("// roofline")["start"]}
        [hint] = [h for h in file.request("inlayHint", range=span) if "bound" in str(h["label"])]
        self.assertEqual(hint["position"], file.range("*y) {")["end"])

    def test_the_expectation_goes_above_the_declaration(self):
        self.start()
        cases = {
            "  template <int K>\r\n  __global__ void __launch_bounds__(256)\r\n  k": (
                "  // roofline: expect=memory\r\n  template <int K>"
            ),
            "int z; template <int K> __global__ void k": "int z; /* roofline: expect=memory */ t",
        }
        for index, (head, wanted) in enumerate(cases.items()):
            text = (
                f"// é\r\n{head}(float *x) {{ x[blockIdx.x * 256 + threadIdx.x] *= K; }}\r\n"
                "void run(float *x) { k<3><<<65536, 256>>>(x); }\r\n"
            )
            file = self.open(f"{index}.cu", text)
            [found] = file.ours()
            self.assertNotIn("roofline", str(file.actions(found["range"], only=["refactor"])))
            [action] = [a for a in file.actions(found["range"]) if "roofline" in a["title"]]
            file.apply(action["edit"])
            self.assertIn("// é\r\n" + wanted, file.text)
            self.assertEqual(len(file.lenses()), 1)
            self.assertEqual(codes(file.diagnostics(lambda listed: True)), [])

    def test_fixes_in_every_encoding(self):
        for encoding in ("utf-16", "utf-8", "utf-32"):
            self.start(capabilities=CAPABLE | {"offsetEncoding": [encoding]})
            self.assertEqual(self.client.encoding, encoding)
            file = self.open("damp.cu", PROMOTED.replace("\n", "\r\n"))
            file.edit("0.9 +", "0.75 +", "v = v *", "/* 𐐀 */ v = v *")
            [found] = file.ours()
            self.assertEqual(found["code"], "roofline-double-promotion")
            self.assertEqual(found["range"], file.range("0.75"))
            [action] = [a for a in file.actions(found["range"]) if "in float" in a["title"]]
            file.apply(action["edit"])
            self.assertIn("/* 𐐀 */ v = v * 0.75f + v * v; }\r\n", file.text)
            self.assertIn("compute-bound", file.lenses()[0])
            self.assertEqual(codes(file.diagnostics(lambda listed: True)), [])


class Headers(Project):
    def test_a_header_takes_the_launch_of_its_source(self):
        self.start()
        header = self.open("scale.cuh")
        [found] = header.ours()
        self.assertIn("'scale<float>' is memory-bound on A100-SXM-80GB: 0.12", found["message"])
        launch = found["relatedInformation"][0]
        self.assertIn("n = 16777216) does", launch["message"])
        self.assertEqual(
            unquote(launch["location"]["uri"]), "file://" + str(self.root / "kernels.cu")
        )
        workers = self.workers()
        header.edit("step(x[i])", "step(step(x[i]))")
        self.assertIn("0.25 FLOP/byte", header.ours()[0]["message"])
        self.assertEqual(self.workers(), workers)

    def test_editing_a_header_refreshes_its_users(self):
        self.start()
        user = self.open("scale.cuh")
        user.ours("0.12 FLOP/byte")
        header = self.open("step.cuh")
        header.edit("v * 3.0f", "v * 3.0f + v * v")
        user.ours("0.38 FLOP/byte")
        header.close()
        user.ours("0.12 FLOP/byte")
        self.write("step.cuh", self.read("step.cuh").replace("3.0f", "3.0f + 1"))
        user.ours("0.25 FLOP/byte")
        self.assertIn("workspace/codeLens/refresh", [m.get("method") for m in self.client.seen])

    def test_a_finding_in_a_helper_shows_in_both_files(self):
        self.write(
            "at.h", "__device__ inline float at(const float *x, int i) { return x[32 * i]; }"
        )
        text = self.read("kernels.cu").replace("x[i * 1]", "at(x, i)")
        self.write("kernels.cu", '#include "at.h"\n' + text)
        self.start()
        helper, source = self.open("at.h", language="cpp"), self.open("kernels.cu")
        self.assertEqual(codes(helper.ours()), ["uncoalesced"])
        [found] = [d for d in source.ours() if d["code"] == "roofline-uncoalesced"]
        self.assertEqual(found["range"], source.range("gather"))
        self.assertEqual(found["relatedInformation"][0]["location"]["uri"], helper.uri)

    def test_headers_that_include_each_other(self):
        self.write("step.cuh", self.read("step.cuh") + '#include "scale.cuh"\n')
        self.start()
        self.assertEqual(codes(self.open("scale.cuh").ours()), ["memory-bound"])

    def test_a_source_that_another_includes(self):
        kernel, launch = PROMOTED.split("void run")
        self.write("part.cu", kernel.replace("float", "real"))
        self.write("whole.cu", 'using real = float;\n#include "part.cu"\nvoid run' + launch)
        self.start()
        self.assertEqual(codes(self.open("part.cu").ours()), ["double-promotion"])

    def test_a_missing_header_appears(self):
        step = self.read("step.cuh")
        (self.root / "step.cuh").unlink()
        self.start()
        file = self.open("kernels.cu")
        self.assertEqual(file.lenses(), {})
        self.write("step.cuh", step)
        self.client.wait_for(lambda message: message.get("method") == "workspace/codeLens/refresh")
        self.assertEqual(len(file.lenses()), 2)

    def test_a_header_comes_to_hide_another_or_to_be_asked_about(self):
        step = self.read("step.cuh")
        (self.root / "step.cuh").unlink()
        self.write("late/step.cuh", step)
        self.write("compile_flags.txt", "\n".join([*FLAGS, "-Iearly", "-Ilate"]))
        self.start()
        user = self.open("scale.cuh")
        user.ours("0.12 FLOP/byte")
        asking = '\n#if __has_include("more.h")\n+ v * v\n#else\n+ 1\n#endif\n'
        self.write("early/step.cuh", step.replace("3.0f", "3.0f" + asking))
        user.ours("0.25 FLOP/byte")
        self.write("late/more.h", "")
        user.ours("0.38 FLOP/byte")
        (self.root / "late/more.h").unlink()
        user.ours("0.25 FLOP/byte")
        self.write("step.cuh", step)
        user.ours("0.12 FLOP/byte")

    def test_comments_in_headers_apply(self):
        hint = "\n// roofline: trips=5\nwhile (v > 1) v *= 0.5f;\nreturn v;"
        self.write("step.cuh", self.read("step.cuh").replace("return v * 3.0f;", hint))
        self.start()
        self.assertIn("0.62 FLOP/byte", self.open("scale.cuh").ours()[0]["message"])

    def test_a_source_that_skips_the_header_is_passed_over(self):
        self.write("scale.cu", '#if 0\n#include "scale.cuh"\n#endif\n')
        self.start()
        self.assertEqual(codes(self.open("scale.cuh").ours()), ["memory-bound"])

    def test_a_header_on_its_own_until_a_source_comes(self):
        self.write("inc/lone.cuh", PROMOTED.split("void run")[0])
        self.start()
        header = self.open("inc/lone.cuh")
        self.assertEqual(list(header.lenses()), [0])
        self.open("use.cu", '#include "inc/lone.cuh"\nvoid run' + PROMOTED.split("void run")[1])
        header.diagnostics(lambda listed: "use.cu" in str(listed))


class Settings(Project):
    def test_settings_are_reloaded(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours("on A100")
        self.write(".roofline.yaml", "gpu: T4\n")
        file.ours("on T4")
        self.write(".roofline.yaml", "gpu: T44\n")
        [found] = file.ours("T44")
        self.assertIn(".roofline.yaml:1", found["message"])
        self.write(".roofline.yaml", "disable: [memory-bound]\n")
        file.diagnostics(lambda listed: not codes(listed))

    def test_flags_come_from_where_clangd_looks(self):
        self.write("kernels.cu", self.read("kernels.cu").replace("a * x[i] + y[i]", "SUM"))
        self.database("out/compile_commands.json", {"other.cu": "nvcc -DSUM=a*y[i] -arch=sm_75"})
        self.write("compile_flags.txt", "\r\n".join([*FLAGS, "-DSUM=a * x[i] + y[i]", ""]))
        for flags, options, wanted in (
            ([], {}, "A100-SXM-80GB: 0.17"),
            (["--compile-commands-dir=out"], {}, "T4: 0.12"),
            (["-compile-commands-dir", "out"], {}, "T4: 0.12"),
            ([], {"compilationDatabasePath": str(self.root / "out")}, "T4: 0.12"),
        ):
            self.start(*flags, options=options)
            file = self.open("kernels.cu")
            file.ours(wanted)
        command = "nvcc -DSUM=x[i]+1+y[i]*a -gencode arch=compute_90,code=sm_90"
        self.database("out/compile_commands.json", {"kernels.cu": command})
        file.ours("H100-SXM: 0.25")
        self.database("out/compile_commands.json", {"kernels.cu": "nvcc -DSUM=a*y[i] @more"})
        for arch, gpu in (("75", "T4"), ("80", "A100")):
            self.write("more", "-arch=sm_" + arch)
            file.ours("on " + gpu)
        self.write("out/compile_commands.json", "[{")
        file.ours("compile_commands.json")

    def test_a_link_and_another_spelling_of_the_uri(self):
        link = self.root.parent / "link+1"
        link.symlink_to(self.root)
        self.database("compile_commands.json", {"kernels.cu": "nvcc -arch=sm_75"})
        self.start()
        uri = (link / "kernels.cu").as_uri().replace("kernels", "%6bernels")
        file = self.client.open(link / "kernels.cu", uri=uri)
        self.open("kernels.cu").close()
        file.edit("+ y[i];", "+ y[i] + a;")
        [found] = file.ours("T4: 0.25")
        self.assertEqual(found["relatedInformation"][0]["location"]["uri"], uri)


class Faults(Project):
    def test_a_crash_costs_one_kernel(self):
        self.start(ROOFLINE_CRASH_IN="gather")
        file = self.open("kernels.cu")
        self.assertEqual(codes(file.ours("'gather' failed")), ["memory-bound", "roofline"])
        self.assertIn("void gather(", file.hover("gather"))

    def test_a_crash_of_the_parser(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        crash = "#ifdef __CUDA_ARCH__\n#pragma clang __debug crash\n#endif\n"
        file.edit("void run", crash + "void run")
        file.ours("the analysis failed")
        file.edit(crash, "")
        self.assertEqual(codes(file.ours()), ["memory-bound"])

    def test_a_killed_worker_is_replaced(self):
        self.start()
        file = self.open("kernels.cu")
        file.ours()
        [worker] = self.workers()
        os.kill(worker, signal.SIGKILL)
        while Path(f"/proc/{worker}").exists():
            file.hover("saxpy")
        file.edit("+ y[i];", "+ y[i] + a;")
        file.ours("0.25 FLOP/byte")

    def test_a_stalled_worker_holds_up_no_other_file(self):
        self.start()
        file = self.open("kernels.cu", self.read("kernels.cu") + "// long\n" * 20_000)
        file.ours()
        [worker] = self.workers()
        os.kill(worker, signal.SIGSTOP)
        file.edit("+ y[i];", "+ y[i] + a;")
        self.assertEqual(len(self.open("scale.cuh").lenses()), 1)
        os.kill(worker, signal.SIGCONT)
        file.ours("0.25 FLOP/byte")

    def test_workers_are_few_and_end_with_the_session(self):
        self.start()
        for index in range(7):
            self.open(f"{index}.cu", self.read("kernels.cu")).lenses()
        workers = self.workers()
        self.assertIn(len(workers), (4, 5))
        self.assertIsNone(self.client.request("shutdown"))
        self.client.send(method="exit")
        self.assertEqual(self.client.server.wait(60), 0)
        self.assertEqual([id_ for id_ in workers if Path(f"/proc/{id_}").exists()], [])
