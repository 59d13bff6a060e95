"""Tensor maps that cuTensorMapEncodeTiled would accept, sized for the boxes that a kernel moves."""

import math
from dataclasses import dataclass

from .builder import Builder
from .integers import Int

ELEMENT_SIZES = {"u8": 1, "u16": 2, "u32": 4, "s32": 4, "u64": 8, "s64": 8}
ELEMENT_SIZES |= {"f16": 2, "bf16": 2, "f32": 4, "tf32": 4, "f64": 8}
PTX_TYPES = ["u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "", "f64", "bf16", "tf32"]
# Rows start at multiples of this many bytes, and a box's rows are multiples of it.
ALIGNMENT = 16


@dataclass(frozen=True)
class Box:
    type: str
    sizes: list[int]
    steps: list[int]

    @property
    def most_bytes(self) -> int:
        return math.prod(self.sizes) * ELEMENT_SIZES[self.type]


@dataclass(frozen=True)
class TensorMap:
    name: str
    is_pointer: bool
    box: Box
    extents: list[int]
    strides: list[int]  # Empty for a dense tensor.

    @property
    def address(self) -> str:
        return self.name if self.is_pointer else f"&{self.name}"

    @property
    def declaration(self) -> str:
        return f"{'const CUtensorMap *' if self.is_pointer else 'CUtensorMap '}{self.name}"

    @property
    def contents(self) -> dict[str, str | list[int]]:
        box = self.box
        steps = box.steps if max(box.steps) > 1 else []
        lists = {"extents": self.extents, "strides": self.strides, "box": box.sizes, "steps": steps}
        return {"type": box.type} | {key: sizes for key, sizes in lists.items() if sizes}


def making(made: TensorMap) -> list[str]:
    """Each block writes its own copy, as in Triton. The parameters are named after the map."""
    box, name = made.box, made.name
    dense = [
        ELEMENT_SIZES[box.type] * math.prod(made.extents[:n]) for n in range(1, len(box.sizes))
    ]
    lines = [
        f"const CUtensorMap *{name} = (const CUtensorMap *){name}_room + linear_block();",
        f'SET_FIELD("global_address", "b64", "%1", "l"({name}_data));',
        f'SET_FIELD("rank", "b32", "{len(box.sizes) - 1}");',
        f'SET_FIELD("elemtype", "b32", "{PTX_TYPES.index(box.type)}");',
    ]
    lists = {"box_dim": box.sizes, "element_stride": box.steps, "global_dim": made.extents}
    for field, sizes in lists.items():
        lines += [f'SET_FIELD("{field}", "b32", "{n}, {size}");' for n, size in enumerate(sizes)]
    for axis, stride in enumerate(made.strides or dense):
        lines.append(f'SET_FIELD("global_stride", "b64", "{axis}, %1", "l"({stride}l));')
    return [*lines, f"PUBLISH_MAP({name});"]


def random_box(b: Builder, rank: int, is_one_row: bool = False) -> Box:
    element = b.choice(*ELEMENT_SIZES, "f16", "bf16", "f32")
    outer = [1] if is_one_row else [1, 2, 3, 4, 8] if rank < 4 else [1, 1, 2, 3]
    sizes = [b.choice(1, 1, 2, 3, 4) * ALIGNMENT // ELEMENT_SIZES[element]]
    sizes += b.rng.choices(outer, k=rank - 1)
    has_steps = not is_one_row and b.chance(0.15)
    return Box(element, sizes, [b.choice(1, 2, 3) if has_steps else 1 for _ in sizes])


def new_map(b: Builder, box: Box, corner: list[Int]) -> TensorMap:
    """Adds a parameter. The boxes at `corner` mostly cover its tensor, and hang over the end."""
    longest = 5000 if len(corner) < 3 else 150
    extents = []
    for first, size in zip(corner, box.sizes, strict=True):
        end = min(max(first.high, 0) + size, longest)
        extents.append(max(b.choice(end, end - b.rng.randrange(size), end * 2 // 3, end + 5), 1))

    strides, dense = [], [ELEMENT_SIZES[box.type]]
    for extent in extents[:-1]:
        least = (strides or dense)[-1] * extent
        strides.append((math.ceil(least / ALIGNMENT) + b.choice(0, 0, 0, 1, 7)) * ALIGNMENT)
        dense.append(dense[-1] * extent)
    if strides == dense[1:] and b.chance(0.7):
        strides = []
    elif len(strides) > 1 and b.chance(0.1):
        # As when the heads and the positions of an attention tensor change places.
        b.used.add("permuted_strides")
        strides[-2:] = [strides[-2] * extents[-1], strides[-2]]
    elif strides and b.chance(0.1):
        # Sliding windows, as in a convolution.
        b.used.add("overlapping_rows")
        strides[0] = ALIGNMENT

    if b.makes_maps:
        b.used.add("made_map")
    made = TensorMap(b.fresh("map"), b.chance(0.25) or b.makes_maps, box, extents, strides)
    b.maps.append(made)
    return made
