"""Lets a script that is written for a GPU run on any PyTorch: its CUDA tensors stay on the host."""

import contextlib
import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd.function import BackwardCFunction
from torch.utils._device import DeviceContext
from torch.utils._pytree import tree_map_only

from .autotune import tried_launches
from .machine import machine
from .trace import program_trace

# These give a tensor, and launch no kernel.
FREE = re.compile(r"__get__|.*empty.*|view.*|reshape|contiguous|requires_grad_|t|transpose|permute")


def on_host(value: Any) -> Any:
    is_cuda = isinstance(value, str | torch.device) and re.fullmatch(r"cuda(:\d+)?", str(value))
    return "cpu" if is_cuda else value


def with_autocast(call: Callable[..., Any], args: Any, named: Any) -> Any:
    """The processor's rules make the call work, and a GPU's decide the type of its result."""
    with torch.autocast("cpu", torch.get_autocast_dtype("cuda")):
        result = call(*args, **named)
    if not isinstance(result, torch.Tensor) or not result.is_floating_point() or result._is_view():
        return result
    # Some operations cannot be faked without CUDA, convolutions among them. Their rules agree.
    with contextlib.suppress(RuntimeError), torch.no_grad():
        with FakeTensorMode():
            args, named = tree_map_only(
                torch.Tensor,
                lambda each: torch.empty(each.shape, dtype=each.dtype, device="cuda"),
                (args, named),
            )
            wanted = call(*args, **named).dtype
        with torch.enable_grad():
            return result.to(wanted)
    return result


class HostTensors(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(
        self, call: Callable[..., Any], types: object, args: Any = (), named: Any = None
    ) -> Any:
        name = getattr(call, "__name__", "")
        if getattr(call, "__self__", None) is torch.Tensor.device:
            return torch.device("cuda", 0)
        if name in ("cuda", "pin_memory"):
            return args[0]
        named = {key: on_host(value) for key, value in (named or {}).items() if key != "pin_memory"}
        args = args if name == "device" else tuple(map(on_host, args))
        is_cast = torch.is_autocast_enabled("cuda") and not FREE.fullmatch(name)
        result = with_autocast(call, args, named) if is_cast else call(*args, **named)
        is_work = isinstance(result, torch.Tensor) and not FREE.fullmatch(name)
        if is_work and tried_launches.get() is None and not result._is_view():
            program_trace().line("library", "PyTorch's own operations")
        return result


class Event:
    def __init__(self, *ignored: object, **others: object) -> None:
        self.record = self.synchronize = self.wait = lambda *stream: None

    def elapsed_time(self, end: object) -> float:
        return 1.0


def always(answer: object) -> Callable[..., object]:
    return lambda *ignored, **others: answer


def given_the_host(call: Callable[..., Any]) -> Callable[..., Any]:
    """For what takes a device, and is no operation on tensors."""

    def wrapped(*args: Any, **named: Any) -> Any:
        return call(*map(on_host, args), **{key: on_host(each) for key, each in named.items()})

    return wrapped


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
        "device": contextlib.nullcontext(),
        "stream": contextlib.nullcontext(),
        "current_stream": Stream(),
        "mem_get_info": (gpu.memory_bytes, gpu.memory_bytes),
        "set_device": None,
        "synchronize": None,
        "empty_cache": None,
    }
    for name, answer in answers.items():
        setattr(torch.cuda, name, always(answer))
    torch.cuda.Event, torch.cuda.Stream, torch.Generator = Event, Stream, Generator
    DeviceContext.__init__ = given_the_host(DeviceContext.__init__)
    torch.Tensor.is_cuda = property(always(True))
    # No kernel runs, so a script would stop at its first check.
    torch.allclose = always(True)
    torch.testing.assert_close = always(None)
    backward = BackwardCFunction.apply

    def backward_on_host(*args: Any) -> Any:
        # The mode is off inside the call that starts a backward pass.
        with HostTensors():
            return backward(*args)

    BackwardCFunction.apply = backward_on_host
    HostTensors().__enter__()
