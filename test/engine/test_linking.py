import subprocess

from project import Project

KERNEL = """
__device__ double eos(double rho, double e);
__global__ void pressure(int n, const double *rho, const double *e, double *p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = eos(rho[i], e[i]);
}
"""
N = 1 << 20
SIZE = ["--kernel", "pressure", "--arg", f"n={N}", "--block", "256", "--grid", f"{N // 256}"]


def eos(body="return 0.4 * rho * e;", before=""):
    return f"{before}\n__device__ double eos(double rho, double e) {{\n{body}\n}}\n"


SLOW = eos("for (int k = 0; k < 1000; ++k) e = pow(e, 1.0001);\nreturn 0.4 * rho * e;")


class LinkTest(Project):
    def setUp(self):
        super().setUp()
        self.write("kernel.cu", KERNEL)
        self.write("eos.cu", eos())
        self.configure("kernel.cu", "eos.cu", flags="-rdc=true")

    def counted(self, *words, **options):
        """FLOPs for each thread, and their label."""
        self.last = self.launch("-p", "build", "kernel.cu", *SIZE, *words, **options)
        flops = self.last["flops"]
        return flops and flops["fp64"] / N, self.last["accuracy"]["flops"]

    def test_a_function_of_another_file_is_counted(self):
        self.assertEqual(self.counted(), (2, "exact"))
        self.assertEqual(self.last["dram_bytes"], 24 * N)
        self.assertEqual(self.parsed, ["eos", "kernel"])
        named = self.launch("kernel.cu", "eos.cu", *SIZE, "--", "-dc")
        self.assertEqual(named["flops"], {"fp64": 2 * N})

    def test_an_edit_there_is_seen(self):
        self.counted()
        self.write("eos.cu", eos("return 0.4 * rho * e + rho;"))
        self.assertEqual(self.counted(), (3, "exact"))
        self.assertEqual(self.parsed, ["eos"])

    def test_without_rdc_or_a_call_no_other_file_is_read(self):
        self.configure("kernel.cu", "eos.cu")
        self.assertEqual(self.counted(), (None, "assumed"))
        self.assertEqual(self.parsed, ["kernel"])
        self.configure("kernel.cu", "eos.cu", flags="-rdc=true")
        self.write("kernel.cu", KERNEL + eos('printf("%f", e); return sqrt(rho);'))
        self.counted()
        self.assertEqual(self.parsed, ["kernel"])

    def test_calls_through_three_files_with_statics_of_one_name(self):
        def own(body):
            return f"static __device__ double own(double x) {{ return {body}; }}\n"

        far = "__device__ double far(double);\n__device__ double back(double);\n"
        self.write(
            "kernel.cu",
            KERNEL + own("x + 5") + "__device__ double back(double x) { return own(x); }",
        )
        self.write("eos.cu", eos("return far(own(rho)) * e;", far + own("x * x + 1")))
        self.write(
            "far.cu",
            far + own("x * x * x * x") + "__device__ double far(double x) { return back(own(x)); }",
        )
        self.configure("kernel.cu", "eos.cu", "far.cu", flags="-dc")
        self.assertEqual(self.counted(), (2 + 3 + 1 + 1, "exact"))

    def test_its_variables_comments_and_findings_come_along(self):
        body = """for (int k = 0; k < terms; ++k) e *= rho;
                  while (e > 1) e -= rho; // roofline: trips=4
                  return (float)((float)e * 0.3 + 1);"""
        self.write("eos.cu", eos(body, "__constant__ int terms;"))
        self.write("kernel.cu", "extern __constant__ int terms;" + KERNEL)
        for terms in 5, 9:
            self.assertEqual(self.counted("--arg", f"terms={terms}")[0], terms + 4 + 2)
        self.assertIn(str(self.root / "eos.cu"), [line["file"] for line in self.last["lines"]])

    def test_functions_for_both_sides(self):
        head = """namespace n { struct Gas { __host__ __device__ Gas(double); double k;
                  __host__ __device__ double of(double) const; }; }
                  extern "C" __host__ __device__ double twice(double);\n"""
        both = "__host__ __device__ "
        gas = f"""{both} n::Gas::Gas(double x) : k(x * x) {{}}
                  namespace n {{ {both} double Gas::of(double e) const {{ return k * e; }} }}
                  double on_host(double); {both} double unused(double x) {{ return on_host(x); }}
                  {both} double twice(double x) {{ return x + x; }}"""
        self.write("gas.cu", head + gas)
        self.write("eos.cu", head + "__host__" + eos("return twice(n::Gas(rho).of(e));"))
        self.write("kernel.cu", "__host__" + KERNEL)
        self.configure("kernel.cu", "eos.cu", "gas.cu", flags="-dc")
        self.assertEqual(self.counted(), (3, "exact"))

    def test_a_constant_of_another_file(self):
        loop = eos("for (int k = 0; k < terms; ++k) e *= rho; return e;")
        self.write("kernel.cu", "extern __device__ const int terms;" + KERNEL + loop)
        self.write("eos.cu", "extern __device__ const int terms = 11;")
        self.assertEqual(self.counted(), (11, "exact"))
        self.write("other.cu", "extern __device__ const int terms = 3;")
        self.configure("kernel.cu", "eos.cu", "other.cu", flags="-dc")
        self.assertEqual(self.counted()[1], "assumed")

    def test_a_guess_there_has_its_own_line(self):
        self.write("eos.cu", eos("while (e > 1) e -= rho;\nreturn e;"))
        self.assertIn("line 3 of eos.cu", self.roofline("analyze", "-p", "build", *SIZE))

    def test_a_nearer_file_with_errors_may_have_the_right_one(self):
        self.write("other/eos.cu", eos())
        self.configure("other/eos.cu", "kernel.cu", "eos.cu", flags="-dc")
        for text in eos("return absent;"), '#include "absent.h"':
            self.write("eos.cu", text)
            self.assertEqual(self.counted(), (2, "assumed"))
            self.assertIn("'eos.cu' has errors", self.last["assumptions"][0]["message"])

    def test_what_the_baseline_could_not_count_is_not_compared(self):
        self.write("eos.cu", "")
        self.roofline("check", "--update-baseline")
        self.write("eos.cu", eos())
        said = self.roofline("check")
        self.assertIn("could not be counted when the baseline was written", said)
        self.assertNotIn("did none", said)

    def test_a_template_that_is_instantiated_elsewhere(self):
        head = "template <class T> __device__ T eos(T rho, T e)"
        self.write("kernel.cu", KERNEL.replace("__device__ double eos(double rho, double e)", head))
        made = head + " { return rho * e; }\ntemplate __device__ double eos(double, double);\n"
        self.write("eos.cu", made)
        self.write("again.cu", "\n" + made)
        self.configure("kernel.cu", "eos.cu", "again.cu", flags="-dc")
        self.assertEqual(self.counted(), (1, "exact"))

    def test_of_two_definitions_the_nearest_is_assumed(self):
        self.write("other/eos.cu", SLOW)
        self.configure("other/eos.cu", "kernel.cu", "eos.cu", flags="-dc")
        self.assertEqual(self.counted(), (2, "assumed"))
        self.assertIn("more than once", self.last["assumptions"][0]["message"])

    def test_a_function_that_cannot_be_read_stays_unknown(self):
        broken = "__device__ double inner(double e) { return e * absent; }"
        for text in eos("return absent;"), eos("return inner(e);", broken), '#include "absent.h"':
            self.write("eos.cu", text)
            self.assertEqual(self.counted(), (None, "assumed"))
            self.assertEqual(self.last["bound"], "unknown")
            self.assertRegex(self.messages, r"^[^\n]*eos.cu: this file has errors[^\n]*\n$")

    def test_an_error_beside_it_is_a_caveat(self):
        self.write("eos.cu", eos(before="int limit = absent;"))
        self.assertEqual(self.counted(), (2, "assumed"))

    def test_the_gate_follows_a_change_to_the_caller(self):
        def git(*words):
            identity = ["-c", "user.name=test", "-c", "user.email=test@invalid"]
            subprocess.run(["git", *identity, *words], cwd=self.root, check=True)

        self.roofline("check", "--update-baseline")
        self.write(".gitignore", "cache\nparses\n")
        git("init", "-q")
        git("add", ".")
        git("commit", "-qm", "First")
        self.assertEqual(self.failures("--since", "HEAD", status=0), set())
        self.write("eos.cu", SLOW)
        for words in [], ["--since", "HEAD"], ["--since", "HEAD", "--shard", "2/2"], ["eos.cu"]:
            self.assertEqual(self.failures("-p", "build", *words), {"roofline-slower"}, words)
        self.write("eos.cu", "")
        self.assertEqual(self.failures("--since", "HEAD"), {"roofline-now-unknown"})
        (self.root / "eos.cu").unlink()
        self.configure("kernel.cu", flags="-rdc=true")
        self.assertEqual(self.failures("--since", "HEAD"), {"roofline-now-unknown"})
