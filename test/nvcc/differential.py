"""Compares `roofline analyze` with nvcc on seeded kernels, flags and architectures.

    differential.py FOLDER [CASES [FIRST SEED]]

The kernels' symbols must be those of nvcc's PTX. Each predefined macro is an argument of a
kernel template, so it is compared with them. `machine_flops` must be what the PTX's
floating-point instructions add up to.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

THREADS, TRIPS = 256, 7

# The flags, the GPU, and the architecture of the PTX that this GPU's code is made from.
ARCHITECTURES = [
    ("-arch=sm_75", "T4", "compute_75"),
    ("-arch=sm_90a", "H100", "compute_90a"),
    ("-arch=sm_90a", "B200", "compute_90"),
    ("-arch=sm_100f", "B200", "compute_100f"),
    ("-arch=compute_80 -code=sm_86,sm_89", "RTX4090", "compute_80"),
    ("-gencode arch=compute_75,code=sm_90", "H100", "compute_75"),
    (
        "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90",
        "A10",
        "compute_80",
    ),
    ("-gencode arch=compute_120a,code=sm_120a", "RTX5090", "compute_120a"),
    (
        "--generate-code=arch=compute_86,code=[sm_86,compute_86] "
        "-gencode arch=compute_90a,code=sm_90a",
        "B200",
        "compute_86",
    ),
]
CHOICES = [
    ["-std=c++14", "-std=c++17", "--std c++20", ""],
    ["--use_fast_math", "", ""],
    ["--prec-div=false", "-prec-div true", "", ""],
    ["--prec-sqrt=false", "--prec-sqrt=true", "", ""],
    ["--fmad=false", "", ""],
    ["-rdc=true", "", ""],
    ["--expt-relaxed-constexpr", ""],
    ["--default-stream per-thread", ""],
    ["-Xcompiler -fopenmp", "-Xcompiler=-ffast-math", "", ""],
]
MACROS = """__NVCC__ __CUDACC__ __CUDA__ __clang__ __llvm__ __NVPTX__ __GNUC__ __cplusplus _OPENMP
__CUDA_ARCH__ __CUDA_ARCH_LIST__ __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH_FAMILY_SPECIFIC__
__CUDA_ARCH_FEAT_SM90_ALL __CUDA_ARCH_FEAT_SM100_ALL __CUDA_ARCH_FEAT_SM120_ALL __CUDACC_RDC__
__CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_VER_BUILD__ __CUDA_API_VER_MAJOR__
__CUDA_API_VER_MINOR__ __CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__ __CUDACC_DEBUG__
__CUDACC_DEVICE_ATOMIC_BUILTINS__ __NVCC_DIAG_PRAGMA_SUPPORT__ CUDA_DOUBLE_MATH_FUNCTIONS
CUDA_API_PER_THREAD_DEFAULT_STREAM CUDART_VERSION __STRICT_ANSI__ __x86_64__""".split()

SIGNATURES = """
template <class T, std::enable_if_t<std::is_floating_point<T>::value, int> = 0>
__global__ void guarded(T *x) { *x = 1; }
template <class T, typename std::enable_if<sizeof(T) == 4>::type * = nullptr>
__global__ void sized(T *x) { *x = 1; }
template <class T, T K> __global__ void dependent(T *x) { *x = K; }
template <template <class> class W, class... T> __global__ void packed(W<int>, T...) {}
namespace outer { inline namespace v1 { __global__ void in(float2, const int *__restrict__) {} } }
template <class F> __global__ void each(F f) { f(threadIdx.x); }
#if __cplusplus >= 202002L
template <auto K> __global__ void deduced(int *x) { *x = K; }
template <class T> concept Small = sizeof(T) <= 4;
template <Small T> __global__ void constrained(T *x) { *x = 1; }
template <class T> requires Small<T> __global__ void required(T *x) { *x = 1; }
void newer(int *n) { deduced<3u><<<1, 1>>>(n); constrained<<<1, 1>>>(n); required<<<1, 1>>>(n); }
#endif
void launch(float *x, int *n) {
  guarded<<<1, 1>>>(x);
  sized<<<1, 1>>>(n);
  dependent<int, -3><<<1, 1>>>(n);
  packed<<<1, 1>>>(std::add_const<int>(), 1, 2.0);
  auto on_host = [&](int i) { return i + 1; };
  each<<<on_host(0), 1>>>([=] __device__(int i) { x[i] = 1; });
  each<<<1, 1>>>([=] __host__ __device__(unsigned i) { x[i] = 2; });
  each<<<1, 1>>>([=] __device__(int i) { x[i] = 3; });
}
"""

# The fp32 and fp64 FLOPs of the machine code that ptxas makes of these.
EXPANDED = {
    "div.rn.f32": (10, 0),
    "div.approx.f32": (1, 0),
    "div.full.f32": (1, 0),
    "rcp.rn.f32": (5, 0),
    "rcp.approx.f32": (0, 0),
    "sqrt.rn.f32": (6, 0),
    "sqrt.approx.f32": (0, 0),
    "div.rn.f64": (2, 15),
    "rcp.rn.f64": (0, 10),
    "sqrt.rn.f64": (0, 13),
}


def macro_kernels():
    for name in MACROS:
        kernel = "macro_" + name.strip("_")
        yield f"template <long... N> __global__ void {kernel}() {{}}"
        yield f"#ifdef {name}\ntemplate __global__ void {kernel}<{name}>();\n#endif"


def arithmetic_kernel(draw, name):
    """A loop that stays, round one that is unrolled. Terms change with either, both or neither."""
    real = draw.choice(["float", "float", "double"])
    width = draw.choice([2, 3, 5, 8])

    def term(leaves, depth):
        if depth == 0:
            return draw.choice(leaves)
        left, right = term(leaves, depth - 1), term(leaves, draw.randrange(depth))
        form = draw.choice(["({} + {})", "({} * {})", "({} * {})", "({} / {})", "sqrt({} + {})"])
        return form.format(left, right)

    counter = [f"{real}(k + 3)", f"{real}(2 * k + 5)", f"{real}(1.5)"]
    fixed = ["w[k]", f"w[(k + 1) % {width}]", "a", *counter]
    terms = [term(counter, 2), term(fixed, 2), term(["v", "u", *fixed], 2), term(["a", "w[0]"], 1)]
    body = " ".join(f"v = v * u + {each};" for each in draw.sample(terms, 3))
    return f"""
