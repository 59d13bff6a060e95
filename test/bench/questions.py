"""Times `roofline analyze` on a file that it has not seen, and then for another launch of it.

The files are those that are named, or else the examples.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def seconds(path, cache, *words):
    command = ["roofline", "analyze", path, "--cache-dir", cache, *words]
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main():
    ratios = []
    for path in sys.argv[1:] or sorted(EXAMPLES.glob("*.cu")):
        with tempfile.TemporaryDirectory() as cache:
            first = seconds(path, cache, "--grid", "4096")
            second = seconds(path, cache, "--grid", "8192")
        ratios.append(second / first)
        print(f"{Path(path).name}: {first:.3f} s, then {second:.3f} s")
    print(
        f"another launch, over {len(ratios)} files: {statistics.median(ratios):.3f} of the first"
        f" at the median, {max(ratios):.3f} at most"
    )


if __name__ == "__main__":
    main()
