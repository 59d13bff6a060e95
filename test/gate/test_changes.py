"""The gate judges a change as a whole: its problem, its host functions and its settings."""

import json
import shutil

from checkout import Checkout

HEAD = """\
#define I int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return;
#define GRID(n) <<<((n) + 255) / 256, 256>>>
template <class F> __global__ void run(int n, F f) { I f(i); }
template <class F> void each(int n, F f) { run GRID(n)(n, f); }
"""
# Apart, they move 48 bytes for each element; fused, 40.
UPDATE = "__global__ void update(int n, double *r, double *w, double *p) { I r[i] -= 2 * w[i]; }\n"
DIRECTION = "__global__ void direction(int n, double *r, double *p) { I p[i] = r[i] + 3 * p[i]; }\n"
FUSED = UPDATE.replace("; }", "; p[i] = r[i] + 3 * p[i]; }").replace(
    "double *r,", "double *__restrict__ r,"
)
STEP = "void step(int n, double *r, double *w, double *p) { %s }\n"
FIRST, SECOND = "update GRID(n)(n, r, w, p);", "direction GRID(n)(n, r, p);"
SCALE = """\
__global__ void scale(float *y, float *x, float *b, int n, bool adds, int stride) {
  I y[i] = 2 * x[i * stride] + (b ? b[i] : 0) + (adds ? y[i] : 0);
}
__global__ void slow(float *y, float *x, int n) { I y[i] = x[i] + x[i + n] + x[i + 2 * n]; }
void go(float *y, float *x, float *z) {
  int n = 1 << 22;
  scale GRID(n)(y, x, nullptr, n, false, 1);
  slow<<<4, 256>>>(y, x, 1024);
}
"""
SCALAR = "__global__ void k(float *y, float *x, int n) { I y[i] = 2 * x[i]; }\n"
VECTOR = """\
__global__ void k(float4 *y, float4 *x, int n) {
  I float4 v = x[i];
  y[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}
"""
CALL = "void go(float *y, float *x, int size) { k GRID(size)(y, x, size); }\n"
WIDE_CALL = CALL.replace("(size)(y, x, size)", "(size / 4)((float4 *)y, (float4 *)x, size / 4)")


def lambdas(*bodies):
    calls = [f"\n  each(n, [=] __device__(int i) {{ {body} }});" for body in bodies]
    return STEP % "".join(calls)


class Change(Checkout):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.root / "src")
        self.git("init", "-q")

    def source(self, text, name="src/k.cu"):
        self.write(name, HEAD + text)
        self.configure()

    def change(self, before, after, status=0):
        """The failures, without the findings that a regression also draws."""
        self.baseline.unlink(missing_ok=True)
        self.source(before)
        self.accept()
        self.source(after)
        return {each for each in self.issues(status=status) if each[1] != "uncoalesced"}

    def changed(self, kernel, figure="dram_bytes"):
        [row] = [
            each
            for each in self.report["check"]["changes"]
            if (each["kernel"], each["figure"]) == (kernel, figure)
        ]
        return round(row["after"] / row["before"], 2)


