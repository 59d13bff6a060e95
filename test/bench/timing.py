"""Runs clang with and without the plugin, and says what each cost."""

import os
import subprocess
from dataclasses import dataclass
from functools import cache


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
