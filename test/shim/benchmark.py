"""The shim's own cost for each launch, and the cost of reporting a million. Needs no GPU."""

import os
import statistics
import subprocess
import tempfile
import time

from session import H100, KERNELS, PROGRAM, SAXPY, SHIM, roofline

LAUNCHES = 1_000_000
ROUNDS = 5


def processor_time(script, variables):
    done = subprocess.run(
        PROGRAM, input=script, text=True, stdout=subprocess.PIPE, env=os.environ | variables
    )
    return int(done.stdout.split()[0])


def report_cost(folder):
    started = time.monotonic()
    child = subprocess.Popen(["roofline", "report", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return time.monotonic() - started, usage.ru_maxrss / 1000


def main():
    for title, size in (("the same arguments", "1048576"), ("new arguments each time", "#")):
        launches = f"launch kernel {SAXPY} 4096 256 5000 {LAUNCHES} i:{size} f:1 l:1 l:1\n"
        script = H100 + launches + "reset\nusage\n"
        with tempfile.TemporaryDirectory() as scratch:
            folder = f"{scratch}/trace"
            added = []
            for _ in range(ROUNDS):
                roofline("run", "--source", KERNELS, "-o", folder, "--print-env", check=True)
                traced = {"CUDA_INJECTION64_PATH": str(SHIM), "ROOFLINE_TRACE": folder}
                added.append(processor_time(script, traced) - processor_time(script, {}))
            seconds, megabytes = report_cost(folder)
        print(
            f"{LAUNCHES} launches with {title}: {statistics.median(added) / LAUNCHES:.0f} ns "
            f"each in the shim; the report takes {seconds:.1f} s and {megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
