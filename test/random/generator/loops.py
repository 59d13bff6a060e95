"""Loops. Only a loop's header changes its variable, so `continue` is safe in any body."""

from .builder import Kind, braced, feature
from .integers import ADDITIVE, LIMITS, Int, as_int, extremum, require
from .work import TILE_SIZE


def _body(b, scope, variable, trips):
    return b.block(scope.nested(variable, times=trips, can_break=True))


def _extent(b):
    return b.choice(as_int(b.rng.randint(2, 6)), b.parameter("taps", "taps", "width", "ny"))


def counted(b, scope, start, stop, step=1, type_name="int", inclusive=False):
    """for (i = start; i < stop; i += step)"""
    start, stop, step = (as_int(value).cast(type_name) for value in (start, stop, step))
    require(step.low > 0 and stop.high + step.high <= LIMITS[type_name][1])
    last = stop.high if inclusive else stop.high - 1
    require(last >= start.low)
    i = Int(b.fresh("i"), start.low, last, type_name, may_wrap=start.may_wrap or stop.may_wrap)
    test = f"{i} {'<=' if inclusive else '<'} {stop.operand(ADDITIVE)}"
    advance = f"++{i}" if step.text == "1" else f"{i} += {step}"
    body = _body(b, scope, b.noted(i), (last - start.low) // step.low + 1)
    return braced(f"for ({type_name} {i} = {start}; {test}; {advance})", body)


@feature(Kind.CONTROL, weight=3, basic=True)
def simple_loop(b, scope):
    return counted(b, scope, 0, _extent(b))


@feature(Kind.CONTROL, weight=2)
def stepped_loop(b, scope):
    start, step = b.choice(0, 1, b.parameter("shift")), b.choice(1, 2, 3, b.parameter("step"))
    type_name = b.choice("int", "unsigned", "long", "size_t")
    return counted(b, scope, start, _extent(b), step, type_name, inclusive=b.chance(0.5))


@feature(Kind.CONTROL, weight=3)
def grid_stride_loop(b, scope):
    stride = b.builtins["gridDim.x"] * b.builtins["blockDim.x"]
    type_name = b.choice("int", "int", "unsigned", "size_t")
    return counted(b, scope, b.builtins["x"], b.parameter("total", "nx"), stride, type_name)


@feature(Kind.CONTROL, weight=3)
def block_stride_loop(b, scope):
    start, stride = b.choice(("threadIdx.x", "blockDim.x"), ("blockIdx.x", "gridDim.x"))
    stop = b.parameter("nx", "pitch", "width")
    return counted(b, scope, b.builtins[start], stop, b.builtins[stride])


@feature(Kind.CONTROL, weight=3)
def triangular_loop(b, scope):
    edge = b.variable(scope)
    start, stop = b.choice((0, edge), (edge, b.parameter("nx", "taps")), (edge + 1, _extent(b)))
    return counted(b, scope, start, stop, b.choice(1, 1, 2, 7), inclusive=b.chance(0.4))


@feature(Kind.CONTROL)
def computed_bounds_loop(b, scope):
    return counted(b, scope, b.choice(0, b.value(scope)), b.value(scope), b.choice(1, 4, 32))


@feature(Kind.CONTROL, weight=2)
def ragged_chunk_loop(b, scope):
    name, chunk = b.fresh("i"), b.parameter("taps", "step").cast("int")
    first = b.variable(scope).cast("int") * chunk
    stop = extremum(min, first + chunk, b.parameter("total", "nx").cast("int"))
    i = Int(name, first.low, (first + chunk).high)
    return braced(f"for (int {i} = {first}; {i} < {stop}; ++{i})", _body(b, scope, i, chunk.high))


@feature(Kind.CONTROL)
def narrow_loop(b, scope):
    if b.chance(0.6):
        return counted(b, scope, 0, _extent(b), type_name=b.choice("short", "unsigned char"))
    i = b.noted(Int(b.fresh("i"), 0, 255, "unsigned char", may_wrap=True))
    return braced(f"for (unsigned char {i} = 253; {i} != 2; ++{i})", _body(b, scope, i, 5))


@feature(Kind.CONTROL, weight=2)
def count_down_loop(b, scope):
    top = b.choice(_extent(b), b.variable(scope)).cast("int")
    require(top.low >= 0)
    type_name, header = b.choice(
        ("int", "{i} = {top} - 1; {i} >= 0; --{i}"),
        ("int", "{i} = {top}; {i} > 0; {i} -= 2"),
        ("unsigned", "{i} = {top}; {i}-- > 0;"),
        ("unsigned", "{i} = {top} - 1; {i} < {top}; --{i}"),
    )
    i = Int(b.fresh("i"), 0, top.high, type_name)
    return braced(f"for ({type_name} {header.format(i=i, top=top)})", _body(b, scope, i, top.high))


@feature(Kind.CONTROL)
def not_equal_loop(b, scope):
    start, trips, step = b.variable(scope).cast("int"), _extent(b).cast("int"), b.choice(1, 2)
    stop = start + trips * step
    i = Int(b.fresh("i"), start.low, stop.high)
    header = f"for (int {i} = {start}; {i} != {stop}; {i} += {step})"
    return braced(header, _body(b, scope, i, trips.high))


@feature(Kind.CONTROL)
def do_while_loop(b, scope):
    start, stop = b.choice(as_int(0), b.variable(scope)).cast("int"), _extent(b).cast("int")
    require(not start.may_wrap and start.high < 2**30)
    i = Int(b.fresh("i"), start.low, max(start.high, stop.high))
    body = _body(b, scope, i, stop.high - start.low)
    return [f"int {i} = {start};", *braced("do", body, f" while (++{i} < {stop});")]


@feature(Kind.CONTROL, weight=2)
def halving_loop(b, scope):
    top = b.choice(b.builtins["blockDim.x"] // 2, b.parameter("width"), as_int(16))
    s = Int(b.fresh("s"), 1, max(top.high, 1), b.choice("int", "unsigned"))
    body = _body(b, scope, s, top.high.bit_length())
    if b.chance(0.6):
        body = braced(f"if ({b.builtins['threadIdx.x']} < {s})", body)
    return braced(f"for ({s.type} {s} = {top}; {s} > 0; {s} {b.choice('>>= 1', '/= 2')})", body)


@feature(Kind.CONTROL, weight=2)
def doubling_loop(b, scope):
    top = b.choice(b.builtins["blockDim.x"], b.parameter("width", "nx"))
    s = Int(b.fresh("s"), 1, top.high, b.choice("int", "unsigned"))
    header = f"for ({s.type} {s} = 1; {s} < {top}; {s} {b.choice('<<= 1', '*= 2', '*= 3')})"
    return braced(header, _body(b, scope, s, top.high.bit_length()))


@feature(Kind.CONTROL)
def variable_after_loop(b, scope):
    """An unrolled main loop and the remainder loop that picks up after it."""
    start = b.choice(as_int(0), b.variable(scope)).cast("int")
    stop, step = b.parameter("width", "taps", "ny").cast("int"), b.choice(2, 3, 4)
    require(not start.may_wrap and start.high < 2**30)
    i = Int(b.fresh("i"), start.low, max(start.high, stop.high))
    trips = stop.high - start.low
    main = _body(b, scope, i, trips // step)
    lines = [f"int {i} = {start};", *braced(f"for (; {i} + {step} <= {stop}; {i} += {step})", main)]
    if b.chance(0.5):
        return lines + b.fenced(scope, f"acc += b[{i}];")
    return lines + braced(f"for (; {i} < {stop}; ++{i})", _body(b, scope, i, trips))


@feature(Kind.CONTROL, weight=2)
def pointer_loop(b, scope):
    p, end, trips = b.fresh("cursor"), b.fresh("end"), _extent(b).cast("int")
    step = b.choice(as_int(1), as_int(2), b.parameter("pitch").cast("int"))
    inner = scope.nested(times=trips.high, can_break=True)
    body = b.fenced(inner, f"acc += *{p};") + (b.block(inner) if b.chance(0.4) else [])
    declarations = f"const float *{p} = &a[{b.index(scope)}], *{end} = {p} + {trips * step}"
    return braced(f"for ({declarations}; {p} {b.choice('<', '!=')} {end}; {p} += {step})", body)


@feature(Kind.CONTROL)
def second_induction_variable(b, scope):
    """An offset that advances on every trip, or only on some."""
    start, trips = b.variable(scope).cast("int"), _extent(b).cast("int")
    step = b.parameter("step", "pitch").cast("int")
    i = Int(b.fresh("i"), 0, trips.high)
    at = Int(b.fresh("at"), start.low, (start + trips * step).high)
    inner = scope.nested(i, at, times=trips.high, can_break=True)
    amount = b.choice(step, step, f"({i} & 1) ? {step} : 0")
    header = f"for (int {i} = 0, {at} = {start}; {i} < {trips}; ++{i}, {at} += {amount})"
    return braced(header, b.block(inner))


@feature(Kind.CONTROL, weight=2)
def tile_loop(b, scope):
    """Stages a ragged tile in shared memory between barriers, as a tiled GEMM does."""
    require(scope.depth == 0 and b.can_synchronize)
    lane, width = b.builtins["threadIdx.x"], b.builtins["blockDim.x"].low
    stop = b.parameter("nx", "width").cast("int")
    base = Int(b.fresh("base"), 0, stop.high)
    inner = scope.nested(base, times=stop.high // width + 1, can_return=False)
    source = b.subscript(b.variable(scope) * b.parameter("pitch") + base + lane)
    body = [
        *b.fenced(inner, f"tile[{lane}] = {base + lane} < {stop} ? a[{source}] : 0.0f;", 2),
        "__syncthreads();",
        *b.fenced(inner, f"acc += tile[{b.index_below(TILE_SIZE, inner)}];"),
        *b.block(inner, statements=1),
        "__syncthreads();",
    ]
    return braced(f"for (int {base} = 0; {base} < {stop}; {base} += {width})", body)


@feature(Kind.CONTROL)
def goto_loop(b, scope):
    label, done, trips = b.fresh("again"), b.fresh("done"), _extent(b).cast("int")
    i = Int(b.fresh("i"), 0, trips.high - 1)
    inner = scope.nested(i, times=trips.high, can_break=False)
    body = braced(f"{label}:", b.block(inner))
    if b.chance(0.5):
        body.append(f"if ({b.condition(inner)}) goto {done};")
    return braced("", [f"int {i} = 0;", *body, f"if (++{i} < {trips}) goto {label};", f"{done}:;"])


@feature(Kind.CONTROL, weight=2)
def two_exit_loop(b, scope):
    """A search: what follows depends on where, and by which exit, the loop was left."""
    trips = _extent(b).cast("int")
    i = Int(b.fresh("i"), 0, trips.high)
    inner = scope.nested(i, times=trips.high, can_break=True)
    body = [f"if ({b.condition(inner)}) break;", *b.block(inner, statements=1)]
    lines = [f"int {i} = 0;", *braced(f"for (; {i} < {trips}; ++{i})", body)]
    after = b.fenced(scope, f"acc += b[{i}];") + b.block(scope.nested(i), statements=1)
    return lines + braced(b.choice("", f"if ({i} < {trips})", f"if ({i} == {trips})"), after)
