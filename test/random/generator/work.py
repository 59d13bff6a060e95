"""Statements that access memory or do arithmetic."""

from .builder import Kind, feature
from .integers import Int, require

TILE_SIZE = 1024
TABLE_SIZE = 64


def _consume(b, operand):
    forms = ["acc += {};", "acc *= {};", "acc = acc * alpha - {};", "acc = fmaf(acc, alpha, {});"]
    return b.choice(*forms).format(operand)


def _consume_members(b, scope, type_name, source, members):
    name = b.fresh("v")
    lines = b.fenced(scope, f"{type_name} {name} = {source};", len(members))
    return lines + [f"acc += {name}.{member};" for member in members]


def _tile(b):
    return b.choice("tile", "tile", "dynamic_tile")


@feature(Kind.WORK, weight=4, basic=True)
def load(b, scope):
    return b.fenced(scope, _consume(b, f"{b.choice('a', 'a', 'b')}[{b.index(scope)}]"))


@feature(Kind.WORK, weight=2, basic=True)
def store(b, scope):
    return b.fenced(scope, f"{b.choice('out', 'io')}[{b.index(scope)}] = acc;")


@feature(Kind.WORK, basic=True)
def arithmetic(b, scope):
    forms = ["acc * alpha + 0.5f", "acc / 3.0f", "sqrtf(fabsf(acc))", "fmaxf(-acc, alpha) - 0.25f"]
    return [f"acc = {b.choice(*forms)};"]


@feature(Kind.WORK)
def math_call(b, scope):
    return [f"acc = {b.choice('expf', '__expf', 'sinf', 'rsqrtf', 'tanhf')}(acc);"]


@feature(Kind.WORK, weight=2)
def update_in_place(b, scope):
    return b.fenced(scope, f"io[{b.index(scope)}] {b.choice('+=', '*=')} acc;", 2)


@feature(Kind.WORK, weight=2)
def stencil(b, scope):
    pitch = b.parameter("pitch")
    center = b.variable(scope).cast("int") * pitch + b.variable(scope).cast("int")
    points = [center, center - 1, center + 1, center - pitch, center + pitch, center + pitch + 2]
    chosen = b.rng.sample(points, b.rng.randint(2, 5))
    return [line for p in chosen for line in b.fenced(scope, f"acc += a[{b.subscript(p)}];")]


@feature(Kind.WORK, weight=2)
def overlapping_strides(b, scope):
    base, lines = b.variable(scope), []
    for stride in b.rng.sample([1, 2, 3, 4, 6], b.choice(2, 3)):
        index = b.subscript(base * stride + b.rng.randint(0, 5))
        lines += b.fenced(scope, f"acc += a[{index}];")
    return lines


@feature(Kind.WORK, weight=2)
def transpose(b, scope):
    row, column = b.variable(scope), b.variable(scope)
    source = b.subscript(row * b.parameter("nx", "pitch") + column)
    target = b.subscript(column * b.parameter("ny", "pitch") + row)
    return b.fenced(scope, f"out[{target}] = a[{source}];", 2)


@feature(Kind.WORK, weight=2)
def ternary_load(b, scope):
    otherwise = b.choice("0.5f", f"b[{b.index(scope)}]")
    return b.fenced(scope, f"acc += ({b.condition(scope)}) ? a[{b.index(scope)}] : {otherwise};")


@feature(Kind.WORK)
def ternary_arithmetic(b, scope):
    return [f"acc = ({b.condition(scope)}) ? acc * alpha + 1.5f : acc - 2.0f;"]


@feature(Kind.WORK, weight=2)
def shared_memory(b, scope):
    tile = _tile(b)
    lines = b.fenced(scope, f"{tile}[{b.index_below(TILE_SIZE, scope)}] = acc;")
    if scope.depth == 0 and b.can_synchronize:
        lines.append("__syncthreads();")
    return lines + b.fenced(scope, _consume(b, f"{tile}[{b.index_below(TILE_SIZE, scope)}]"))


@feature(Kind.WORK)
def local_array(b, scope):
    name, size = b.fresh("window"), b.choice(3, 4)
    return [
        f"float {name}[{size}];",
        f"for (int e = 0; e < {size}; ++e) {name}[e] = acc = acc * alpha;",
        *b.fenced(scope, f"acc += {name}[{b.index_below(size, scope)}];", size),
    ]


@feature(Kind.WORK)
def constant_table(b, scope):
    return b.fenced(scope, _consume(b, f"coefficients[{b.index_below(TABLE_SIZE, scope)}]"))


@feature(Kind.WORK)
def device_variable(b, scope):
    element = f"device_table[{b.index_below(TABLE_SIZE, scope)}]"
    return b.fenced(scope, b.choice(_consume(b, element), f"{element} = acc;"))


@feature(Kind.WORK)
def shared_or_global(b, scope):
    name, index = b.fresh("source"), b.index_below(TILE_SIZE, scope)
    choose = f"const float *{name} = ({b.condition(scope)}) ? {_tile(b)} : a;"
    return [choose, *b.fenced(scope, f"acc += {name}[{index}];")]


@feature(Kind.WORK)
def selected_pointer(b, scope):
    name = b.fresh("source")
    choose = f"const float *{name} = ({b.condition(scope)}) ? a : {b.choice('b', 'a + 3')};"
    return [choose, *b.fenced(scope, f"acc += {name}[{b.index(scope)}];")]


@feature(Kind.WORK, weight=2)
def vector_load(b, scope):
    type_name, array, members = b.choice(
        ("float2", "reinterpret_cast<const float2 *>(a)", "xy"),
        ("float4", "reinterpret_cast<const float4 *>(a)", "xyzw"),
        ("float4", "quads", "xyzw"),
        ("char4", "pixels", "xyzw"),
    )
    return _consume_members(b, scope, type_name, f"{array}[{b.index(scope)}]", members)