class SameProblem(Change):
    def test_vectors_pass_with_a_site_and_with_none(self):
        self.change(SCALAR + CALL, VECTOR + WIDE_CALL)
        self.change(SCALAR, VECTOR)

    def test_vectors_that_also_move_more_fail(self):
        self.change(SCALAR + CALL, VECTOR.replace("v.w", "y[i].w") + WIDE_CALL, 1)

    def test_a_larger_launch_for_the_same_input_fails(self):
        self.change(
            SCALAR + CALL, SCALAR + CALL.replace("size)(y, x, size", "2 * size)(y, x, 2 * size"), 1
        )
        self.assertEqual(self.changed("k"), 2)

    def test_another_size_in_the_settings_passes(self):
        self.write(".roofline.yaml", "args: {size: 1e6}")
        self.source(SCALAR + CALL)
        self.accept()
        self.write(".roofline.yaml", "args: {size: 8e6}")
        self.assertEqual(self.issues(), set())

    def test_what_a_site_passes_is_seen(self):
        for old, new, ratio in (
            ("false", "true", 1.5),
            ("nullptr", "z", 1.5),
            (", 1)", ", 2)", 1.5),
        ):
            with self.subTest(new):
                found = self.change(SCALE, SCALE.replace(old, new), 1)
                self.assertEqual(found, {("scale", "more-traffic")})
                self.assertEqual(self.changed("scale"), ratio)

    def test_another_kernel_at_the_site_is_seen(self):
        swapped = SCALE.replace(
            "scale GRID(n)(y, x, nullptr, n, false, 1)", "slow GRID(n)(y, x, n)"
        )
        self.assertEqual(self.change(SCALE, swapped, 1), {("slow", "more-traffic")})
        self.assertEqual(self.changed("go"), 2)

    def test_a_grid_from_the_number_of_sms_passes(self):
        text = """__global__ void sum(float *x, int n) {
          for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) x[i] *= 2; }
        void go(float *x) { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
          sum<<<864, 256>>>(x, 1 << 24); }"""
        self.change(text, text.replace("864", "8 * p.multiProcessorCount"))
        self.assertEqual(self.report["check"]["changes"], [])

    def test_other_blocks_that_cost_no_time_pass(self):
        text = """__global__ void norm(float *y, float *x, float *w) {
          int i = blockIdx.x * blockDim.x + threadIdx.x; y[i] = x[i] * w[i % 64]; }
        void go(float *y, float *x, float *w) { norm<<<(1 << 24) / 512, 512>>>(y, x, w); }"""
        self.change(text, text.replace("512", "256"))
        # Each block loads 256 bytes of w beside its 8 for a thread.
        self.assertAlmostEqual(self.changed("norm", "l2_bytes"), 9 / 8.5, places=2)

    def test_a_grid_that_becomes_unknown_passes(self):
        text = """int blocks();
        __global__ void sum(float *x, float *out, int n) {
          __shared__ float part[256];
          float v = 0;
          for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) v += x[i];
          part[threadIdx.x] = v;
          __syncthreads();
          out[blockIdx.x * 256 + threadIdx.x] = part[threadIdx.x ^ 1]; }
        void go(float *x, float *out, int n) { sum<<<512, 256>>>(x, out, n); }"""
        self.change(text, text.replace("512", "blocks()"))

    def test_less_than_a_microsecond_passes(self):
        text = """__global__ void last(float *x) { float v = x[0]; BODY x[0] = v; }
        void go(float *x) { last<<<1, 1>>>(x); }"""
        self.change(text.replace("BODY", "v += 1;"), text.replace("BODY", "v = x[(int)v] + 1;"))

    def test_a_new_option_that_nobody_gave_only_warns(self):
        option = SCALAR.replace("int n)", "int n, bool adds)").replace(
            "; }", "; if (adds) y[i] += x[i + n]; }"
        )
        call = CALL.replace("size);", "size, ADDS);").replace("int size", "int size, bool flag")
        self.change(SCALAR + CALL, option + call.replace("ADDS", "flag"))
        self.assertIn(("k", "more-traffic"), self.issues(level="warning"))
        self.change(SCALAR + CALL, option + call.replace("ADDS", "true"), 1)

    def test_each_call_of_a_launcher_is_compared_with_itself(self):
        calls = "void step(float *y, float *x, int c) { go(y, x, 4 * c); go(y, x, 3 * c); }\n"
        text = SCALAR + CALL + calls
        self.source(text)
        self.accept()
        self.source(text.replace("4 * c", "8 * c / 2"))
        for size in 1000, 1 << 20:
            self.assertEqual(self.issues("--arg", f"c={size}"), set())
            self.assertEqual(self.report["check"]["changes"], [])

    def test_a_variable_may_be_for_other_kernels_than_the_resized_one(self):
        text = SCALAR
        text += "void go(float *y, float *x) { int m = 4096; k GRID(m)(y, x, m); }"
        text += "__global__ void other(float *x, int q) { x[threadIdx.x * q] = 0; }"
        self.source(text)
        self.check("--arg", "q=1", "--update-baseline")
        self.source(text.replace("4096", "8192"))
        self.assertEqual(self.issues("--arg", "q=1"), set())

    def test_a_late_caller_is_judged(self):
        calls = " ".join(f"go(y, x, {n});" for n in range(1, 12))
        tests = f"void tests(float *y, float *x) {{ {calls} }}\n"
        text = SCALAR + CALL + tests + "void real(float *y, float *x) { go(y, x, 1 << 24); }"
        self.change(text, text.replace("2 * x[i]", "x[i] + x[i + n]"), 1)

    def test_what_is_visible_of_an_unknown_kernel_is_judged(self):
        text = "__device__ float far(float);\n" + SCALAR.replace("2 * x[i]", "far(x[i])") + CALL
        self.change(text, text.replace("far(x[i])", "far(x[i] + x[i + n])"), 1)
        self.assertEqual(self.changed("k", "visible_dram_bytes"), 1.5)


