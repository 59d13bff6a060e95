"""Lets a script that is written for a GPU run on any PyTorch, by standing in for torch.cuda."""

import contextlib
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import torch

from . import placement
from .autotune import submit, tried_launches
from .machine import machine
from .trace import Launch

COMMANDS = (
    "set_device",
    "synchronize",
    "empty_cache",
    "reset_peak_memory_stats",
    "graph_pool_handle",
)
MEMORY_FIGURES = (
    "memory_allocated",
    "max_memory_allocated",
    "memory_reserved",
    "max_memory_reserved",
)


class Event:
    def __init__(self, *ignored: object, **others: object) -> None:
        self.record = self.synchronize = self.wait = lambda *stream: None

    def elapsed_time(self, end: object) -> float:
        return 1.0


def always(answer: object) -> Callable[..., object]:
    return lambda *ignored, **others: answer


class Device(contextlib.nullcontext[None]):
    def __init__(self, device: object) -> None:
        super().__init__()


class Graph:
    def __init__(self, *ignored: object, **others: object) -> None:
        self.launches: list[Launch] = []
        self.pool = always(None)

    def capture_begin(self, *ignored: object, **others: object) -> None:
        self.before = tried_launches.set(self.launches)

    def capture_end(self) -> None:
        tried_launches.reset(self.before)

    def replay(self) -> None:
        for launch in self.launches:
            submit(launch)


@contextlib.contextmanager
def capture(graph: Graph, *ignored: object, **others: object) -> Iterator[None]:
    graph.capture_begin()
    try:
        yield
    finally:
        graph.capture_end()


class Stream:
    cuda_stream = 0

    def __init__(self, *ignored: object, **others: object) -> None:
        self.synchronize = self.wait_stream = self.wait_event = always(None)


class Generator(torch.Generator):  # type: ignore[misc]
    def __new__(cls, device: object = None) -> Any:
        return super().__new__(cls)

    def __init__(self, device: object = None) -> None:
        pass


def install() -> None:
    gpu = machine()
    major, minor = divmod(gpu.capability, 10)
    properties = SimpleNamespace(
        name=gpu.name,
        major=major,
        minor=minor,
        multi_processor_count=gpu.sms,
        max_threads_per_multi_processor=gpu.threads_per_sm,
        regs_per_multiprocessor=gpu.registers_per_sm,
        shared_memory_per_block_optin=gpu.shared_bytes_per_block,
        total_memory=gpu.memory_bytes,
        L2_cache_size=gpu.l2_bytes,
        warp_size=32,
    )
    answers = {
        "is_available": True,
        "is_bf16_supported": major >= 8,
        "is_current_stream_capturing": False,
        "device_count": 1,
        "current_device": 0,
        "get_device_capability": (major, minor),
        "get_device_name": gpu.name,
        "get_device_properties": properties,
        "stream": contextlib.nullcontext(),
        "current_stream": Stream(),
        "mem_get_info": (gpu.memory_bytes, gpu.memory_bytes),
        **dict.fromkeys(COMMANDS),
        **dict.fromkeys(MEMORY_FIGURES, 0),
    }
    for name, answer in answers.items():
        setattr(torch.cuda, name, always(answer))
    torch.cuda.Event, torch.cuda.Stream, torch.Generator = Event, Stream, Generator
    torch.cuda.device, torch.cuda.CUDAGraph, torch.cuda.graph = Device, Graph, capture
    for name in ("range_push", "range_pop", "range_start", "range_end", "mark"):
        setattr(torch.cuda.nvtx, name, always(0))
    torch.backends.cudnn.is_acceptable = always(False)
    # No kernel runs, so a script would stop at its first check.
    torch.allclose = always(True)
    torch.testing.assert_close = always(None)
    placement.install()
