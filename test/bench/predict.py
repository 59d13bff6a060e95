"""Times `roofline predict` on a million launches, with the same arguments and with new ones."""

import subprocess
import tempfile
import time
from pathlib import Path

from timing import cost_of

PROGRAM = """
#include <cstdlib>
__global__ void scale(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}
int main(int, char **argv) {
  int launches = atoi(argv[1]), growth = atoi(argv[2]);
  float *x, *y;
  cudaMalloc(&x, 1 << 24);
  cudaMalloc(&y, 1 << 24);
  for (int k = 0, n = 1000; k < launches; ++k, n += growth)
    scale<<<(n + 255) / 256, 256>>>(y, x, n);
}
"""


def run(folder, *arguments):
    words = ["roofline", "predict", "--cache-dir", "cache", "--source", "k.cu", "--", "./k"]
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    cost = cost_of(subprocess.Popen([*words, *map(str, arguments)], cwd=folder, **quiet))
    return time.perf_counter() - start, cost.kilobytes / 1000


def main():
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.cu").write_text(PROGRAM)
        subprocess.run(["nvcc", "-cudart", "shared", "k.cu", "-o", "k"], cwd=folder, check=True)
        run(folder, 1, 0)
        for label, growth in (("the same arguments", 0), ("new arguments each time", 1)):
            seconds, megabytes = run(folder, 1_000_000, growth)
            print(f"a million launches with {label}: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
