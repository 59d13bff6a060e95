"""Sets the static counts of the example kernels against ncu's counters."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass

from outcome import Outcome, failed, judged, not_run
from product import Json
from results import Results


@dataclass(frozen=True)
class Figure:
    field: str
    tolerance: float
    weights: dict[str, int]
    # Only some GPUs have these counters.
    optional_weights: dict[str, int] | None = None


def operations(**weights: int) -> dict[str, int]:
    return {f"smsp__sass_thread_inst_executed_op_{op}_pred_on.sum": n for op, n in weights.items()}


def loads_and_stores(counter: str) -> dict[str, int]:
    return {f"l1tex__{counter}_op_{way}.sum": 1 for way in ("ld", "st")}


FIGURES = (
    Figure(
        "machine_flops",
        0.1,
        operations(fadd=1, fmul=1, ffma=2),
        operations(fadd2=2, fmul2=2, ffma2=4),
    ),
    Figure("global_requests", 0.05, loads_and_stores("t_requests_pipe_lsu_mem_global")),
    Figure("global_sectors", 0.05, loads_and_stores("t_sectors_pipe_lsu_mem_global")),
    Figure("shared_wavefronts", 0.25, loads_and_stores("data_pipe_lsu_wavefronts_mem_shared")),
    Figure("dram_bytes", 0.25, {"dram__bytes.sum": 1}),
    Figure("l2_bytes", 0.5, {"lts__t_bytes.sum": 1}),
    Figure("warp_instructions", 0.5, {"smsp__inst_executed.sum": 1}),
)


def read_counters(text: str) -> dict[str, dict[str, str]]:
    """The rows of ncu's raw page by kernel. Its messages share the stream."""
    rows = csv.DictReader(line for line in text.splitlines() if line.startswith('"'))
    return {row["Kernel Name"].partition("(")[0]: row for row in rows if row.get("Kernel Name")}


def counted(figure: Figure, row: dict[str, str]) -> float | None:
    present = {name: n for name, n in (figure.optional_weights or {}).items() if name in row}
    weights = figure.weights | present
    try:
        total = sum(n * float(row[name].replace(",", "")) for name, n in weights.items())
    except (KeyError, ValueError):
        return None
    return total if math.isfinite(total) else None


def predicted(figure: Figure, launch: Json) -> float:
    value = launch[figure.field]
    return float(sum(value.values()) if isinstance(value, dict) else value)


def check_kernel(name: str, launch: Json, row: dict[str, str], l2_bytes: int) -> Iterator[Outcome]:
    for figure in FIGURES:
        check = f"{name}: {figure.field}"
        ours, theirs = predicted(figure, launch), counted(figure, row)
        if theirs is None:
            yield not_run(check, "ncu gave no value")
        # Writes that stay in L2 never show at DRAM, so little traffic says nothing.
        elif figure.field != "dram_bytes" or max(ours, theirs) >= 2 * l2_bytes:
            detail = f"{ours:.4g} static, {theirs:.4g} by ncu; {figure.tolerance:.0%} allowed"
            yield judged(check, abs(ours - theirs) <= figure.tolerance * theirs, detail)


def check_counters(results: Results) -> Iterator[Outcome]:
    step = results.step("counters")
    rows = read_counters(step.text("out"))
    if step.ran() and not rows:
        yield not_run("counters", f"ncu gave none: {step.complaint()}")
        return
    if obstacle := step.obstacle("counters"):
        yield obstacle
        return
    source = results.folder / "samples/counters.cu"
    report = results.roofline.json("analyze", source, *results.gpu, *results.gpu_files)
    for kernel in report["kernels"]:
        name, launches = kernel["name"], kernel["launches"]
        if name not in rows:
            yield not_run(f"{name}: counters", "ncu did not profile it")
        elif len(launches) != 1 or launches[0]["assumed"]:
            yield failed(f"{name}: counters", "the analysis did not find its one launch")
        else:
            yield from check_kernel(name, launches[0], rows[name], results.device["l2_bytes"])
