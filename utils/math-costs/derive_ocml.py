#!/usr/bin/env python3
"""Derive the machine FLOPs of each HIP math function for passes/target/amdgpu/MathCosts.def.

Each function is linked with ROCm's device libraries and run on this machine, on ordinary
arguments, which shows the branches that they take and checks its result. The others are cut off,
and what is left is compiled for the GPU and counted.
"""

import argparse
import ctypes
import math
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import catalog
from catalog import Function
from derive import DeriveError, Row, run_tool, table_of

ARCHITECTURE = "gfx90a"
DEFAULT_OUTPUT = Path(__file__).resolve().parents[2] / "passes/target/amdgpu/MathCosts.def"
TOLERANCES = {"float": 1e-4, "double": 1e-9}
# HIP has no tanh intrinsic, and by default only rounds to nearest.
LACKED = re.compile(r"fast_tanhf|.*_r[duz]")
BRANCH = re.compile(r"^  br i1 (%[\w.]+),", re.MULTILINE)

PRELUDE = """
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#include <limits.h>
#include <stdint.h>
#include <__clang_hip_libdevice_declares.h>
#include <__clang_hip_math.h>
"""

# What the GPU's own instructions do.
HOST_SUPPORT = """
#include <math.h>
char taken[1 << 16][2];
void note(int branch, _Bool way) { taken[branch][way] = 1; }
float host_exp2_f32(float x) { return exp2f(x); }
float host_log_f32(float x) { return log2f(x); }
float host_sqrt_f32(float x) { return sqrtf(x); }
float host_rcp_f32(float x) { return 1 / x; }
double host_rcp_f64(double x) { return 1 / x; }
float host_rsq_f32(float x) { return 1 / sqrtf(x); }
double host_rsq_f64(double x) { return 1 / sqrt(x); }
float host_fmed3_f32(float x, float y, float z) {
  return fmaxf(fminf(x, y), fminf(fmaxf(x, y), z));
}
double host_trig_preop_f64(double x, int part) { return NAN; }
"""


def linked_ir(functions: list[Function], libraries: Path, work: Path, flags: list[str]) -> str:
    """Vectorising is left to the kernel's own compile."""
    source = work / "probes.hip"
    source.write_text(
        PRELUDE
        + "".join(
            f'extern "C" __attribute__((used, flatten)) __device__ void probe_{each.name}('
            f"const {each.c_type} *x, {each.c_type} *y, int *quotient, int n) "
            f"{{ {each.statement}; }}\n"
            for each in functions
        )
    )
    return run_tool(
        *(
            "clang++-22",
            str(source),
            "--cuda-device-only",
            f"--offload-arch={ARCHITECTURE}",
            *flags,
        ),
        *("-nogpuinc", f"--rocm-device-lib-path={libraries}", "-O2", "-fno-slp-vectorize"),
        *("-mllvm", "-inline-threshold=100000", "-S", "-emit-llvm", "-o", "-"),
    )


def host_library(ir: str, library: Path) -> ctypes.CDLL:
    """The same code for this machine. It notes which way each branch goes."""
    numbers = iter(range(len(ir)))
    ir = BRANCH.sub(
        lambda found: f"  call void @note(i32 {next(numbers)}, i1 zeroext {found[1]})\n{found[0]}",
        ir,
    )
    ir = re.sub(r"@llvm\.amdgcn\.([\w.]+)", lambda found: "@host_" + found[1].replace(".", "_"), ir)
    ir = re.sub(r"^(target|attributes|@llvm\.compiler\.used) .*$", "", ir, flags=re.MULTILINE)
    ir = re.sub(r" #\d+| (hidden|protected|internal)(?= .*@probe_)| addrspace\(\d\)", "", ir)
    library.with_suffix(".ll").write_text(ir + "declare void @note(i32, i1 zeroext)\n")
    library.with_suffix(".c").write_text(HOST_SUPPORT)
    sources = (library.with_suffix(suffix) for suffix in (".ll", ".c"))
    run_tool("clang-22", "-w", "-shared", "-fPIC", *sources, "-lm", "-o", library)
    return ctypes.CDLL(str(library))


