#!/usr/bin/env python3
"""Scores the results of the hardware check.

The exit status is 0 if every check passed, 1 if one failed, 2 for bad input, and 3 if none failed
but some did not run.
"""

import argparse
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from check_ceilings import check_ceilings
from check_counters import check_counters
from check_launches import BUILDS, check_launches
from check_overhead import check_overhead
from outcome import Outcome, Status, failed, judged
from product import CommandError, add_roofline_option
from results import Results


def check_builds(results: Results) -> Iterator[Outcome]:
    for part in ("shim", *BUILDS, "counters", "measure"):
        check = f"build {part}"
        yield results.step(f"build-{part}").obstacle(check) or judged(check, True, "")


PARTS = {
    "builds": check_builds,
    "launches": check_launches,
    "overhead": check_overhead,
    "ceilings": check_ceilings,
    "counters": check_counters,
}


def outcomes_of(results: Results) -> Iterator[Outcome]:
    # Time on a GPU is scarce, so one damaged part must not hide the others.
    for name, check in PARTS.items():
        try:
            yield from check(results)
        except CommandError as error:
            yield failed(name, error)
        except (LookupError, TypeError, ValueError) as error:
            yield failed(name, f"its results cannot be read: {error!r}")


def print_table(results: Results) -> Counter[Status]:
    print("GPU: {name}, {arch}, {sms} SMs".format_map(results.device))
    if note := results.step("origin").text("out").strip():
        print(note)
    totals: Counter[Status] = Counter()
    for outcome in outcomes_of(results):
        print(f"{outcome.status.value:<9}{outcome.check:<38}{outcome.detail}".rstrip(), flush=True)
        totals[outcome.status] += 1
    print("{} passed, {} failed, {} not run".format(*(totals[status] for status in Status)))
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the results.tar.gz of run.sh")
    add_roofline_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        try:
            options.roofline.text("--version")
            results = Results(options.archive, Path(folder), options.roofline)
        except (CommandError, EOFError, OSError, ValueError, tarfile.TarError) as error:
            reason = str(error).partition("\n")[0].rstrip(":")
            print(f"score.py: cannot score '{options.archive}': {reason}", file=sys.stderr)
            return 2
        totals = print_table(results)
    return 1 if totals[Status.FAIL] else 3 if totals[Status.NOT_RUN] else 0


if __name__ == "__main__":
    sys.exit(main())
