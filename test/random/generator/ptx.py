"""Hand-written PTX: predicates, address arithmetic, memory, atomics and asynchronous copies."""

from .assembly import asm, registers, shared_address
from .builder import Kind, feature
from .integers import Int, either, require

ACC = ("+f", "acc")


def _word(b, scope):
    value = b.value(scope).cast("int")
    require(value.low > -(2**24) and value.high < 2**24)
    return b.noted(value)


def _guarded(b, scope, statements, outputs, inputs):
    """Half of the time, puts the last statement under a predicate on an index."""
    if b.chance(0.5):
        return asm(b, statements, outputs, inputs)
    b.used.add("ptx_predicate")
    tested, first = _word(b, scope), len(outputs) + len(inputs)
    limit = b.rng.randint(tested.low, tested.high)
    relation = b.choice("lt.s32", "le.s32", "gt.s32", "ge.u32", "lo.u32", "eq.b32", "ne.s32")
    test = [".reg .pred p, q", f"setp.{relation} p, %{first}, {b.choice(limit, f'%{first + 1}')}"]
    if b.chance(0.25):
        test += [f"setp.ne.s32 q, %{first}, 1", f"{b.choice('and', 'or', 'xor')}.pred p, p, q"]
    statements = [*test, *statements[:-1], f"@{b.choice('p', '!p')} {statements[-1]}"]
    return asm(b, statements, outputs, [*inputs, ("r", tested), ("r", limit)])


def _location(b, scope, array):
    """A state space, an operand that is aligned to 16 bytes, and an offset from it."""
    offset = b.choice("", "", "+16", " + 0x20")
    if b.chance(0.3):
        return b.choice(".shared", ".shared::cta"), ("r", shared_address(b, scope)), offset
    pointer = ("l", f"&{array}[{b.subscript(b.value(scope) * 4)}]")
    return b.choice(".global", ".global", ""), pointer, b.choice(offset, offset, "+-16")


@feature(Kind.WORK, weight=2)
def ptx_load(b, scope):
    space, pointer, offset = _location(b, scope, "a")
    count, name = b.choice(1, 1, 2, 4), b.fresh("got")
    cache = b.choice("", ".nc", ".cg", ".L1::no_allocate") if space == ".global" else ""
    vector, targets = (f".v{count}", registers(0, count)) if count > 1 else ("", "%0")
    load = f"ld{space}{cache}{vector}.{b.choice('f32', 'b32')} {targets}, [%{count}{offset}]"
    outputs = [("+f", f"{name}[{n}]") for n in range(count)]
    return [
        f"float {name}[{count}] = {{}};",
        *b.fenced(scope, _guarded(b, scope, [load], outputs, [pointer]), count),
        f"acc += {name}[0];",
    ]


@feature(Kind.WORK, weight=2)
def ptx_store(b, scope):
    space, pointer, offset = _location(b, scope, "out")
    form, value, operand = b.choice(
        ("f32", "%1", ("f", "acc")),
        ("v2.f32", "{%1, %1}", ("f", "acc")),
        ("v4.b32", "{%1,%1,%1,%1}", ("f", "acc")),
        ("v2.f64", "{%1, %1}", ("d", "(double)acc")),
        (b.choice("u8", "b16"), "%1", ("h", "(short)(acc > alpha)")),
    )
    store = f"st{space}.{form} [%0{offset}], {value}"
    return b.fenced(scope, _guarded(b, scope, [store], [], [pointer, operand]), 4)


@feature(Kind.WORK)
def ptx_atomic(b, scope):
    space, pointer, offset = _location(b, scope, "io")
    at = f"[%1{offset}]"
    statements = b.choice(
        [f"atom{space}.add.f32 %0, {at}, %0"],
        [f"red.relaxed.gpu{space}.add.f32 {at}, %0"],
        [".reg .f64 d", "cvt.f64.f32 d, %0", f"red{space}.add.f64 {at}, d"],
        [".reg .b32 h", "cvt.rn.f16x2.f32 h, %0, %0", f"red{space}.add.noftz.f16x2 {at}, h"],
        [f"red{space}.{b.choice('add.u32', 'max.s32', 'or.b32', 'add.u64')} {at}, 1"],
        [".reg .b32 old", f"atom{space}.cas.b32 old, {at}, 0, 1"],
        [f"atom{space}.exch.b32 %0, {at}, %0"],
        *([[f"red.global.add.v2.f32 {at}, {{%0, %0}}"]] if space == ".global" else []),
    )
    return b.fenced(scope, _guarded(b, scope, statements, [ACC], [pointer]), 4)


@feature(Kind.WORK, weight=2)
def ptx_real_arithmetic(b, scope):
    forms = ["add.{} %0, %0, %1", "mul.rn.{} %0, %0, %1", "sub.{} %0, %1, %0", "max.{} %0, %0, %1"]
    forms += ["fma.rn.{} %0, %0, %1, %1", "div.rn.{} %0, %0, %1", "sqrt.rn.{} %0, %0"]
    forms += ["neg.{} %0, %0"]
    if b.chance(0.3):
        name = b.fresh("precise")
        statements = [form.format("f64") for form in b.rng.sample(forms, b.choice(1, 3))]
        call = _guarded(b, scope, statements, [("+d", name)], [("d", "(double)alpha")])
        return [f"double {name} = acc;", call, f"acc = {name};"]
    forms += ["ex2.approx.ftz.{} %0, %0", "div.approx.{} %0, %1, %0"]
    forms += ["fma.rn.{} %0, %0, 0f40400000, %1"]
    statements = [form.format("f32") for form in b.rng.sample(forms, b.choice(1, 3))]
    return [_guarded(b, scope, statements, [ACC], [("f", "alpha")])]


