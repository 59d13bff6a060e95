#!/usr/bin/env python3
"""Writes made-up results, to test score.py. No figure in them was measured."""

import argparse
import csv
import io
import json
import shutil
import struct
import tarfile
import tempfile
from pathlib import Path

from check_launches import BUILDS, EXIT_STATUSES, SCENARIOS
from check_overhead import ROUNDS, SHAPES
from product import PROJECT, Json, Roofline, add_roofline_option

GPU = "NVIDIA H100 80GB HBM3"
SMS, GHZ = 132, 1.98
NS_PER_STEP = 2


def write_step(path: Path, output: str = "", status: int = 0) -> None:
    Path(f"{path}.out").write_text(output)
    Path(f"{path}.status").write_text(f"{status}\n")


def as_lines(records: list[Json]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def write_trace(
    folder: Path, blocks: int, steps: int, launches: list[tuple[int, int, int]]
) -> None:
    """Each launch is a stream, a start and a duration."""
    (half,) = struct.unpack("I", struct.pack("f", 0.5))
    lines = [
        "roofline-trace 1",
        "process 1 synthetic",
        f"device 0 {SMS} 9 0 {GPU}",
        "kernel 0 p8=out,i4=steps,f4~scale spin(float*, int, float)",
        f"shape 0 0 0 {blocks} 1 1 128 1 1 l 1 {steps} {half}",
        *(f"launch 0 {stream} {start} {start + ns}" for stream, start, ns in launches),
        "end",
    ]
    folder.mkdir()
    (folder / "synthetic-1.trace").write_text("\n".join(lines) + "\n")


def write_scenario(path: Path, scenario: str, fault: str) -> None:
    blocks = 1 + SCENARIOS.index(scenario)
    steps = 100_000 * blocks
    ns = NS_PER_STEP * steps
    launch = {"kernel": "spin", "grid": [blocks, 1, 1], "block": [128, 1, 1]}
    records: list[Json] = 2 * [
        launch | {"args": {"out": 1, "steps": steps, "scale": 0.5}, "event_ns": ns + 3000}
    ]
    if scenario == "graph":
        records += [{"nodes_put": 1, "nodes_found": 1 + (fault == "node")}, {"replay_ns": ns}]
    write_step(path, as_lines(records), EXIT_STATUSES.get(scenario, 0))

    apart = 2 * ns if fault == "serial" else 1000
    traced_ns = ns + ns // 10 if fault == "time" else ns
    calls = {"missing": 1, "doubled": 4}.get(fault, 2)
    launches = [(call, 1 + call * apart, traced_ns) for call in range(calls)]
    write_trace(path, blocks, steps + (fault == "argument"), launches)


def write_overhead(folder: Path, overhead: float) -> None:
    for shape in SHAPES:
        for number in range(1, ROUNDS + 1):
            name = f"overhead-{shape}-{number}"
            for way, ns in (("bare", 1e5), ("traced", 1e5 * (1 + overhead))):
                write_step(
                    folder / f"{name}-{way}", as_lines([{"launches": 1, "ns_per_launch": ns}])
                )
            write_trace(folder / f"{name}-traced", SMS, 1, [(0, 1, 100_000)])


def ceilings(dram_share: float) -> str:
    rate = 0.9 * SMS * GHZ
    return (
        f'name: "{GPU}"\ndram-gb-per-s: {3350 * dram_share}\nl2-gb-per-s: {32 * rate}\n'
        f"l1-gb-per-s: {128 * rate}\nshared-gb-per-s: {128 * rate}\nwarp-gips: {4 * rate}\n"
        f"peak-tflops:\n  fp64: {0.128 * rate}\n  fp32: {0.256 * rate}\n"
    )


def counters(roofline: Roofline, source: Path, flop_factor: int) -> str:
    """The static counts themselves, under ncu's names."""
    rows = []
    for kernel in roofline.json("analyze", source, "--gpu", GPU)["kernels"]:
        launch = kernel["launches"][0]
        flops = flop_factor * sum(launch["machine_flops"].values())
        row = {
            "Kernel Name": kernel["name"] + "(float *, int)",
            "dram__bytes.sum": f"{launch['dram_bytes']:,}",
            "lts__t_bytes.sum": launch["l2_bytes"],
            "smsp__inst_executed.sum": launch["warp_instructions"],
        }
        for op in ("fadd", "fmul", "ffma"):
            row[f"smsp__sass_thread_inst_executed_op_{op}_pred_on.sum"] = flops // 4
        for op, way in (("ld", "read"), ("st", "write")):
            for counter, field in (
                ("t_requests_pipe_lsu_mem_global", "global_requests"),
                ("t_sectors_pipe_lsu_mem_global", "global_sectors"),
                ("data_pipe_lsu_wavefronts_mem_shared", "shared_wavefronts"),
            ):
                row[f"l1tex__{counter}_op_{op}.sum"] = launch[field][way]
        rows.append(row)
    text = io.StringIO()
    table = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_ALL)
    table.writeheader()
    units: Json = {"dram__bytes.sum": "byte"}
    table.writerows([units, *rows])
    return "==PROF== Connected\n" + text.getvalue()


def write_results(folder: Path, roofline: Roofline, faults: dict[str, str]) -> None:
    shutil.copytree(Path(__file__).parent / "samples", folder / "samples")
    shutil.copytree(PROJECT / "examples", folder / "examples", ignore=shutil.ignore_patterns(".*"))
    for part in ("shim", *BUILDS, "counters", "measure"):
        write_step(folder / f"build-{part}")
    for build in BUILDS:
        for scenario in SCENARIOS:
            name = f"{build}-{scenario}"
            write_scenario(folder / name, scenario, faults.get(name, ""))
    write_overhead(folder, 0.03 if "overhead" in faults else 0.01)
    write_step(folder / "ceilings", ceilings(0.5 if "ceilings" in faults else 0.9))
    source = folder / "samples/counters.cu"
    write_step(folder / "counters", counters(roofline, source, 2 if "counters" in faults else 1))


# By the step that has each.
PLANTED_FAULTS = {
    "nvcc-plain": "missing",
    "nvcc-names": "doubled",
    "per-thread-plain": "argument",
    "rdc-plain": "time",
    "clang-graph": "node",
    "clang-streams": "serial",
    "overhead": "high",
    "ceilings": "low",
    "counters": "high",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("sound", "faulty", "refused"))
    parser.add_argument("archive", type=Path)
    add_roofline_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_step(folder / "origin", "SYNTHETIC results: no figure here was measured\n")
        device = {"name": GPU, "arch": "sm_90", "sms": SMS, "l2_bytes": 50 << 20}
        write_step(folder / "device", as_lines([device]))
        if options.kind == "refused":
            write_step(folder / "counters", "==ERROR== ERR_NVGPUCTRPERM\n", 1)
        else:
            faults = PLANTED_FAULTS if options.kind == "faulty" else {}
            write_results(folder, options.roofline, faults)
        with tarfile.open(options.archive, "w:gz") as tar:
            tar.add(folder, ".")


if __name__ == "__main__":
    main()
