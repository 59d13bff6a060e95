"""Whole kernels: a launch, a signature, thread indices, a guard and a random body."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from . import (
    banks,
    branches,
    bulk_copies,
    clusters,
    conditions,
    descriptors,
    halves,
    hard,
    indices,
    loops,
    pipelines,
    ptx,
    tensor,
    waves,
    work,
)
from .builder import Builder, Kind, braced, collect, outermost_scope
from .integers import Unsuitable, require
from .launches import AXES, SMALL_LAUNCH, builtin_variables, random_launch, random_parameters
from .signatures import define, mentions

FEATURES = [
    f for m in (indices, conditions, work, banks, branches, loops, hard) for f in collect(m)
]
HARD_FEATURES = frozenset(f.name for f in collect(hard))
HOPPER_WORK = [f for m in (bulk_copies, clusters, descriptors) for f in collect(m)]
HOPPER_CONTROL = [f for f in collect(pipelines) if f.kind is Kind.CONTROL]
HOPPER_FEATURES = frozenset(f.name for f in HOPPER_WORK + HOPPER_CONTROL)
HARD_SHARE = 0.15
TENSOR_SHARE = 0.4


@dataclass(frozen=True)
class Case:
    number: int
    name: str
    source: str
    grid: list[int]
    block: list[int]
    cluster: list[int]  # Empty in a launch without clusters.
    args: dict[str, int | str | list[int]]
    features: frozenset[str]
    is_hard: bool  # Non-affine or data-dependent, so an exact answer is not expected.
    is_large: bool


def generate_case(seed, number, has_toolkit):
    """A case depends on nothing but these arguments, so it can be rerun alone."""
    rng = random.Random(f"{seed}:{number}")
    is_tensor = has_toolkit and rng.random() < TENSOR_SHARE
    is_hard = not is_tensor and rng.random() < HARD_SHARE
    # Drawn before the retries, which would otherwise favour small launches.
    launch = random_launch(rng, rng.choice([32, 32, 128]) if is_tensor else 1)
    while True:
        try:
            featured = _toolkit_features(rng, is_tensor) if has_toolkit else []
            return _try_case(rng, number, launch, featured, is_hard)
        except Unsuitable:
            continue


def generate_hopper_case(seed: int, number: int, makes_maps: bool) -> Case:
    """With the instructions of Hopper and Blackwell. Successive cases favour each in turn."""
    rng = random.Random(f"hopper:{seed}:{number}")
    in_turn = [f for f in HOPPER_WORK + collect(pipelines) for _ in range(f.weight)]
    favoured = in_turn[number % len(in_turn)]
    while True:
        # Drawn again each time, since some features need a cluster or whole warpgroups.
        launch = clusters.in_clusters(rng, random_launch(rng, rng.choice([1, 32, 32, 128])))
        others = rng.choices(HOPPER_WORK, [f.weight for f in HOPPER_WORK], k=2)
        chosen = [favoured, *others, rng.choice(HOPPER_CONTROL)]
        featured = [replace(f, weight=8, is_basic=True) for f in chosen]
        try:
            return _try_case(rng, number, launch, featured, favoured.kind is Kind.HARD, makes_maps)
        except Unsuitable:
            continue


def generate_hip_case(seed: int, number: int) -> Case:
    """Every other case favours what only CDNA has, with indices of lanes or of whole waves."""
    if number % 2 == 0:
        return generate_case(seed, number, has_toolkit=False)
    rng = random.Random(f"hip:{seed}:{number}")
    launch, own = random_launch(rng, rng.choice([1, 64])), collect(waves)
    while True:
        chosen = rng.choices(own, [f.weight for f in own], k=2)
        featured = [replace(f, weight=8, is_basic=True) for f in chosen]
        # The waves that only some lanes lead to a product are sampled.
        is_hard = launch.group_size == 1 and waves.mfma in chosen
        try:
            return replace(_try_case(rng, number, launch, featured, is_hard=False), is_hard=is_hard)
        except Unsuitable:
            continue


def translation_unit(sources, has_toolkit, is_hopper, is_hip):
    preludes = ["toolkit.cuh"] * has_toolkit + ["hopper.cuh"] * is_hopper + ["waves.cuh"] * is_hip
    preludes.append("prelude.cuh")
    return "\n".join([*(Path(__file__).with_name(p).read_text() for p in preludes), *sources])


def _toolkit_features(rng, is_tensor):
    """Two features that this kernel favours. It must use the first."""
    others = collect(halves) + collect(ptx)
    chosen = [
        rng.choices(c, [f.weight for f in c])[0]
        for c in (collect(tensor) if is_tensor else others, others)
    ]
    return [replace(f, weight=8, is_basic=True) for f in chosen]


def _try_case(rng, number, launch, featured, is_hard, makes_maps=False):
    name, grid, block = f"case{number}", launch.grid, launch.block
    parameters, builtins = random_parameters(rng, launch), builtin_variables(launch)
    if launch.cluster:
        builtins |= clusters.cluster_variables(rng, launch)
    b = Builder(rng, FEATURES + featured, parameters, builtins, launch.group_size)
    b.makes_maps = makes_maps
    b.used.add(f"launch_{len(grid)}d")
    lines, coordinates = _thread_indices(b, len(grid))
    wrap_in_guard = _guard(b, coordinates)
    extras = [b.builtins[n] for n in ("threadIdx.x", "blockIdx.x") if b.chance(0.3)]
    extras += [b.builtins[n] for n in builtins if "cluster" in n and b.chance(0.1)]
    scope = outermost_scope((*extras, *reversed(coordinates)), launch.threads)

    body = b.fenced(scope, f"float acc = b[{_own_element(b, coordinates)}];")
    if is_hard:
        body += b.pick(Kind.HARD, scope)
    body += b.block(scope, statements=b.choice(1, 2, 2, 3))
    body += b.fenced(scope, f"out[{_own_element(b, coordinates)}] = acc;")
    lines += wrap_in_guard(body)
    require(not featured or featured[0].name in b.used)
    if mentions(lines, "tile"):
        lines.insert(0, f"__align__(32) __shared__ float tile[{work.TILE_SIZE}];")

    preamble, definition, args = define(b, name, lines)
    cluster, settings = launch.cluster, args | {"grid": grid, "block": block}
    if cluster and b.chance(0.5):
        b.used.add("cluster_attribute")
        marked = f"__global__ __cluster_dims__({_spelt(cluster)})"
        definition[0] = definition[0].replace("__global__", marked)
    elif cluster:
        settings["cluster"] = cluster
    assumed = " ".join(f"{key}={_spelt(value)}" for key, value in settings.items())
    source = "\n".join([*preamble, f"// roofline: assume {assumed}", *definition, ""])
    features, is_large = frozenset(b.used), launch.threads > SMALL_LAUNCH
    return Case(number, name, source, grid, block, cluster, args, features, is_hard, is_large)


def _spelt(value: int | str | list[int]) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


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
