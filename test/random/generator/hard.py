"""Non-affine and data-dependent code, where an answer need only be honest about its accuracy."""

from .builder import Kind, braced, feature
from .integers import Int
from .loops import counted


def _loaded_integer(b, scope):
    # The reference executor reads unwritten integers as 0 to 15, and nothing writes `indices`.
    loaded = Int(b.fresh("loaded"), 0, 15)
    lines = b.fenced(scope, f"int {loaded} = indices[{b.index(scope)}];")
    return loaded, [*lines, f"acc += {loaded};"]


def _nonlinear(b, scope):
    first, second = b.variable(scope), b.variable(scope)
    divisor = (second & 7) + 1
    return b.noted(b.choice(first * second, first * (first + 1) // 2, first % divisor))


@feature(Kind.HARD)
def non_affine_index(b, scope):
    i = Int(b.fresh("i"), 0, 2)
    inner = scope.nested(i, times=3)
    access = b.choice("acc += a[{}];", "io[{}] = acc;").format(b.subscript(_nonlinear(b, inner)))
    return braced(f"for (int {i} = 0; {i} < 3; ++{i})", b.fenced(inner, access))


@feature(Kind.HARD)
def non_affine_branch(b, scope):
    value = _nonlinear(b, scope)
    return braced(f"if ({value} < {b.parameter('total', 'width')})", b.block(scope.nested()))


@feature(Kind.HARD)
def non_affine_loop(b, scope):
    i, limit = Int(b.fresh("i"), 0, 8), b.variable(scope).cast("int") % 64
    body = b.block(scope.nested(i, times=8, can_break=True))
    return braced(f"for (int {i} = 0; {i} * {i} < {limit}; ++{i})", body)


@feature(Kind.HARD)
def gather_scatter(b, scope):
    loaded, lines = _loaded_integer(b, scope)
    index = b.subscript(b.choice(loaded, loaded * b.parameter("pitch") + b.variable(scope)))
    access = b.choice("acc += a[{}];", "io[{}] = acc;", "atomicAdd(&counters[{}], 1);")
    return lines + b.fenced(scope, access.format(index)) + b.block(scope.nested(loaded))


@feature(Kind.HARD)
def branch_on_data(b, scope):
    loaded, lines = _loaded_integer(b, scope)
    condition = b.choice(f"{loaded} < 6", f"{loaded} == 0", "acc > 7.0f")
    lines += braced(f"if ({condition})", b.block(scope.nested()))
    return lines + (braced("else", b.block(scope.nested())) if b.chance(0.4) else [])


@feature(Kind.HARD)
def loop_on_data(b, scope):
    loaded, lines = _loaded_integer(b, scope)
    return lines + counted(b, scope, *b.choice((0, loaded), (loaded, 12)))


@feature(Kind.HARD)
def break_on_data(b, scope):
    i = Int(b.fresh("i"), 0, 5)
    inner = scope.nested(i, times=6, can_break=True)
    loaded, lines = _loaded_integer(b, inner)
    body = [*lines, f"if ({loaded} < 4) break;", *b.block(inner)]
    return braced(f"for (int {i} = 0; {i} < 6; ++{i})", body)


@feature(Kind.HARD)
def index_through_memory(b, scope):
    """The value is known to whoever follows the store, and data to whoever does not."""
    name, stored = b.fresh("slots"), b.variable(scope).cast("int") % 16
    slot = b.index_below(2, scope)
    lines = [f"int {name}[2] = {{{stored}, 3}};"]
    return lines + b.fenced(scope, f"acc += a[{name}[{slot}]];")
