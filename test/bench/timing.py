"""Runs clang, and says what that cost."""

import os
import subprocess
import time
from dataclasses import dataclass
from functools import cache

ROUNDS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    # Of the largest process.
    kilobytes: int


@cache
def compiler():
    """The command with and without the plugin."""
    plugin, *flags = subprocess.check_output(["roofline", "flags"], text=True).split()
    plain = [os.environ.get("ROOFLINE_CLANG", "clang++-22"), *flags, "--cuda-gpu-arch=sm_90"]
    return [*plain, plugin], plain


def cost_of(words, folder=None):
    """None if the command fails."""
    start = time.perf_counter()
    child = subprocess.Popen(words, cwd=folder, stderr=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if child.returncode != 0:
        return None
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def least_costs(commands, folder=None):
    """Each one's quickest of some alternating runs, since noise only ever adds time."""
    rounds = [[cost_of(words, folder) for words in commands]]
    if not all(rounds[0]):
        return rounds[0]
    rounds += [[cost_of(words, folder) for words in commands] for _ in range(ROUNDS - 1)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
