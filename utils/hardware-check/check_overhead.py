"""Compares the time for each launch with the shim and without it."""

from collections.abc import Iterator
from statistics import median

from outcome import Outcome, failed, judged
from results import Results

SHAPES = ("few-blocks", "many-blocks")
ROUNDS = 7
MOST_OVERHEAD = 0.02


def check_shape(results: Results, shape: str) -> Outcome:
    check = f"overhead, {shape}"
    times, overheads = [], []
    for number in range(1, ROUNDS + 1):
        steps = [results.step(f"overhead-{shape}-{number}-{way}") for way in ("bare", "traced")]
        if obstacle := steps[0].obstacle(check) or steps[1].obstacle(check):
            return obstacle
        bare, traced = (step.records("ns_per_launch")[0] for step in steps)
        # A shim that did not load would cost nothing.
        if (recorded := len(steps[1].intervals())) != traced["launches"]:
            return failed(check, f"the trace has {recorded} of {traced['launches']} launches")
        times.append(bare["ns_per_launch"])
        overheads.append(traced["ns_per_launch"] / bare["ns_per_launch"] - 1)
    return judged(
        check,
        median(overheads) < MOST_OVERHEAD,
        f"{median(overheads):+.2%} on {median(times) / 1e3:.0f} us "
        f"(rounds from {min(overheads):+.2%} to {max(overheads):+.2%})",
    )


def check_overhead(results: Results) -> Iterator[Outcome]:
    for shape in SHAPES:
        yield check_shape(results, shape)