class HostFunctions(Change):
    APART, TOGETHER = UPDATE + DIRECTION + STEP % (FIRST + SECOND), FUSED + STEP % FIRST

    def test_fusing_passes_and_splitting_fails(self):
        for apart, together, name in (
            (self.APART, self.TOGETHER, "step"),
            (UPDATE + DIRECTION, FUSED, "the file"),
            (
                lambdas("r[i] -= 2 * w[i];", "p[i] = r[i] + 3 * p[i];"),
                lambdas("double v = r[i] -= 2 * w[i]; p[i] = v + 3 * p[i];"),
                "step",
            ),
        ):
            with self.subTest(apart):
                self.change(apart, together)
                self.assertEqual(self.changed(name), round(40 / 48, 2))
                self.assertEqual(len(self.change(together, apart, 1)), 1)
                self.assertEqual(self.changed(name), 48 / 40)

    def test_through_functions_that_launch_one_kernel_each(self):
        def wrapped(*launches):
            helpers = "".join((STEP % each).replace("step", each[:6] + "_all") for each in launches)
            return helpers + STEP % " ".join(each[:6] + "_all(n, r, w, p);" for each in launches)

        self.change(UPDATE + DIRECTION + wrapped(FIRST, SECOND), FUSED + wrapped(FIRST))
        self.change(FUSED + wrapped(FIRST), UPDATE + DIRECTION + wrapped(FIRST, SECOND), 1)

    def test_an_added_pass_fails(self):
        before = UPDATE + DIRECTION + STEP % FIRST
        for more in (FIRST, SECOND):
            self.change(before, UPDATE + DIRECTION + STEP % (FIRST + more), 1)
            self.assertEqual(self.changed("step"), 2)

    def test_each_loop_is_added_up_by_itself(self):
        def loop(body):
            return f"for (int t = 0; t < 100; ++t) {{ {body} }}"

        kernels = UPDATE + DIRECTION
        before = kernels + STEP % loop(FIRST)
        self.assertEqual(
            self.change(before, kernels + STEP % loop(FIRST + SECOND), 1),
            {("direction", "more-traffic")},
        )
        for beside in FIRST, loop(FIRST), loop(SECOND):
            with self.subTest(beside):
                self.change(before, kernels + STEP % (beside + loop(FIRST)))

    def test_a_copy_of_an_array_in_the_loop_fails(self):
        text = UPDATE + STEP % f"for (int t = 0; t < 100; ++t) {{ {FIRST} COPY }}"
        copy = "cudaMemcpy(p, r, %s * sizeof(double), cudaMemcpyDefault);"
        before = text.replace("COPY", "")
        self.assertEqual(
            self.change(before, text.replace("COPY", copy % "n"), 1), {("update", "more-traffic")}
        )
        for small in copy % "1", copy % "n / 256", "if (t == 99) " + copy % "n":
            with self.subTest(small):
                self.change(before, text.replace("COPY", small))

    def test_a_new_kernel_may_need_tuning_but_have_no_fault(self):
        few = """__global__ void few(float *x) {
          for (int i = blockIdx.x * 256 + threadIdx.x; i < 1 << 24; i += 1024) x[i] *= 2; }
        void other(float *x) { few<<<4, 256>>>(x); }"""
        self.change(SCALAR, SCALAR + few)
        self.assertIn(("few", "too-few-blocks"), self.issues(level="warning"))
        self.change(SCALAR, SCALAR + SCALAR.replace("k(", "m(").replace("x[i]", "x[8 * i]"), 1)

    def test_a_finding_that_only_another_size_shows_passes(self):
        text = SCALAR.replace("x[i]", "x[8 * i]") + "void go(float *y, float *x) { %s }"
        launch = "int n = %d; k GRID(n)(y, x, n);"
        self.change(text % (launch % 256), text % (launch % 2**24))
        self.assertIn(("k", "uncoalesced"), self.issues(level="warning"))

    def test_a_launch_that_is_cut_into_small_ones_fails(self):
        text = """__global__ void rows(float *x) {
          for (int j = 0; j < 4096; ++j) x[(blockIdx.x * 4096 + j) * 256 + threadIdx.x] *= 2; }
        void go(float *x) { rows<<<1024, 256>>>(x); }"""
        parts = "for (long r = 0; r < 256; ++r) rows<<<4, 256>>>(x + (r << 22));"
        self.assertIn(
            ("rows", "too-few-blocks"),
            self.change(text, text.replace("rows<<<1024, 256>>>(x);", parts), 1),
        )

    def test_an_unknown_block_keeps_the_size_that_it_had(self):
        text = """int threads();
        __global__ void k(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
        void go(float *x) { int block = 1024; k<<<(1 << 24) / block, block>>>(x); }"""
        self.change(text, text.replace("1024", "threads()"))
        self.assertEqual(self.report["check"]["changes"], [])

    def test_an_unknown_grid_keeps_the_size_that_it_had(self):
        text = """int blocks();
        __global__ void k(float *x, int n) {
          int first = blockIdx.x * 256 + threadIdx.x, all = gridDim.x * 256;
          for (int i = first; i < n; i += all) x[i] *= 2; }
        void go(float *x) { k<<<blocks(), 256>>>(x, 1 << 24); }"""
        chunks = "int i = first * (n / all); i < (first + 1) * (n / all); ++i"
        self.change(text, text.replace("int i = first; i < n; i += all", chunks), 1)
        self.assertGreater(self.changed("k", "l1_bytes"), 4)

    def test_what_is_no_further_pass_passes(self):
        kernels = UPDATE + DIRECTION
        other = (STEP % SECOND).replace("step", "other")
        switch = "switch (n % 3) { case 0: " + FIRST + " break; %s }"
        for name, before, after in (
            ("a new function", STEP % FIRST, STEP % FIRST + other),
            (
                "a new case",
                STEP % switch.replace("%s", ""),
                STEP % switch.replace("%s", "case 1: " + SECOND),
            ),
            ("a move", STEP % FIRST + other, STEP % (FIRST + SECOND)),
            ("a guard that goes", STEP % (FIRST + "if (n > 0) " + SECOND), STEP % (FIRST + SECOND)),
            (
                "another size",
                STEP % FIRST,
                STEP % (FIRST + "update<<<65536, 256>>>(1 << 24, r, w, p);"),
            ),
        ):
            with self.subTest(name):
                self.change(kernels + before, kernels + after)

    def test_a_rewritten_kernel_keeps_what_was_accepted(self):
        strided = SCALAR.replace("x[i]", "x[8 * i]") + CALL
        renamed = strided.replace("k(", "m(").replace("k GRID", "m GRID").replace("2 *", "1 + 2 *")
        self.change(strided, renamed)
        self.assertEqual(
            self.issues(level="accepted"), {("m", "uncoalesced"), ("m", "memory-bound")}
        )

    def test_so_does_one_in_a_header_when_one_file_is_checked(self):
        strided = SCALAR.replace("x[i]", "x[8 * i]") + CALL
        self.write("src/k.cuh", strided)
        self.source('#include "k.cuh"\n')
        self.accept()
        renamed = strided.replace("k(", "m(").replace("k GRID", "m GRID").replace("2 *", "1 + 2 *")
        self.write("src/k.cuh", renamed)
        self.assertEqual(self.issues("src/k.cu", level="warning"), set())

    def test_so_does_one_that_replaces_its_copies(self):
        strided = "static " + SCALAR.replace("x[i]", "x[8 * i]") + CALL
        self.source(strided, "src/a.cu")
        self.source(strided.replace("go(", "run("), "src/b.cu")
        self.accept()
        self.source("", "src/a.cu")
        self.source("", "src/b.cu")
        self.source(strided.replace("go(", "both(").replace("2 *", "1 + 2 *"))
        self.assertIn(("k", "uncoalesced"), self.issues(level="accepted"))

    def test_like_branches_of_different_functions_are_apart(self):
        def helper(name, launch):
            return (STEP % f"if (n % 2) {launch}").replace("step", name)

        head = UPDATE + DIRECTION + helper("one", FIRST)
        step = STEP % "one(n, r, w, p); two(n, r, w, p);"
        self.change(head + helper("two", ";") + step, head + helper("two", SECOND) + step)

    def test_a_pass_whose_size_is_a_guess_only_warns(self):
        guessed = "int m = size(); direction GRID(m)(m, r, p);"
        head = "int size();\n" + UPDATE + DIRECTION
        self.change(head + STEP % FIRST, head + STEP % (FIRST + guessed))
        self.assertEqual(self.issues(level="warning"), {("direction", "more-traffic")})

    def test_lambdas_may_move_and_come_and_go(self):
        first, second = "r[i] -= 2 * w[i];", "r[i] = p[i] * w[i] * r[i];"
        self.change(lambdas(first, second), "\n\n" + lambdas(second, first))
        self.assertEqual(self.report["check"]["changes"], [])
        added = lambdas(first).replace(
            "{ \n", "{ if (n == 7) each(n, [=] __device__(int i) { r[i] = 0; });\n"
        )
        self.change(lambdas(first), added)
        self.assertEqual(self.report["check"]["changes"], [])
        found = self.change(lambdas(first), added.replace("w[i]", "w[i] * w[i + n]"), 1)
        self.assertEqual(found, {("step/r/2", "more-traffic")})

    def test_a_recording_is_added_up_whatever_its_length(self):
        def saved(**calls):
            launch = "[{grid: 32768, block: 256, calls: %d, args: {n: 8388608}}]"
            kernels = ", ".join(f"{name}: {launch % count}" for name, count in calls.items())
            self.write(".roofline-launches.yaml", f"version: 1\nkernels: {{{kernels}}}")

        saved(update=100, direction=100)
        self.source(UPDATE + DIRECTION)
        self.accept()
        saved(update=300, direction=300)
        self.assertEqual(self.issues(), set())
        saved(update=300, direction=600)
        self.assertEqual(self.issues(status=1), {("direction", "more-traffic")})
        self.assertEqual(self.changed("the recording"), 1.5)
        saved(update=50)
        self.source(FUSED)
        self.assertEqual(self.issues(), set())

    def test_a_recording_hides_no_added_pass(self):
        launch = "[{grid: 32768, block: 256, calls: 100, args: {n: 8388608}}]"
        self.write(".roofline-launches.yaml", f"version: 1\nkernels: {{update: {launch}}}")
        found = self.change(UPDATE + STEP % FIRST, UPDATE + STEP % (FIRST + FIRST), 1)
        self.assertEqual(found, {("update", "more-traffic")})


