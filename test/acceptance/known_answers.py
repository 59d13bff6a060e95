"""Puts the cases of a folder's cases.json to `roofline analyze`. They are model-labelled.

    known_answers.py kernels|awkward FOLDER

A case of `kernels` has a launch and its counts, with the formulas in `why`. A count that it leaves
out depends on data. A case of `awkward` names the kernels of a legal but difficult file.
"""

import json
import resource
import subprocess
import sys
from pathlib import Path

METRICS = ("flops", "requested_bytes", "unique_bytes")


def kernels_of(path, *flags):
    command = ["roofline", "analyze", path, "--format", "json", *flags]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["kernels"]


def kernel_faults(path, case):
    flags = [f"--arg={name}={value}" for name, value in case["args"].items()]
    flags += [f"--{size}={','.join(map(str, case[size]))}" for size in ("grid", "block")]
    [launch] = kernels_of(path, "--gpu", case["gpu"], "--kernel", case["kernel"], *flags)[0][
        "launches"
    ]
    for metric in METRICS:
        known, counted = case.get(metric), launch[metric] or {}
        is_whole = known is not None and (metric == "flops" or len(known) == 2)
        for part in set(known or {}) | set(counted if is_whole else {}):
            if counted.get(part, 0) != known.get(part, 0):
                yield f"{metric} is {counted}, not {known}"
        if (launch["accuracy"][metric] == "exact") != is_whole:
            yield f"{metric} is labelled {launch['accuracy'][metric]}"
    # A kernel that waits for a cache may fairly be put on either side of the ridge.
    if launch["bound"] != case["bound"] and not (case["exact"] and case["bound"] == "depends"):
        yield f"it is {launch['bound']}, not {case['bound']}"


def awkward_faults(path, case):
    kernels = kernels_of(path, "--gpu", "H100", "--", "-std=c++17")
    for name in set(case["kernels"]) - {kernel["name"] for kernel in kernels}:
        yield f"{name} is missing"
    for name, launch in [(k["name"], launch) for k in kernels for launch in k["launches"]]:
        if name in case["never_exact"] and {launch["accuracy"][m] for m in METRICS} == {"exact"}:
            yield f"{name} cannot be exact"
        if any((n or 0) < 0 for metric in METRICS for n in (launch[metric] or {}).values()):
            yield f"{name} has a negative count"


def main():
    faults_of = {"kernels": kernel_faults, "awkward": awkward_faults}[sys.argv[1]]
    folder = Path(sys.argv[2])
    # Some of the files are built to exhaust memory.
    resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
    cases = json.loads((folder / "cases.json").read_text())
    faults = [f"{c['file']}: {fault}" for c in cases for fault in faults_of(folder / c["file"], c)]
    print(*faults, f"{len(cases)} cases, {len(faults)} faults", sep="\n")
    return 1 if faults or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
