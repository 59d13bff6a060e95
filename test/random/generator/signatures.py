"""Gives a kernel's body the parameters it mentions: plain, in a struct, or of a template."""

import re

from .builder import braced
from .tensor_maps import making

OTHER_PARAMETERS = {
    "a": "const float *",
    "b": "const float *",
    "unchanging": "const float *",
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
    "filter": "Filter ",
    "alpha": "float ",
}
# Matching strings whole keeps the words of inline PTX from being taken for names.
STRING_OR_NAME = re.compile(r'"[^"]*"|\w+')


def mentions(lines, name):
    return any(name in STRING_OR_NAME.findall(line) for line in lines)


def _gather_in_struct(b, declared):
    """Takes some parameters out of `declared`. Returns the members, and each one's new spelling."""
    chosen = b.rng.sample(list(declared), b.rng.randint(1, len(declared)))
    members, paths = [], {}
    for type_name, array in (("int ", "sizes"), ("const float *", "inputs")):
        alike = [n for n in chosen if declared[n] == f"{type_name}{n}"]
        if alike and b.chance(0.4):
            b.used.add("array_in_struct_parameter")
            members.append(f"{type_name}{array}[{len(alike)}];")
            paths |= {n: f"p.{array}[{position}]" for position, n in enumerate(alike)}
    members += [f"{declared[n]};" for n in chosen if n not in paths]
    for name in chosen:
        del declared[name]
    return members, {n: f"p.{n}" for n in chosen} | paths


def define(b, name, lines):
    """Returns what precedes the kernel, its definition, and its integers' and maps' values."""
    integers = {n: value for n, value in b.parameters.items() if mentions(lines, n)}
    declared = {n: f"{t}{n}" for n, t in OTHER_PARAMETERS.items() if mentions(lines, n)}
    declared |= {n: f"{value.type} {n}" for n, value in integers.items()}
    args = {n: value.low for n, value in integers.items()}
    maps = [m for m in b.maps if mentions(lines, m.name)]
    if b.makes_maps:
        lines = [line for m in maps for line in making(m)] + lines
        declared |= {n: f"char *{n}" for m in maps for n in (f"{m.name}_room", f"{m.name}_data")}
        maps = []
    declared |= {m.name: m.declaration for m in maps}

    preamble, paths = [], {}
    if b.chance(0.2):
        b.used.add("struct_parameter")
        members, paths = _gather_in_struct(b, declared)
        preamble = braced(f"struct {name}_args", members, ";")
        declared["p"] = f"{name}_args p"
        lines = [STRING_OR_NAME.sub(lambda m: paths.get(m[0], m[0]), line) for line in lines]
        args = {paths.get(n, n): value for n, value in args.items()}

    for m in maps:
        path = paths.get(m.name, m.name)
        args |= {f"{path}.{key}": value for key, value in m.contents.items()}
    # A copy needs the address of the parameter itself.
    for holder in {"p" if m.name in paths else m.name for m in maps if not m.is_pointer}:
        declared[holder] = f"const __grid_constant__ {declared[holder]}"

    if "taps" in args and b.chance(0.3):
        b.used.add("template_kernel")
        template, taps = f"template <{declared.pop('taps')}>", args.pop("taps")
        signature = ", ".join(declared.values())
        definition = braced(f"{template} __global__ void {name}({signature})", lines)
        instance = f"template __global__ void {name}<{taps}>({signature});"
        return preamble, [*definition, instance], args
    return preamble, braced(f"__global__ void {name}({', '.join(declared.values())})", lines), args
