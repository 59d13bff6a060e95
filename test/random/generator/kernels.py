"""Whole kernels: a launch, a signature, thread indices, a guard and a random body."""

import math
import random
import re
from dataclasses import dataclass
from pathlib import Path

from . import branches, conditions, hard, indices, loops, work
from .builder import Builder, Kind, Scope, braced, collect
from .integers import Int, Unsuitable

FEATURES = [f for m in (indices, conditions, work, branches, loops, hard) for f in collect(m)]
HARD_FEATURES = frozenset(f.name for f in collect(hard))
HARD_SHARE = 0.15
AXES = "xyz"
OTHER_PARAMETERS = {
    "a": "const float *",
    "b": "const float *",
    "out": "float *",
    "io": "float *",
    "wide": "double *",
    "quads": "const float4 *",
    "pixels": "const char4 *",
    "bytes": "unsigned char *",
    "shorts": "short *",
    "particles": "Particle *",
    "indices": "const int *",
    "counters": "int *",
    "alpha": "float ",
}


@dataclass(frozen=True)
class Case:
    number: int
    name: str
    source: str
    grid: list[int]
    block: list[int]
    args: dict[str, int]
    features: frozenset[str]
    is_hard: bool  # Non-affine or data-dependent, so an exact answer is not expected.


def generate_case(seed, number):
    """A case depends on nothing but its seed and number, so it can be rerun alone."""
    rng = random.Random(f"{seed}:{number}")
    is_hard = rng.random() < HARD_SHARE
    while True:
        try:
            return _try_case(rng, number, is_hard)
        except Unsuitable:
            continue


def translation_unit(sources):
    return "\n".join([Path(__file__).with_name("prelude.cuh").read_text(), *sources])


def _try_case(rng, number, is_hard):
    name = f"case{number}"
    grid, block = _launch_shape(rng)
    b = Builder(rng, FEATURES, _parameters(rng, grid, block), _builtins(grid, block))
    b.used.add(f"launch_{len(grid)}d")
    lines, coordinates = _thread_indices(b, len(grid))
    wrap_in_guard = _guard(b, coordinates)
    extras = [b.builtins[n] for n in ("threadIdx.x", "blockIdx.x") if b.chance(0.3)]
    scope = Scope((*extras, *reversed(coordinates)), runs=math.prod(grid + block))

    body = b.fenced(scope, f"float acc = b[{_own_element(b, coordinates)}];")
    if is_hard:
        body += b.pick(Kind.HARD, scope)
    body += b.block(scope, statements=b.choice(1, 2, 2, 3))
    body += b.fenced(scope, f"out[{_own_element(b, coordinates)}] = acc;")
    lines += wrap_in_guard(body)
    if _mentions(lines, "tile"):
        lines.insert(0, f"__shared__ float tile[{work.TILE_SIZE}];")

    preamble, definition, args = _define(b, name, lines)
    settings = [f"{key}={value}" for key, value in args.items()]
    settings += [f"grid={','.join(map(str, grid))}", f"block={','.join(map(str, block))}"]
    source = [*preamble, f"// roofline: assume {' '.join(settings)}", *definition, ""]
    return Case(number, name, "\n".join(source), grid, block, args, frozenset(b.used), is_hard)


def _launch_shape(rng):
    blocks, most_blocks = rng.choices(
        [
            ([[1], [7], [16], [32], [32], [48], [64], [96], [128]], 6),
            ([[4, 4], [8, 2], [5, 3], [8, 8], [16, 4], [32, 2], [1, 8]], 3),
            ([[4, 2, 2], [3, 3, 2], [8, 2, 3], [2, 1, 4]], 3),
        ],
        [5, 3, 1],
    )[0]
    block = rng.choice(blocks)
    return [rng.randint(1, most_blocks) for _ in block], block


def _parameters(rng, grid, block):
    values = {"ny": rng.randint(2, 12)}
    for axis, blocks, threads in zip(AXES, grid, block, strict=False):
        # Mostly a ragged last block; sometimes idle blocks or too few threads.
        slack = rng.choice([rng.randrange(threads)] * 4 + [0, threads + 1, -3])
        values[f"n{axis}"] = max(1, blocks * threads - slack)
    values |= {
        "pitch": values["nx"] + rng.choice([0, 0, 1, 3, 16]),
        "total": rng.randint(1, 4 * grid[0] * block[0]),
        "width": rng.randint(3, 20),
        "taps": rng.randint(1, 7),
        "step": rng.randint(1, 5),
        "shift": rng.randint(-4, 9),
    }
    types = rng.choice([["int"]] * 4 + [["int", "unsigned"], ["int", "long", "size_t", "short"]])
    return {
        name: Int(name, value, value, "int" if name == "shift" else rng.choice(types))
        for name, value in values.items()
    }


