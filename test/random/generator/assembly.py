"""Spells inline PTX in CUDA source."""


def asm(b, statements, outputs=(), inputs=()):
    """Operands are (constraint, expression) pairs. The layout of the text varies at random."""
    separator = b.choice("; ", r";\n\t", r"; // st.global.f32 [x], y; {\n", "; /* add.f32; } */ ")
    text = "".join(s + (" " if s in "{}" else separator) for s in statements)
    if len(statements) > 1 or b.chance(0.2):
        text = f"{{ {text}}}"
    written, read = (
        ", ".join(f'"{constraint}"({value})' for constraint, value in operands)
        for operands in (outputs, inputs)
    )
    return f'asm volatile("{text}" : {written} : {read} : "memory");'


def registers(first, count):
    return "{" + ", ".join(f"%{first + n}" for n in range(count)) + "}"


def shared_address(b, scope, plus=0):
    """A 32-bit address aligned to 16 bytes, with room for 512 bytes after it."""
    tile = b.choice("tile", "dynamic_tile")
    slot = b.index_below(128, scope)
    slot = slot + plus if plus else slot
    if b.chance(0.5):
        return f"shared_address(&{tile}[{slot * 4}])"
    return f"shared_address({tile}) + {(slot * 16).cast('unsigned')}"
