"""Narrow floating point through the toolkit's headers."""

from .builder import Kind, braced, feature

SCALAR_FORMS = ["h + k", "h - k", "h * k", "__hfma(h, k, k)", "__hadd_rn(h, k)", "-h"]
SCALAR_FORMS += ["__hfma_relu(h, k, h)", "__hmul_sat(h, k)", "__hmax(h, k)", "__habs(h)"]
PACKED_FORMS = ["h + k", "h - k", "h * k", "__hfma2(h, k, k)", "__hneg2(h)", "__hmin2(h, k)"]
PACKED_FORMS += ["__lowhigh2highlow(h)", "__hmul2_rn(h, k)"]
BOTH_LANES = "fmaxf(__low2float({0}), __high2float({0}))"


def _chain(b, scope, type_name, forms, from_float, to_float):
    def element(qualifier, array):
        return f"(({qualifier}{type_name} *){array})[{b.index(scope)}]"

    other = b.choice(f"{from_float}(acc * alpha)", element("const ", "a"))
    lines = b.fenced(scope, f"{type_name} h = {from_float}(acc), k = {other};")
    lines += [f"h = {form};" for form in b.rng.sample(forms, b.choice(1, 2, 3))]
    if b.chance(0.4):
        lines += b.fenced(scope, f"{element('', 'out')} = h;")
    # Using k here keeps its load alive when no form above took it.
    return braced("", [*lines, f"acc = ({to_float.format('h')} + {to_float.format('k')}) * acc;"])


@feature(Kind.WORK)
def half_arithmetic(b, scope):
    return _chain(b, scope, "__half", SCALAR_FORMS, "__float2half", "__half2float({})")


@feature(Kind.WORK)
def half2_arithmetic(b, scope):
    return _chain(b, scope, "__half2", PACKED_FORMS, "__float2half2_rn", BOTH_LANES)


@feature(Kind.WORK)
def bfloat_arithmetic(b, scope):
    return _chain(b, scope, "__nv_bfloat16", SCALAR_FORMS, "__float2bfloat16", "float({})")


@feature(Kind.WORK)
def bfloat2_arithmetic(b, scope):
    return _chain(b, scope, "__nv_bfloat162", PACKED_FORMS, "__float2bfloat162_rn", BOTH_LANES)


@feature(Kind.WORK)
def fp8_conversion(b, scope):
    type_name = b.choice("__nv_fp8_e4m3", "__nv_fp8_e5m2")
    element = f"(({type_name} *)bytes)[{b.index(scope)}]"
    forms = [f"acc += float({element});", f"{element} = {type_name}(acc);"]
    return b.fenced(scope, b.choice(*forms, f"acc = float({type_name}(acc));"))


@feature(Kind.WORK)
def half_atomic(b, scope):
    type_name, convert = b.choice(("__half", "__float2half"), ("__half2", "__float2half2_rn"))
    array, index = b.choice(("io", b.index(scope)), ("tile", b.index_below(512, scope)))
    return b.fenced(scope, f"atomicAdd(&(({type_name} *){array})[{index}], {convert}(acc));", 2)
