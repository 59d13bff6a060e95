import os
import random
import stat
import time

from project import Project

SOURCE = """
__constant__ int rounds;
struct Field { int n; float *x; };
__device__ float half_of(float x) { return x * 0.3 + 1; }
__global__ void scale(Field f, const int *todo) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= f.n) return;
  float x = f.x[i];
  for (int k = 0; k < rounds; ++k) x = half_of(x);
  for (int k = 0; k < todo[i]; ++k) x *= x; // roofline: trips=7
  f.x[i] = x;
}
// roofline: assume n=4096
__global__ void clear(int n, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
void run(int n, float *x, int *todo) { scale<<<(n + 127) / 128, 128>>>({n, x}, todo); }
"""
COPY = """
__global__ void copy(int n, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i];
}
void run(float *x, float *y) { copy<<<SIZE / 256, 256>>>(SIZE, x, y); }
"""


class StoredModelTest(Project):
    def setUp(self):
        super().setUp()
        self.write("k.cu", SOURCE)

    def scale(self, n, *words):
        return self.launch("k.cu", "--arg", f"f.n={n}", "--arg", "rounds=3", *words)

    def test_another_launch_needs_no_parse(self):
        self.scale(1000)
        self.assertEqual(self.parsed, ["k"])
        launch = self.scale(5000)
        self.assertEqual(self.parsed, [])
        # The launch site, the device variable and the comment have all come back.
        self.assertEqual(launch["grid"], [40, 1, 1])
        self.assertEqual(launch["flops"], {"fp64": 5000 * 3 * 2, "fp32": 5000 * 7})

    def test_answers_do_not_depend_on_earlier_questions(self):
        questions = [
            ["--kernel", "clear"],
            ["--kernel", "scale", "--arg", "f.n=77"],
            [],
            ["--kernel", "scale", "--explain"],
            ["--block", "64", "--gpu", "H200"],
            ["--kernel", "clear"],
        ]
        for words in questions:
            afresh = self.report("analyze", "k.cu", "--no-cache", *words)
            self.assertEqual(self.report("analyze", "k.cu", *words), afresh, words)
        rules = [
            found["rule"] for found in self.report("analyze", "k.cu")["kernels"][0]["findings"]
        ]
        self.assertIn("roofline-double-promotion", rules)

    def test_the_subcommands_share_models(self):
        self.configure("k.cu")
        self.roofline("analyze", "-p", "build", "-j", "1")
        self.assertEqual(self.parsed, ["k"])
        for words in (
            ["check", "--update-baseline"],
            ["plot", "-o", "k.svg", "-j", "2"],
            ["analyze", "--gpu", "A100,A10", "k.cu"],
        ):
            self.roofline(*words, "-p", "build")
            self.assertEqual(self.parsed, [], words)

    def test_an_edit_that_keeps_the_size_and_the_time(self):
        time.sleep(3.1)  # Only a file that has settled is known by its times.
        self.scale(1000)
        before = (self.root / "k.cu").stat()
        self.write("k.cu", SOURCE.replace("trips=7", "trips=8"))
        os.utime(self.root / "k.cu", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.scale(1000)["flops"]["fp32"], 1000 * 8)
        (self.root / "k.cu").touch()
        self.scale(2000)
        self.assertEqual(self.parsed, [])

    def test_a_changed_gpu_file_changes_the_answer(self):
        for bandwidth in 1000, 2000:
            self.write("card.yaml", f"name: H100\ndram-gb-per-s: {bandwidth}")
            launch = self.launch("k.cu", "--kernel", "clear", "--gpu-file", "card.yaml")
            self.assertAlmostEqual(launch["memory_seconds"], 4096 * 4 / (bandwidth * 1e9), 15)
        self.assertEqual(self.parsed, [])

    def test_a_kept_report_shows_each_of_its_gpus(self):
        self.write("k.json", self.roofline("analyze", "k.cu", "--gpu", "T4,L4", "--format", "json"))
        self.assertRegex(self.roofline("report", "k.json"), r"(?s)GPU: T4.*GPU: L4")

    def test_a_cold_check_parses_each_file_once(self):
        self.write("copy.cu", COPY)
        self.configure("k.cu", "copy.cu")
        self.roofline("check", "--gpu", "A100,A10", "--update-baseline", "--", "-DSIZE=65536")
        for words in [], ["--no-cache"]:
            gate = self.report("check", *words, "--", "-DSIZE=131072")
            self.assertEqual(self.parsed, ["copy", "k"])
            (pinned,) = gate["kernels"][0]["pinned"]
            self.assertEqual(pinned["dram_bytes"], 65536 * 8)

    def test_damage_only_costs_time(self):
        whole = self.scale(1000)
        choices = random.Random(1)

        def flip(old):
            at = choices.randrange(len(old))
            return old[:at] + bytes([old[at] ^ 1]) + old[at + 1 :]

        entries = sorted(self.cache.glob("llvmcache-*"))
        self.assertEqual(len(entries), 3)
        swapped = {
            a.read_bytes(): b.read_bytes()
            for a, b in zip(entries, entries[1:] + entries[:1], strict=True)
        }
        for harm in swapped.get, flip, lambda old: old[: len(old) // 2], lambda _: b"":
            for entry in entries:
                entry.write_bytes(harm(entry.read_bytes()))
            self.assertEqual(self.scale(1000), whole)
            self.assertEqual(self.parsed, ["k"])
        self.scale(1000)
        self.assertEqual(self.parsed, [])

    def test_only_the_owner_reads_the_cache(self):
        self.scale(1000)
        paths = [self.cache, *self.cache.glob("llvmcache-*")]
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) & 0o77 for path in paths], [0] * 4)

    def test_another_compiler_has_models_of_its_own(self):
        self.scale(1000)
        self.write("noting-clang", (self.root / "noting-clang").read_text() + "# newer\n")
        self.scale(1000)
        self.assertEqual(self.parsed, ["k"])

    def test_no_cache_writes_nothing(self):
        self.scale(1000, "--no-cache")
        self.assertFalse(self.cache.exists())

    def test_a_crash_costs_one_kernel_and_is_not_kept(self):
        found = self.report("analyze", "k.cu", status=2, ROOFLINE_CRASH_IN="scale")
        self.assertEqual([len(kernel["launches"]) for kernel in found["kernels"]], [0, 1])
        self.assertIn("the analysis of kernel 'scale' failed", self.messages)
        self.assertEqual(self.report("analyze", "k.cu")["problems"], [])
        self.assertEqual(self.parsed, [])

    def test_errors_are_shown_again(self):
        self.write("k.cu", SOURCE + "__global__ void broken(float *x) { *x = absent; }\n")
        first = self.roofline("analyze", "k.cu", status=2), self.messages
        self.assertIn("undeclared identifier 'absent'", self.messages)
        self.assertEqual((self.roofline("analyze", "k.cu", status=2), self.messages), first)
        self.assertEqual(self.parsed, [])