def run_probe(library: ctypes.CDLL, function: Function) -> None:
    real = ctypes.c_float if function.c_type == "float" else ctypes.c_double
    tolerance = TOLERANCES[function.c_type]
    for sample in function.samples():
        x, y, quotient = (real * 4)(*sample), (real * 2)(), ctypes.c_int()
        library[f"probe_{function.name}"](x, y, ctypes.byref(quotient), catalog.INTEGER_ARGUMENT)
        found, expected = real.from_buffer(y).value, function.reference(*x[: function.arity])
        if not math.isclose(found, expected, rel_tol=tolerance, abs_tol=tolerance):
            raise DeriveError(f"{function.name} gives {found} instead of {expected} at {sample}")


def without_rare_paths(ir: str, library: ctypes.CDLL) -> str:
    count = len(BRANCH.findall(ir))
    ways = iter((ctypes.c_bool * 2 * count).in_dll(library, "taken"))

    def settled(found: re.Match[str]) -> str:
        fell, jumped = next(ways)
        return found[0] if fell == jumped else f"  br i1 {'true' if jumped else 'false'},"

    return BRANCH.sub(settled, ir)


def cost_of(assembly: str) -> Row:
    """Of the vector instructions. Constants are made once, and the probe's accesses are not its."""
    flops: Counter[str] = Counter()
    arithmetic = others = special = 0
    for opcode in re.findall(r"^\tv_(?!mov_)(\w+)", assembly, re.MULTILINE):
        if found := re.match(r"(fma\w*?|div_fmas|add|sub|subrev|mul)_(f32|f64)", opcode):
            flops[found[2]] += 2 if "fma" in found[1] else 1
            arithmetic += 1
        else:
            others += 1
            special += bool(re.match(r"(rcp|rsq|sqrt|exp|log|sin|cos)_f", opcode))
    return flops["f32"], flops["f64"], arithmetic, others, special


def derive_rows(functions: list[Function], libraries: Path, work: Path) -> dict[str, Row]:
    rows: dict[str, Row] = {function.name: () for function in functions}
    for build, flags in (("precise", list[str]()), ("fast", ["-ffast-math"])):
        ir = linked_ir(functions, libraries, work, flags)
        library = host_library(ir, work / f"{build}.so")
        for function in functions:
            run_probe(library, function)
        usual = work / "usual.ll"
        usual.write_text(without_rare_paths(ir, library))
        run_tool("opt-22", "-passes=simplifycfg,instsimplify,adce", "-S", usual, "-o", usual)
        assembly = run_tool("llc-22", f"-mcpu={ARCHITECTURE}", usual, "-o", "-")
        for name, body in re.findall(r"(?ms)^probe_(\w+):(.*?)^\.Lfunc_end", assembly):
            rows[name] += cost_of(body)
    return rows


def render(rows: dict[str, Row], version: str) -> str:
    low, high = catalog.ORDINARY
    return table_of(
        rows,
        f"Generated by utils/math-costs/derive_ocml.py from ROCm {version} for {ARCHITECTURE}.",
        "The names and figures mean what those of ../nvptx/MathCosts.def do, with -ffast-math for "
        "the second five. They are what a wave issues if its lanes have arguments from "
        f"{low:g} to {high:g}: each path that one of them takes, and a loop once.",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", type=Path, help="the folder with ocml.bc")
    parser.add_argument("version", help="that of ROCm")
    parser.add_argument("--output", type=Path, default=DEFAULT_OUTPUT, help="the file to write")
    options = parser.parse_args()
    functions = [each for each in catalog.all_functions() if not LACKED.fullmatch(each.name)]
    try:
        with tempfile.TemporaryDirectory() as work:
            rows = derive_rows(functions, options.libraries, Path(work))
        options.output.write_text(render(rows, options.version))
    except (DeriveError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