@feature(Kind.WORK)
def vector_store(b, scope):
    type_name, value = b.choice(
        ("float2", "make_float2(acc, alpha)"),
        ("float4", "make_float4(acc, acc, 0.0f, alpha)"),
        ("float4", f"quads[{b.index(scope)}]"),
    )
    target = f"reinterpret_cast<{type_name} *>(out)[{b.index(scope)}]"
    return b.fenced(scope, f"{target} = {value};", 4)


@feature(Kind.WORK)
def double_precision(b, scope):
    element = f"wide[{b.index(scope)}]"
    forms = [f"acc = acc * {element} + 0.1;", f"{element} = acc;", "acc = sqrt(acc * 0.3);"]
    return b.fenced(scope, b.choice(*forms))


@feature(Kind.WORK)
def narrow_data(b, scope):
    element = f"{b.choice('bytes', 'shorts')}[{b.index(scope)}]"
    return b.fenced(scope, b.choice(f"acc += {element};", f"{element} = acc > alpha;"))


@feature(Kind.WORK, weight=2)
def array_of_structs(b, scope):
    element, members = f"particles[{b.index(scope)}]", ["x", "y", "z", "mass", "id"]
    if b.chance(0.25):
        return _consume_members(b, scope, "Particle", element, members)
    lines = []
    for member in b.rng.sample(members[:4], b.choice(1, 2, 3)):
        lines += b.fenced(scope, b.choice("acc += {};", "{} = acc;").format(f"{element}.{member}"))
    return lines


@feature(Kind.WORK)
def atomic(b, scope):
    index = b.choice(0, b.index(scope))
    call = b.choice(
        f"atomicAdd(&io[{index}], acc);",
        f"atomicAdd(&wide[{index}], (double)acc);",
        f"atomicAdd(&tile[{b.index_below(TILE_SIZE, scope)}], acc);",
        f"{b.choice('atomicAdd', 'atomicMax', 'atomicExch')}(&counters[{index}], 1);",
        f"atomicCAS(&counters[{index}], 0, 1);",
    )
    return b.fenced(scope, call, 2)


@feature(Kind.WORK)
def shuffle(b, scope):
    call = f"{b.choice('__shfl_down_sync', '__shfl_xor_sync')}(__activemask(), acc, lane)"
    return [f"for (int lane = {b.choice(1, 4)}; lane > 0; lane /= 2) acc += {call};"]


@feature(Kind.WORK)
def volatile_load(b, scope):
    return b.fenced(scope, _consume(b, f"((volatile float *)io)[{b.index(scope)}]"))


@feature(Kind.WORK, weight=2)
def read_only_load(b, scope):
    """FENCE does not hold back a load of unchanging memory, so there is one, outside all loops."""
    require(scope.depth == 0 and "read_only_load" not in b.used)
    return b.fenced(scope, _consume(b, f"__ldg(&unchanging[{b.index(scope)}])"))


@feature(Kind.WORK)
def bulk_copy(b, scope):
    count = b.choice(b.parameter("taps", "step"), b.parameter("step") + 1)
    target, size = f"&out[{b.index(scope)}]", f"sizeof(float) * ({count})"
    call = b.choice(f"memcpy({target}, &a[{b.index(scope)}], {size})", f"memset({target}, 0, 12)")
    return b.fenced(scope, f"{call};", 2 * count.high)


@feature(Kind.WORK)
def device_function(b, scope):
    count, stride = b.parameter("taps"), b.parameter("step", "pitch")
    call = f"strided_sum(&a[{b.index(scope)}], {count}, {stride}, acc)"
    return b.fenced(scope, f"acc = {call};", count.high)


@feature(Kind.WORK)
def template_functor(b, scope):
    count = b.choice(2, 3)
    functor = b.choice("Blend{alpha}", "[](float sum, float item) { return sum * item; }")
    call = f"fold<{count}>(&b[{b.index(scope)}], acc, {functor})"
    return b.fenced(scope, f"acc = {call};", count)


@feature(Kind.WORK)
def matrix_view(b, scope):
    row, column, pitch = b.variable(scope), b.value(scope), b.parameter("pitch")
    require(not (row.cast("int") * pitch.cast("int") + column.cast("int")).may_wrap)
    return b.fenced(scope, f"acc += element(view(a, {pitch}), {row}, {column});")


@feature(Kind.WORK)
def sine_and_cosine(b, scope):
    function, sine, cosine = b.choice("sincosf", "__sincosf"), b.fresh("sine"), b.fresh("cosine")
    target = b.choice(cosine, cosine, f"io[{b.index(scope)}]")
    return [
        f"float {sine}, {cosine} = alpha;",
        *b.fenced(scope, f"{function}(acc, &{sine}, &{target});"),
        f"acc = {sine} * {cosine};",
    ]


@feature(Kind.WORK)
def local_lookup_table(b, scope):
    name, size = b.fresh("neighbors"), b.choice(2, 3, 5)
    entries = ", ".join(str(b.rng.randint(-9, 40)) for _ in range(size))
    entry = Int(f"{name}[{b.index_below(size, scope)}]", -9, 40)
    return [
        f"{b.choice('const', 'constexpr', 'static const')} int {name}[] = {{{entries}}};",
        *b.fenced(scope, f"acc += a[{b.subscript(b.variable(scope) + entry)}];"),
    ]


@feature(Kind.WORK)
def parameter_array(b, scope):
    return b.fenced(scope, _consume(b, f"filter.weights[{b.index_below(4, scope)}]"))