// roofline: assume grid=1 block={THREADS} trips={TRIPS}
extern "C" __global__ void {name}({real} *x, int trips) {{
  x += threadIdx.x;
  {real} a = x[0], v = x[{THREADS}], w[{width}];
  for (int k = 0; k < {width}; k++) w[k] = x[(k + 2) * {THREADS}];
  int t = 0;
#pragma unroll 1
  do {{
    {real} u = x[(t + 16) * {THREADS}];
{draw.choice(["#pragma unroll", ""]) if width < 5 else "#pragma unroll"}
    for (int k = 0; k < {width}; k++) {{ {body} }}
  }} while (++t < trips);
  x[0] = v;
}}"""


def flops_in(ptx):
    """ptxas folds what has only constant operands, and fuses a product into all of its sums."""
    total, constants = Counter(), set()
    loop = re.search(r"^(\$L\w+):.*bra\s+\1;", ptx, re.S | re.M)
    pattern = r"\b(mov|add|sub|mul|fma|div|rcp|r?sqrt)[.\w]*\.[fb](32|64)\s+(%f\w+), (.*);"
    for found in re.finditer(pattern, ptx):
        kind, bits, result, operands = *found.groups()[:3], found[4].split(", ")
        times = THREADS * (TRIPS if loop.start() < found.start() < loop.end() else 1)
        if all(each.startswith("0") or each in constants for each in operands):
            constants.add(result)
        elif kind in ("div", "rcp", "sqrt"):
            narrow, wide = EXPANDED[found[0].split()[0].replace(".ftz", "")]
            total.update(fp32=narrow * times, fp64=wide * times)
        elif kind == "mul" and ".rn" not in found[0]:
            uses = re.findall(rf"([\w.]+)\s+[^;]*{result}\b[^;]*;", ptx[found.end() :])
            is_fused = all(re.fullmatch(r"(add|sub)(\.ftz)?\.f\d+", use) for use in uses)
            is_hoisted = found.start() < loop.start()
            total[f"fp{bits}"] += times * (len(uses) if is_fused and not is_hoisted else 1)
        elif kind != "mov":
            is_folded = kind == "fma" and all(f[0] == "0" or f in constants for f in operands[:2])
            total[f"fp{bits}"] += times * (1 + (kind == "fma" and not is_folded))
    return total


def differences(folder, seed):
    draw = random.Random(seed)
    architecture, gpu, virtual = ARCHITECTURES[seed % len(ARCHITECTURES)]
    flags = " ".join([architecture, "--extended-lambda", *map(draw.choice, CHOICES)]).split()
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / "case.cu"
    kernels = [arithmetic_kernel(draw, f"sums{index}") for index in range(12)]
    source.write_text("\n".join(["#include <type_traits>", *macro_kernels(), SIGNATURES, *kernels]))

    # nvcc writes PTX for one architecture only, so its own steps are run up to that one's.
    words = ["nvcc", "-w", "-c", source.name, "--keep", "--dryrun", *flags]
    steps = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stderr
    steps = [step.removeprefix("#$ ") for step in steps.splitlines()]
    last = next(i for i, step in enumerate(steps) if re.search(rf"cicc.* -arch {virtual} ", step))
    settings = [step for step in steps if step.startswith("CICC_PATH=")]
    script = " && ".join([*settings, "touch case.module_id", *steps[last - 1 : last + 1]])
    subprocess.run(script, shell=True, cwd=folder, check=True)
    ptx = (folder / steps[last].split()[-1].strip('"')).read_text()
    theirs = dict(re.findall(r"\.entry (\w+)\((.*?)^}", ptx, re.S | re.M))

    words = ["roofline", "analyze", source, "--gpu", gpu, "--format", "json", "--", *flags]
    report = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
    ours = {kernel["symbol"]: kernel for kernel in report["kernels"]}
    for symbol in sorted(theirs.keys() ^ ours.keys()):
        yield f"only {'nvcc' if symbol in theirs else 'roofline'} has {symbol} with {flags}"
    for symbol in theirs.keys() & ours.keys():
        if symbol.startswith("sums"):
            counted = Counter(ours[symbol]["launches"][0]["machine_flops"])
            wanted = flops_in(theirs[symbol])
            if +counted != +wanted:
                yield f"{symbol} has {dict(+counted)}, nvcc's {dict(+wanted)}, with {flags}"


def main(folder, cases=None, first=0):
    cases = cases or len(ARCHITECTURES)
    seeds = range(int(first), int(first) + int(cases))
    found = [f"seed {s}: {text}" for s in seeds for text in differences(Path(folder) / str(s), s)]
    print(*found, f"{cases} cases, {len(found)} differences", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
