"""Keeps every tensor on the host, and remembers which would be on the GPU.

A storage has the place. One that was made out of sight, as gradients are, is the GPU's.
"""

import functools
import re
import threading
from collections.abc import Callable
from typing import Any

import torch
from torch.utils import _device, checkpoint
from torch.utils._pytree import tree_leaves

from .autocast import with_autocast
from .autotune import tried_launches
from .trace import program_trace

# These give a tensor, and launch no kernel.
FREE = re.compile(r"__get__|.*empty.*|view.*|reshape|contiguous|requires_grad_|t|transpose|permute")
GPU = torch.device("cuda", 0)
ANSWERS = {
    torch.Tensor.device: GPU,
    torch.Tensor.is_cuda: True,
    torch.Tensor.is_cpu: False,
    torch.Tensor.get_device: GPU.index,
}


def is_on_gpu(tensor: torch.Tensor, if_new: bool = True) -> bool:
    if not torch._C._has_storage(tensor):
        return if_new
    return bool(vars(tensor.untyped_storage()).setdefault("is_on_gpu", if_new))


def tensors_in(values: object) -> list[torch.Tensor]:
    return [each for each in tree_leaves(values) if isinstance(each, torch.Tensor)]


def destination(call: Callable[..., Any], args: Any, named: Any) -> Any:
    """The device or the tensor that says where the result goes, if any does."""
    if named.get("device") is not None:
        return named["device"]
    if call in (torch.Tensor.to, torch.Tensor.type_as) and len(args) > 1:
        return None if isinstance(args[1], torch.dtype) else args[1]
    return _device.CURRENT_DEVICE if call in _device._device_constructors() else None


def run(call: Callable[..., Any], args: Any, named: Any) -> Any:
    name, place = getattr(call, "__name__", ""), destination(call, args, named)
    # Every operand is asked, so that each has a place before the results get theirs.
    on_gpu = True in [is_on_gpu(each) for each in tensors_in((args, named))]
    if isinstance(place, torch.Tensor):
        on_gpu = is_on_gpu(place)
    elif place is not None:
        on_gpu = not str(place).startswith("cpu")
        if on_gpu and str(place) != "meta":
            if call is torch.Tensor.to and "device" not in named:
                args = (args[0], "cpu", *args[2:])
            else:
                named["device"] = "cpu"
    is_work = on_gpu and not FREE.fullmatch(name)
    is_cast = is_work and torch.is_autocast_enabled("cuda")
    result = with_autocast(call, args, named) if is_cast else call(*args, **named)
    for each in tensors_in(result):
        is_on_gpu(each, on_gpu or name == "__get__")
    if not isinstance(result, torch.Tensor):
        return result
    if place is not None and is_on_gpu(result, on_gpu) != on_gpu:
        # A move is a copy, and a dense one.
        result = result.clone()
        is_on_gpu(result, on_gpu)
    elif is_work and tried_launches.get() is None and not result._is_view():
        program_trace().line("library", "PyTorch's own operations")
    return result


class Placement(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(
        self, call: Callable[..., Any], types: object, args: Any = (), named: Any = None
    ) -> Any:
        named = {key: value for key, value in (named or {}).items() if key != "pin_memory"}
        # A property comes as the __get__ of its descriptor.
        asked = getattr(call, "__self__", call)
        if asked in ANSWERS and is_on_gpu(args[0]):
            return ANSWERS[asked]
        if call is torch.device:
            return GPU if args == (0,) else call(*args, **named)
        if call is torch.Tensor.pin_memory:
            return args[0]
        if call in (torch.Tensor.cuda, torch.Tensor.cpu):
            return run(torch.Tensor.to, args[:1], named | {"device": call.__name__})
        return run(call, args, named)


def placed(call: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(call)
    def wrapped(*args: Any, **named: Any) -> Any:
        with Placement():
            return call(*args, **named)

    return wrapped


def restore(storage: Any, location: str) -> Any:
    storage.is_on_gpu = location.startswith("cuda")
    return storage


def install() -> None:
    # A mode is off in a new thread, and inside the call that starts a backward pass.
    threading.Thread._bootstrap_inner = placed(threading.Thread._bootstrap_inner)  # type: ignore[attr-defined]
    torch.autograd._engine_run_backward = placed(torch.autograd._engine_run_backward)
    # No mode sees these.
    torch.from_numpy = functools.partial(torch.as_tensor, device="cpu")
    torch.serialization.register_package(
        0, lambda storage: str(GPU) if vars(storage).get("is_on_gpu") else None, restore
    )
    # It would compare devices too, which it sees now inside an operation and now outside.
    checkpoint._allowed_determinism_checks_to_fns["default"] = lambda x: (x.shape, x.dtype)
    Placement().__enter__()
