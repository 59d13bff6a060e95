"""How the cost grows with the size of a launch, the number of kernels, and their length."""

import statistics
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import paired_costs, write_model

HEADERS = Path(__file__).parents[2] / "share/roofline/include"
# The toolkit's headers would take so long that they hid the growth.
LIGHT = ["--cuda-device-only", "-w", "-nocudainc", "-nocudalib", f"-isystem{HEADERS}"]
LIGHT += ["-include", "cuda_runtime.h"]
PAIRS = 51
SMALL = ["n=200000", "side=700", "edge=200"]
LARGE = ["n=200000000000", "side=700000", "edge=20000"]
STATEMENTS = {
    "arithmetic": "v = v * {k}.5f + 1;",
    "loads": "v += x[i + {k} * n];",
    "stores": "y[i + {k} * n] = v * x[i + {k}];",
    "branches": "if (i % 1024 > {k}) v += x[i + {k}];",
    "loops": "for (int j = 0; j < {k} + 2; ++j) v += x[i + j * n];",
}


def launches(scratch):
    model = f"{scratch}/sizes.model"
    write_model([*LIGHT, Path(__file__).parent / "Inputs/sizes.cu"], model)
    ratios = defaultdict(list)
    for _ in range(PAIRS):
        small, large = (
            subprocess.check_output(
                ["roofline-time-counting", model, *sizes], text=True
            ).splitlines()
            for sizes in (SMALL, LARGE)
        )
        for before, after in zip(map(str.split, small), map(str.split, large), strict=True):
            ratios[before[0]].append([float(after[at]) / float(before[at]) for at in (1, 2)])
    for kernel, pairs in ratios.items():
        work, time = map(statistics.median, zip(*pairs, strict=True))
        print(f"{kernel}: {work:.1e} times the bytes are counted in {time:.2f} times the time")


def file_with(kernels, statement, statements):
    body = "\n".join(statement.format(k=k) for k in range(statements))
    return "".join(
        f"__global__ void k{index}(float *y, const float *x, int n) {{\n"
        f"int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i >= n) return;\n"
        f"float v = {index};\n{body}\ny[i] = v;\n}}\n"
        f"void run{index}(float *y) {{ k{index}<<<1024, 256>>>(y, y, 1 << 18); }}\n"
        for index in range(kernels)
    )


def costs(text, source, runs):
    source.write_text(text)
    words = [*(flag for flag in LIGHT if flag != "-w"), "-fsyntax-only", source]
    pairs = [paired_costs(words) for _ in range(runs)]
    added = statistics.mean(loaded.seconds - plain.seconds for loaded, plain in pairs)
    return added, statistics.mean(loaded.seconds for loaded, _ in pairs), pairs[0][0].kilobytes


def compare(label, small, large, scratch):
    """Ten small runs share their core with the large one, so that drift cancels here too."""
    sources = Path(scratch, "small.cu"), Path(scratch, "large.cu")
    with ThreadPoolExecutor() as pool:
        before, after = pool.map(costs, (small, large), sources, (10, 1))
    added, whole, memory = (more / less for less, more in zip(before, after, strict=True))
    print(
        f"ten times the {label}: {whole:.1f} times the time, {added:.1f} times the time that the"
        f" plugin adds, {memory:.2f} times the peak memory",
        flush=True,
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        launches(scratch)
        compare("kernels", *(file_with(n, STATEMENTS["loads"], 5) for n in (100, 1000)), scratch)
        for name, statement in STATEMENTS.items():
            compare(name, *(file_with(40, statement, n) for n in (50, 500)), scratch)


if __name__ == "__main__":
    main()
