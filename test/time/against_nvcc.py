"""Compares each kernel's resources with those of nvcc's compile for sm_80.

against_nvcc.py FILE [NVCC FLAGS]
"""

import json
import re
import subprocess
import sys

source, flags = sys.argv[1], ["-arch=sm_80", *sys.argv[2:]]
words = ["nvcc", "-cubin", "-o", "k.cubin", "--resource-usage", source, *flags]
log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
words = ["roofline", "analyze", source, "--format", "json", "--", *flags]
report = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
ours = {kernel["symbol"]: kernel["launches"][0]["occupancy"] for kernel in report["kernels"]}
sections = log.split("Compiling entry function '")[1:]
assert len(sections) == len(ours) > 0, log


def figure(pattern, text):
    found = re.search(pattern, text)
    return int(found[1]) if found else 0


for section in sections:
    got = ours[section.partition("'")[0]]
    context = f"{got} against {section}"
    assert not got["estimated"], context
    assert got["shared_bytes"] == figure(r"(\d+) bytes smem", section), context
    # Registers are given out in eights, and the PTX is LLVM's.
    assert abs(got["registers"] - figure(r"Used (\d+) registers", section)) <= 8, context
    spills = figure(r"(\d+) bytes spill stores", section)
    assert abs(got["spill_bytes"] - spills) <= 0.3 * spills, context
