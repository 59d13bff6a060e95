"""Gives an operation under torch.autocast the types that it has on a GPU."""

import contextlib
from collections.abc import Callable
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.utils._pytree import tree_map, tree_map_only

# cuDNN's are in half precision, whichever type was asked for.
RECURRENT = (torch.lstm, torch.gru, torch.rnn_tanh, torch.rnn_relu)
CELLS = (torch.lstm_cell, torch.gru_cell, torch.rnn_tanh_cell, torch.rnn_relu_cell)


def is_float(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.is_floating_point()


def cast(values: Any, dtype: torch.dtype) -> Any:
    return tree_map(lambda each: each.to(dtype) if is_float(each) else each, values)


def faked(call: Callable[..., Any], args: Any, named: Any) -> Any:
    with torch.no_grad(), FakeTensorMode():
        args, named = tree_map_only(
            torch.Tensor,
            lambda each: torch.empty(each.shape, dtype=each.dtype, device="cuda"),
            (args, named),
        )
        return call(*args, **named)


def with_autocast(call: Callable[..., Any], args: Any, named: Any) -> Any:
    """The processor's rules make the call work, and a GPU's decide the type of its result."""
    lower = torch.get_autocast_dtype("cuda")
    if call in RECURRENT or call in CELLS:
        result = call(*cast(args, torch.float), **named)
        return cast(result, lower if call in CELLS else torch.half)
    try:
        with torch.autocast("cpu", lower):
            result = call(*args, **named)
    except RuntimeError:
        # Only a GPU's rules may bring the operands to one type.
        wanted = faked(call, args, named).dtype
        return call(*cast(args, torch.float), **cast(named, torch.float)).to(wanted)
    if is_float(result) and not result._is_view():
        # Some operations cannot be faked without CUDA, convolutions among them. Their rules agree.
        with contextlib.suppress(RuntimeError):
            return result.to(faked(call, args, named).dtype)
    return result
