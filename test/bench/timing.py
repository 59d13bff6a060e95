"""Runs clang with and without the plugin, and says what each cost."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Cost:
    # Processor time, with that of its children. No two of them work at once.
    seconds: float
    # Of the largest process.
    kilobytes: int


@cache
def compiler():
    """The command with and without the plugin."""
    plugin, *flags = subprocess.check_output(["roofline", "flags"], text=True).split()
    plain = [os.environ.get("ROOFLINE_CLANG", "clang++-22"), *flags, "--cuda-gpu-arch=sm_90"]
    return [*plain, plugin], plain


def write_model(words, model, folder=None):
    """For roofline-time-counting."""
    action = [
        "--cuda-device-only",
        "-fsyntax-only",
        "-Xclang",
        "-plugin",
        "-Xclang",
        "roofline_model",
    ]
    with open(model, "wb") as out:
        subprocess.run([*compiler()[0], *action, "-w", *words], cwd=folder, stdout=out, check=True)


def cost_of(child):
    """None if it fails."""
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return None if child.returncode else Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def paired_costs(words, folder=None):
    """The two share one core, so a machine whose speed drifts slows both alike."""
    on_one_core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    children = [
        subprocess.Popen([*on_one_core, *command, *words], cwd=folder, stderr=subprocess.DEVNULL)
        for command in compiler()
    ]
    return [cost_of(child) for child in children]


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def sources():
    """The folder and the words of each file in the compile_commands.json that is named."""
    if len(sys.argv) == 1:
        return [(EXAMPLES, [str(path)]) for path in sorted(EXAMPLES.glob("*.cu"))]
    return [
        (
            entry["directory"],
            [
                word
                for word in entry.get("arguments") or shlex.split(entry["command"])
                if word.startswith(("-I", "-D", "-std="))
            ]
            + [entry["file"]],
        )
        for entry in json.loads(Path(sys.argv[1]).read_text())
        if entry["file"].endswith(".cu")
    ]