@feature(Kind.WORK, weight=3)
def ptx_address_arithmetic(b, scope):
    first, second, lane = _word(b, scope), _word(b, scope), Int("lane", 0, 31)
    pitch = b.parameter("pitch", "taps").cast("int")
    statements, result = b.choice(
        (["add.s32 t, %1, %2"], first + second),
        (["mul.lo.s32 t, %1, %3", "sub.s32 t, t, 2"], first * pitch - 2),
        (["mad.lo.s32 t, %1, %3, %2"], first * pitch + second),
        (["shl.b32 t, %1, 2"], first * 4),
        (["shr.s32 t, %1, 2"], first >> 2),
        (["and.b32 t, %1, 0x1f"], first & 31),
        (
            [".reg .pred p", "setp.lt.s32 p, %1, %3", "selp.s32 t, %1, %2, p"],
            either("", first, second),
        ),
        (["mov.u32 t, %%laneid", "mad.lo.s32 t, %1, 32, t"], first * 32 + lane),
        (["mov.b32 t, %1", "{", ".reg .b32 t", "mov.b32 t, 7", "}"], first),
        ([".reg .b16 h", "cvt.u16.u32 h, %1", "cvt.s32.s16 t, h"], first.cast("short")),
    )
    b.subscript(result)
    statements, inputs = [".reg .b32 t", *statements], [("r", first), ("r", second), ("r", pitch)]
    name = b.fresh("computed")
    if b.chance(0.5):
        call = asm(b, [*statements, "mov.b32 %0, t"], [("=r", name)], inputs)
        return [f"int {name};", call, *b.fenced(scope, f"acc += a[{name}];")]
    statements += [".reg .b64 at"] + b.choice(
        ["cvt.s64.s32 at, t", "shl.b64 at, at, 2", "add.s64 at, %4, at"],
        ["mul.wide.s32 at, t, 4", "add.u64 at, at, %4"],
        ["mad.wide.s32 at, t, 4, %4"],
    )
    call = asm(b, [*statements, "ld.global.f32 %0, [at+4]"], [("=f", name)], [*inputs, ("l", "a")])
    return [f"float {name};", *b.fenced(scope, call), f"acc += {name};"]


@feature(Kind.WORK)
def ptx_shuffle_predicate(b, scope):
    """One step of a warp scan or reduction, which adds only where the source lane exists."""
    mode, width = b.choice("up", "down", "down", "bfly"), b.choice(32, 32, 16, 8)
    last = 0 if mode == "up" else b.choice(width - 1, width - 1, width - 3)
    control, name = (32 - width) << 8 | last, b.fresh("distance")
    statements = [
        ".reg .f32 other",
        ".reg .pred p",
        f"shfl.sync.{mode}.b32 other|p, %0, %1, {b.choice('%2', control)}, %3",
        "@p add.f32 %0, other, %0",
    ]
    call = asm(b, statements, [ACC], [("r", name), ("r", control), ("r", "__activemask()")])
    return [f"for (int {name} = 1; {name} < {b.choice(2, width)}; {name} *= 2) {call}"]


@feature(Kind.WORK, weight=2)
def async_copy(b, scope):
    size = b.choice(4, 8, 16)
    cache = b.choice("ca", "cg") if size == 16 else "ca"
    copy = f"cp.async.{cache}.shared.global{b.choice('', '.L2::128B')} [%0], [%1], "
    inputs = [("r", shared_address(b, scope)), ("l", f"&a[{b.subscript(b.value(scope) * 4)}]")]
    inputs.append(("n", size))
    copy += b.choice("%2", str(size))
    if b.chance(0.6):
        b.used.add("async_copy_source_size")
        copy += ", %3"
        inputs.append(("r", b.choice(size // 2, 0, f"({b.condition(scope)}) ? {size} : 0")))
    wait = asm(b, ["cp.async.commit_group", b.choice("cp.async.wait_group 0", "cp.async.wait_all")])
    return [*b.fenced(scope, _guarded(b, scope, [copy], [], inputs), 8), wait]


@feature(Kind.WORK)
def bulk_async_copy(b, scope):
    chunks = b.choice(Int("2", 2, 2), b.parameter("taps", "step"), b.index_below(4, scope) + 1)
    size = (chunks * 16).cast("unsigned")
    index, shared = b.subscript(b.value(scope) * 4), ("r", shared_address(b, scope))
    if b.chance(0.5):
        copy = "global.shared::cta.bulk_group [%0], [%1], %2"
        inputs = [("l", f"&out[{index}]"), shared, ("r", size)]
    else:
        copy = "shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3]"
        inputs = [shared, ("l", f"&a[{index}]"), ("r", size), ("r", "shared_address(&arrivals)")]
    call = _guarded(b, scope, [f"cp.async.bulk.{copy}"], [], inputs)
    return b.fenced(scope, call, size.high // 2)
