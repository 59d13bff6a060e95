"""Shared-memory patterns that differ in their bank conflicts.

Each has an array of its own, both written and read so that neither access is dead.
"""

from .builder import Kind, feature

# How to write an element from `acc`, and the members that a read must use.
ELEMENTS = {
    "unsigned char": ("acc > alpha", [""]),
    "short": ("acc > alpha", [""]),
    "float": ("acc", [""]),
    "double": ("acc", [""]),
    "float2": ("make_float2(acc, alpha)", [".x", ".y"]),
    "float4": ("make_float4(acc, acc, alpha, acc)", [".x", ".y", ".z", ".w"]),
}


def _below(b, scope, size):
    """Mostly a bare variable, as in real tiles."""
    if b.chance(0.25):
        return b.index_below(size, scope)
    value = b.choice(b.builtins["threadIdx.x"], b.variable(scope))
    if value.low < 0:
        value = b.builtins["threadIdx.x"]
    return b.noted(value if value.high < size else value % size)


def _cell(b, scope, side):
    if b.chance(0.5):
        return _below(b, scope, side), _below(b, scope, side)
    flat = _below(b, scope, side * side)
    return flat // side, flat % side


def _exchange(b, scope, extents, written, read):
    type_name = b.choice("float", "float", *ELEMENTS)
    value, members = ELEMENTS[type_name]
    array, item = b.fresh("staged"), b.fresh("item")
    b.used.add(f"shared_{type_name.split()[-1]}")
    lines = [f"__shared__ {type_name} {array}{extents};"]
    lines += b.fenced(scope, f"{array}{written} = {value};", len(members))
    if scope.depth == 0 and b.can_synchronize:
        lines.append("__syncthreads();")
    lines += b.fenced(scope, f"{type_name} {item} = {array}{read};", len(members))
    return lines + [f"acc += {item}{member};" for member in members]


@feature(Kind.WORK, weight=2)
def strided_tile(b, scope):
    written, read = (
        _below(b, scope, 64) * b.choice(1, 2, 3, 4, 8, 16, 32, b.parameter("step"))
        + b.choice(0, 0, 1, 5)
        for _ in range(2)
    )
    size = max(written.high, read.high) + 1
    return _exchange(b, scope, f"[{size}]", f"[{written}]", f"[{read}]")


def _transposed(b, scope, padding):
    side = b.choice(8, 16, 32)
    row, column = _cell(b, scope, side)
    extents = f"[{side}][{side + padding}]"
    return _exchange(b, scope, extents, f"[{row}][{column}]", f"[{column}][{row}]")


@feature(Kind.WORK)
def transposed_tile(b, scope):
    return _transposed(b, scope, 0)


@feature(Kind.WORK)
def padded_tile(b, scope):
    return _transposed(b, scope, b.choice(1, 1, 2, 4))


@feature(Kind.WORK)
def swizzled_tile(b, scope):
    side = b.choice(8, 16, 32)
    row, column = _cell(b, scope, side)
    mask = b.choice(side - 1, 7, 3)
    written, read = (f"[{y}][{x ^ (y & mask)}]" for y, x in ((row, column), (column, row)))
    return _exchange(b, scope, f"[{side}][{side}]", written, read)
