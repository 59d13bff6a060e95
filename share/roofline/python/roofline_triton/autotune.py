"""Has @triton.autotune choose by expected times."""

import json
import math
import subprocess
import tempfile
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from .machine import machine
from .trace import Launch, Trace, program_trace

# While a configuration is tried or a graph is captured, its launches go here and not to the trace.
tried_launches: ContextVar[list[Launch] | None] = ContextVar("tried_launches", default=None)


def submit(launch: Launch) -> None:
    if (tried := tried_launches.get()) is None:
        program_trace().add(launch)
    else:
        tried.append(launch)


def expected_seconds(launches: list[Launch]) -> float:
    with tempfile.TemporaryDirectory(prefix="roofline-") as folder:
        trace = Trace(Path(folder))
        for launch in launches:
            trace.add(launch)
        trace.close()
        done = subprocess.run([*machine().report_command, folder], capture_output=True)
    if not done.stdout:
        raise RuntimeError(f"roofline could not time a configuration: {done.stderr.decode()}")
    kernels = json.loads(done.stdout)["kernels"]
    times = [launch["expected_seconds"] for kernel in kernels for launch in kernel["launches"]]
    return math.fsum(times) if times and None not in times else math.inf


def benchmark(call: Callable[[], object], quantiles: tuple[float, ...]) -> list[float]:
    launches: list[Launch] = []
    before = tried_launches.set(launches)
    try:
        call()
    finally:
        tried_launches.reset(before)
    return [1000 * expected_seconds(launches)] * len(quantiles)


def install(autotuner: Any) -> None:
    try_config = autotuner._bench

    def try_and_record(self: Any, *args: Any, config: Any, **meta: Any) -> Any:
        self.do_bench = benchmark
        times = try_config(self, *args, config=config, **meta)
        given = self.nargs | meta
        key = ", ".join(f"{name}={given[name]}" for name in self.keys if name in given)
        # Triton tunes again for other types.
        if types := [str(each.dtype) for each in given.values() if hasattr(each, "dtype")]:
            key += f" ({', '.join(types).replace('torch.', '')})"
        chosen = config.kwargs | {"num_warps": config.num_warps, "num_stages": config.num_stages}
        choice = ", ".join(f"{name}={value}" for name, value in chosen.items())
        nanoseconds = round(1e6 * times[0]) if math.isfinite(times[0]) else "-"
        program_trace().line("tuned", nanoseconds, f"{self.base_fn.__name__};{key};{choice}")
        return times

    def skip_cache(self: Any, key: object, configs: object, try_all: Callable[[], None]) -> bool:
        try_all()
        return False

    autotuner._bench = try_and_record
    # Triton's cache of timings is for those that were measured.
    autotuner.check_disk_cache = skip_cache
