"""A driver for Triton that records launches, and runs none."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import triton
import triton.testing

from . import autotune
from .arguments import fields_of
from .machine import machine
from .trace import Launch

MOST_THREADS = 1024
OWN_ASSEMBLER = "nvidia/bin/ptxas-blackwell"


def registers_of(kernel: Any) -> tuple[int, int]:
    """With the words that it spills. Scripts size their grids by these."""
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        cubin.write(kernel.kernel)
        cubin.flush()
        words = [triton.knobs.nvidia.cuobjdump.path, "-res-usage", cubin.name]
        usage = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    registers, stack = re.findall(r"REG:(\d+) STACK:(\d+)", usage)[0]
    return int(registers), int(stack) // 4


def launcher(kernel: Any) -> Callable[..., None]:
    def launch(x: int, y: int, z: int, *rest: Any) -> None:
        # The stream, the function, two kinds of metadata and two hooks come first.
        recorded = Launch(kernel, (int(x), int(y), int(z)), fields_of(kernel, rest[6:]))
        if min(recorded.grid) > 0:
            autotune.submit(recorded)

    return launch


class Driver:
    """Triton's own checks of a kernel's resources still run."""

    def __init__(self) -> None:
        self.utils = self
        self.loading: Any = None

    def launcher_cls(self, source: object, metadata: object) -> Callable[..., None]:
        return launcher(self.loading)

    def load_binary(self, *ignored: object) -> tuple[int, int, int, int, int]:
        registers, spills = registers_of(self.loading)
        fitting = machine().registers_per_sm // (-(-registers // 8) * 8) // 32 * 32
        return 1, 1, registers, spills, min(MOST_THREADS, fitting)

    def get_device_properties(self, device: object) -> dict[str, int]:
        gpu = machine()
        return {
            "max_shared_mem": gpu.shared_bytes_per_block,
            "max_num_regs": gpu.registers_per_sm,
            "multiprocessor_count": gpu.sms,
            "warpSize": 32,
        }

    def get_current_target(self) -> Any:
        return triton.backends.compiler.GPUTarget("cuda", machine().capability, 32)

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: object = None) -> int:
        return 0

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cuda", 0)

    def get_benchmarker(self) -> Callable[..., list[float]]:
        return autotune.benchmark


def call_once(
    call: Callable[[], object], *ignored: object, quantiles: Sequence[float] = (), **others: object
) -> float | list[float]:
    """A script's own timings are always 1 ms, so that none passes for a measurement."""
    call()
    return [1.0] * len(quantiles) if quantiles and len(quantiles) > 1 else 1.0


def install() -> None:
    # conda-forge's Triton has one assembler for all GPUs, and looks for a second.
    if not Path(triton.__file__).with_name("backends").joinpath(OWN_ASSEMBLER).exists():
        os.environ.setdefault("TRITON_PTXAS_BLACKWELL_PATH", triton.knobs.nvidia.ptxas.path)
    driver = Driver()
    load = triton.compiler.CompiledKernel._init_handles

    def note_and_load(kernel: Any) -> None:
        driver.loading = kernel
        load(kernel)

    triton.compiler.CompiledKernel._init_handles = note_and_load
    triton.runtime.driver.set_active(driver)
    triton.testing.do_bench = triton.testing.do_bench_cudagraph = call_once
    autotune.install(triton.runtime.Autotuner)