def _builtins(grid, block):
    ranges = {}
    for axis, blocks, threads in zip(AXES, grid, block, strict=False):
        ranges[f"threadIdx.{axis}"] = (0, threads - 1)
        ranges[f"blockIdx.{axis}"] = (0, blocks - 1)
        ranges[f"blockDim.{axis}"] = (threads, threads)
        ranges[f"gridDim.{axis}"] = (blocks, blocks)
    return {name: Int(name, low, high, "unsigned") for name, (low, high) in ranges.items()}


def _thread_indices(b, dimensions):
    type_name = b.choice(*["int"] * 6, "unsigned", "unsigned", "long", "size_t")
    b.used.add(f"{type_name}_thread_index")
    lines, coordinates = [], []
    for axis in AXES[:dimensions]:
        thread, block, threads, blocks = (
            b.builtins[f"{name}.{axis}"]
            for name in ("threadIdx", "blockIdx", "blockDim", "gridDim")
        )
        value = block * b.choice(threads, threads, threads.low) + thread
        if b.chance(0.1):
            b.used.add("unusual_thread_index")
            halo = block * max(threads.low - 2, 1) + thread
            value = b.choice(thread * blocks + block, block * (2 * threads.low) + thread, halo)
        lines.append(f"{type_name} {axis} = {value};")
        coordinates.append(value.converted(type_name).named(axis))
    b.builtins["x"] = coordinates[0]
    return lines, coordinates


def _guard(b, coordinates):
    """Returns the function that puts a body under the chosen guard."""
    style = b.choice("no_guard", "bounds_guard", "bounds_guard", "return_guard", "interior_guard")
    b.used.add(style)
    b.can_synchronize = style == "no_guard"
    if style == "no_guard":
        return lambda body: body
    if style == "return_guard":
        outside = " || ".join(f"{c} >= n{c}" for c in coordinates)
        return lambda body: [f"if ({outside}) return;", *body]
    test = "{0} < n{0}" if style == "bounds_guard" else "{0} > 0 && {0} < n{0} - 1"
    return lambda body: braced(f"if ({' && '.join(map(test.format, coordinates))})", body)


def _own_element(b, coordinates):
    index, *inner = reversed(coordinates)
    for coordinate in inner:
        extent = b.parameter("nx", "pitch") if coordinate.text == "x" else b.parameter("ny")
        index = index * extent + coordinate
    return index


def _mentions(lines, word):
    return any(re.search(rf"\b{word}\b", line) for line in lines)


def _define(b, name, lines):
    """Returns what precedes the kernel, its definition, and its integer arguments."""
    integers = {n: value for n, value in b.parameters.items() if _mentions(lines, n)}
    declared = {n: f"{t}{n}" for n, t in OTHER_PARAMETERS.items() if _mentions(lines, n)}
    declared |= {n: f"{value.type} {n}" for n, value in integers.items()}
    args = {n: value.low for n, value in integers.items()}

    preamble = []
    if b.chance(0.15):
        b.used.add("struct_parameter")
        members = b.rng.sample(list(declared), b.rng.randint(1, len(declared)))
        preamble = braced(f"struct {name}_args", [f"{declared.pop(m)};" for m in members], ";")
        declared["p"] = f"{name}_args p"
        lines = [re.sub(rf"\b({'|'.join(members)})\b", r"p.\1", line) for line in lines]
        args = {f"p.{n}" if n in members else n: value for n, value in args.items()}

    if "taps" in args and b.chance(0.3):
        b.used.add("template_kernel")
        template, taps = f"template <{declared.pop('taps')}>", args.pop("taps")
        signature = ", ".join(declared.values())
        definition = braced(f"{template} __global__ void {name}({signature})", lines)
        instance = f"template __global__ void {name}<{taps}>({signature});"
        return preamble, [*definition, instance], args
    return preamble, braced(f"__global__ void {name}({', '.join(declared.values())})", lines), args