class Blame(Change):
    KERNEL = """__global__ void k(float *x, int n) {
      I float v = x[i], w = v;
      for (int k = 0; k < 500; k++) {
        v = v * v * %s + v;
        w = w * w * 1.1 + w;
      }
      x[i] = v + w;
    }"""

    def blamed(self, literal):
        self.source(self.KERNEL % literal)
        self.issues(status=1)
        return [
            each["line"] - HEAD.count("\n")
            for each in self.report["check"]["issues"]
            if (each["level"], each["rule"]) == ("failure", "roofline-double-promotion")
        ]

    def test_the_new_finding_of_two_is_named(self):
        self.source(self.KERNEL % "1.1f")
        self.accept()
        self.assertEqual(self.blamed("1.3"), [4])
        self.source(self.KERNEL % "1.1f")
        self.git("add", "src", self.baseline.name)
        self.git("commit", "-qm", "Start")
        self.assertEqual(self.blamed("1.1"), [4])


class Settings(Change):
    BUDGET = "kernels: {k: {budget: {max-bytes: 150 MB}}}\n"

    def test_a_budget_is_not_lost_in_a_rename(self):
        for path in (".roofline.yaml", "src/.roofline.yaml"):
            with self.subTest(path):
                self.write(path, self.BUDGET)
                found = self.change(SCALAR, SCALAR.replace("void k", "void m"), 1)
                self.assertEqual(found, {("", "over-budget")})
                stored = self.baseline.read_text()
                self.check("--update-baseline", status=1)
                self.assertEqual(self.baseline.read_text(), stored)
                self.write(path, self.BUDGET.replace("k:", "m:"))
                self.assertEqual(self.issues(), set())
                self.write(path, "gpu: A100")

    def test_a_kernel_with_a_budget_may_be_deleted(self):
        self.write(".roofline.yaml", self.BUDGET)
        self.change(SCALAR + UPDATE, UPDATE)

    def test_a_nested_file_inherits(self):
        self.write(".roofline.yaml", self.BUDGET.replace("150", "1"))
        self.source(SCALAR)
        for nested, status in (
            ("gpu: A100", 1),
            ("kernels: {k: {budget: {min-intensity: 0}}}", 1),
            (self.BUDGET, 0),
            ("inherit: false", 0),
            ("inherit: never", 2),
        ):
            with self.subTest(nested):
                self.write("src/.roofline.yaml", nested)
                self.check(status=status)


class Summaries(Change):
    def test_each_gives_the_coverage(self):
        hidden = "__device__ void far(); __global__ void hidden() { far(); }\n"
        self.write("vendor/v.cuh", "__global__ void theirs(int *p) { *p = 0; }")
        self.write(".roofline.yaml", "check: {exclude: [vendor]}")
        self.source('#include "../vendor/v.cuh"\n' + hidden + SCALE + SCALAR)
        for form in ("text", "markdown", "github", "html", "sarif"):
            self.assertIn(
                "3 judged (1 at guessed sizes), 1 unknown, 1 skipped", self.check("--format", form)
            )
        self.assertEqual(
            json.loads(self.check("--format", "json"))["check"]["coverage"],
            {"judged": 3, "guessed": 1, "unknown": 1, "skipped": 1, "launches_left_out": 0},
        )

    def test_a_check_of_nothing_does_not_say_that_it_passed(self):
        self.source("__device__ void far(); __global__ void hidden() { far(); }")
        self.assertIn("roofline check found nothing to judge: 1 kernel", self.check())
