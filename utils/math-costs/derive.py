#!/usr/bin/env python3
"""Derive the machine FLOPs of each CUDA math function for passes/target/nvptx/MathCosts.def.

Each function is compiled into a one-call kernel, with and without -use_fast_math. The kernel's
SASS is interpreted on ordinary arguments, so only the instructions on their path are counted.
Every result is compared with an independent one, which exposes a misread instruction.
"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

import catalog
import interpreter
import sass
from catalog import Function
from ieee import FP32, FP64
from machine import Thread
from sass import SassError, Section

ARCHITECTURE = "sm_86"
DEFAULT_OUTPUT = Path(__file__).resolve().parents[2] / "passes/target/nvptx/MathCosts.def"
# Where the architecture puts kernel parameters in constant bank 0.
PARAMETER_OFFSET = 0x160
INPUT_ADDRESS, OUTPUT_ADDRESS, QUOTIENT_ADDRESS = 0x1000, 0x2000, 0x3000
FORMATS = {"float": FP32, "double": FP64}
# Loose enough for the fast intrinsics, and for the reference series in double.
TOLERANCES = {"float": 2e-5, "double": 1e-12}

Row = tuple[int, ...]


class DeriveError(Exception):
    """A failure to report without a traceback."""


def probe_source(functions: list[Function]) -> str:
    """Arguments come from memory, so that the compiler can fold nothing."""
    lines = [
        'extern "C" __device__ float powif(float, int);',
        'extern "C" __device__ double powi(double, int);',
    ]
    lines += [
        f'extern "C" __global__ void probe_{function.name}(const {function.c_type} *x, '
        f"{function.c_type} *y, int *quotient, int n) {{ {function.statement}; }}"
        for function in functions
    ]
    return "\n".join(lines) + "\n"


def run_tool(*command: str | Path) -> str:
    try:
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout
    except OSError as error:
        raise DeriveError(f"cannot run {command[0]}: {error.strerror}") from error
    except subprocess.CalledProcessError as error:
        raise DeriveError(f"{command[0]} failed:\n{error.stderr}") from error


def compile_to_sass(source: str, nvcc: str, nvdisasm: str, *flags: str) -> dict[str, Section]:
    with tempfile.TemporaryDirectory() as directory:
        probes, cubin = Path(directory, "probes.cu"), Path(directory, "probes.cubin")
        probes.write_text(source)
        run_tool(nvcc, f"-arch={ARCHITECTURE}", "-cubin", *flags, probes, "-o", cubin)
        return sass.parse(run_tool(nvdisasm, cubin))


def toolkit_version(nvcc: str) -> str:
    match = re.search(r"release \S+ V(\S+)", run_tool(nvcc, "--version"))
    if not match:
        raise DeriveError(f"{nvcc} --version names no CUDA release")
    return match[1]


def run_probe(sections: dict[str, Section], function: Function, x: list[float]) -> Counter[str]:
    format_ = FORMATS[function.c_type]
    inputs = [format_.nearest(value) for value in x]
    thread = Thread(sections, f"probe_{function.name}")
    parameters = (INPUT_ADDRESS, OUTPUT_ADDRESS, QUOTIENT_ADDRESS, catalog.INTEGER_ARGUMENT)
    for index, parameter in enumerate(parameters):
        thread.banks[0].store(PARAMETER_OFFSET + 8 * index, 8, parameter)
    for index, value in enumerate(inputs):
        address = INPUT_ADDRESS + format_.size * index
        thread.memory.store(address, format_.size, format_.to_bits(value))

    executed = interpreter.run(thread)

    result = format_.from_bits(thread.memory.load(OUTPUT_ADDRESS, format_.size))
    expected = function.reference(*inputs)
    tolerance = TOLERANCES[function.c_type]
    if not math.isclose(result, expected, rel_tol=tolerance, abs_tol=tolerance):
        raise SassError(f"evaluates to {result} instead of {expected} at {inputs}")
    return executed


def mean_cost(sections: dict[str, Section], function: Function) -> Row:
    """A profiler sums over threads, so the mean is the cost when arguments take several paths."""
    executed: Counter[str] = Counter()
    for x in function.samples():
        executed += run_probe(sections, function, x)
    totals = interpreter.flops(executed) + interpreter.instructions(executed)
    return tuple(round(total / catalog.SAMPLE_COUNT) for total in totals)


def derive_rows(functions: list[Function], builds: list[dict[str, Section]]) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    failures = []
    for function in functions:
        try:
            rows[function.name] = sum((mean_cost(build, function) for build in builds), ())
        except SassError as error:
            failures.append(f"{function.name}: {error}")
    if failures:
        raise DeriveError("\n".join(failures))
    return rows


def table_of(rows: dict[str, Row], *paragraphs: str) -> str:
    comments = (
        textwrap.fill(text, 80, initial_indent="// ", subsequent_indent="// ")
        for text in paragraphs
    )
    table = (
        f'MATH_COST("{name}", {", ".join(map(str, row))})\n' for name, row in sorted(rows.items())
    )
    return "\n//\n".join(comments) + "\n\n" + "".join(table)


def render(rows: dict[str, Row], version: str) -> str:
    low, high = catalog.ORDINARY
    free = [name for name, row in sorted(rows.items()) if not any(row[:2]) or not any(row[5:7])]
    origin = f"Generated by utils/math-costs/derive.py from CUDA {version} for {ARCHITECTURE}."
    legend = (
        "MATH_COST(Name, ...): five figures for one call, then the same five under nvcc "
        "-use_fast_math. They are the ADD + MUL + 2 * FMA in fp32 and in fp64, the instructions "
        "that do those, the other instructions, and the special functions among the others. Each "
        f"is a rounded mean over arguments from {low:g} to {high:g} (or within the domain), with "
        f"integer arguments of {catalog.INTEGER_ARGUMENT}. Names are libdevice's without __nv_; "
        "div and rcp are x / y and 1 / x."
    )
    omissions = (
        "No rows: add, sub, mul and fma forms, min, max, abs, copysign, saturatef, rounding, "
        "conversions, classification, frexp, ilogb, logb, modf, nan, nextafter and rcp64h."
    )
    paragraphs = [origin, legend, omissions]
    if free:
        paragraphs.append(f"No FLOPs is a result, not a gap: {', '.join(free)}.")
    return table_of(rows, *paragraphs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nvcc", default="nvcc", help="default: from PATH")
    parser.add_argument("--nvdisasm", default="nvdisasm", help="default: from PATH")
    parser.add_argument("--output", type=Path, default=DEFAULT_OUTPUT, help="the file to write")
    options = parser.parse_args()

    functions = catalog.all_functions()
    source = probe_source(functions)
    try:
        version = toolkit_version(options.nvcc)
        builds = [
            compile_to_sass(source, options.nvcc, options.nvdisasm, *flags)
            for flags in (list[str](), ["-use_fast_math"])
        ]
        options.output.write_text(render(derive_rows(functions, builds), version))
    except (DeriveError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
