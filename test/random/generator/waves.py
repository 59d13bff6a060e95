"""What only CDNA has: matrix instructions, and shuffles and lane numbers in waves of 64."""

from .builder import Builder, Kind, Scope, braced, feature
from .integers import Int

# Each instruction with the types, from waves.cuh, of its factors and of its sums.
MFMAS = {
    "f32_32x32x1f32": ("float", "Floats<32>"),
    "f32_16x16x1f32": ("float", "Floats<16>"),
    "f32_4x4x1f32": ("float", "Floats<4>"),
    "f32_32x32x2f32": ("float", "Floats<16>"),
    "f32_16x16x4f32": ("float", "Floats<4>"),
    "f32_32x32x4f16": ("Lanes<_Float16, 4>", "Floats<32>"),
    "f32_16x16x4f16": ("Lanes<_Float16, 4>", "Floats<16>"),
    "f32_4x4x4f16": ("Lanes<_Float16, 4>", "Floats<4>"),
    "f32_32x32x8f16": ("Lanes<_Float16, 4>", "Floats<16>"),
    "f32_16x16x16f16": ("Lanes<_Float16, 4>", "Floats<4>"),
    "f32_32x32x4bf16_1k": ("Lanes<short, 4>", "Floats<32>"),
    "f32_4x4x4bf16_1k": ("Lanes<short, 4>", "Floats<4>"),
    "f32_32x32x8bf16_1k": ("Lanes<short, 4>", "Floats<16>"),
    "f32_16x16x16bf16_1k": ("Lanes<short, 4>", "Floats<4>"),
    "f32_16x16x8_xf32": ("Floats<2>", "Floats<4>"),
    "f32_32x32x4_xf32": ("Floats<2>", "Floats<16>"),
    "f32_16x16x32_fp8_bf8": ("long", "Floats<4>"),
    "f32_32x32x16_bf8_fp8": ("long", "Floats<16>"),
    "i32_4x4x4i8": ("int", "Lanes<int, 4>"),
    "i32_16x16x32_i8": ("long", "Lanes<int, 4>"),
    "i32_32x32x16_i8": ("long", "Lanes<int, 16>"),
    "f64_16x16x4f64": ("double", "Lanes<double, 4>"),
    "f64_4x4x4f64": ("double", "double"),
}
LANE = Int("__lane_id()", 0, 63, "unsigned")


@feature(Kind.WORK, weight=4)
def mfma(b: Builder, _scope: Scope) -> list[str]:
    name = b.choice(*MFMAS)
    factor, sums = MFMAS[name]
    product = f"__builtin_amdgcn_mfma_{name}({factor}{{}}, {factor}{{}}, ({sums})acc, 0, 0, 0)"
    return [f"acc = {product}{'' if sums == 'double' else '[0]'};"]


@feature(Kind.WORK)
def wave_shuffle(b: Builder, _scope: Scope) -> list[str]:
    name = b.choice("__shfl", "__shfl_up", "__shfl_down", "__shfl_xor")
    return [f"acc += {name}(acc, {b.choice(1, 5, 32)});"]


@feature(Kind.WORK)
def wave_reduction(b: Builder, _scope: Scope) -> list[str]:
    by = b.fresh("by")
    loop = f"for (int {by} = warpSize / 2; {by}; {by} /= 2)"
    return braced(loop, [f"acc += __shfl_down(acc, {by});"])


@feature(Kind.WORK)
def special_function(b: Builder, _scope: Scope) -> list[str]:
    return [f"acc = __builtin_amdgcn_{b.choice('rcpf', 'rsqf', 'sqrtf', 'exp2f', 'logf')}(acc);"]


@feature(Kind.WORK, weight=2)
def by_lane(b: Builder, scope: Scope) -> list[str]:
    load = b.fenced(scope, f"acc += a[{b.subscript(b.variable(scope) * 64 + LANE)}];")
    return braced(f"if ({LANE} {b.choice('<', '==', '>=')} {b.choice(0, 16, 40)})", load)
