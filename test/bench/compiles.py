"""Times -O2 -c with and without the plugin, and the counts and expected time of each launch.

The files are those of a compile_commands.json with clang's flags, or else the examples.
"""

import os
import statistics
import subprocess
import tempfile

from timing import paired_costs, percentile, sources, write_model


def counting_times(folder, words, scratch):
    model = f"{scratch}/model"
    write_model(words, model, folder)
    said = subprocess.check_output(["roofline-time-counting", model], text=True)
    return [float(line.split()[2]) for line in said.splitlines()]


def main():
    ratios = {"seconds": [], "kilobytes": []}
    launches = []
    with tempfile.TemporaryDirectory() as scratch:
        for folder, words in sources():
            loaded, plain = paired_costs(["-O2", "-c", *words, "-o", os.devnull], folder)
            if not plain:
                continue
            for name, found in ratios.items():
                found.append(getattr(loaded, name) / getattr(plain, name))
            launches += counting_times(folder, words, scratch)
    for name, label in zip(ratios, ("time", "peak memory"), strict=True):
        found = ratios[name]
        print(
            f"{label} with the plugin, over {len(found)} files: {statistics.median(found):.3f}"
            f" times at the median, {percentile(found, 0.95):.3f} at the 95th percentile,"
            f" {max(found):.3f} at most"
        )
    print(
        f"a launch's counts and expected time, over {len(launches)} kernels:"
        f" {statistics.median(launches):.2f} ms at the median,"
        f" {percentile(launches, 0.95):.1f} ms at the 95th percentile"
    )


if __name__ == "__main__":
    main()
