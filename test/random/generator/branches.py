"""Control flow other than loops."""

from .builder import Kind, braced, feature
from .integers import either, require


@feature(Kind.CONTROL, weight=3, basic=True)
def branch(b, scope):
    return braced(f"if ({b.condition(scope)})", b.block(scope.nested()))


@feature(Kind.CONTROL, weight=2)
def if_else(b, scope):
    openings = [f"if ({b.condition(scope)})", "else"]
    if b.chance(0.3):
        openings.insert(1, f"else if ({b.condition(scope)})")
    return [line for opening in openings for line in braced(opening, b.block(scope.nested()))]


@feature(Kind.CONTROL)
def switch(b, scope):
    selector = b.choice(b.variable(scope), b.value(scope) % 4)
    labels = [f"case {n}:" for n in b.rng.sample(range(4), 2)] + ["default:"] * b.choice(0, 1)
    lines = []
    for label in labels:
        body = b.block(scope.nested(can_break=False), statements=1)
        lines += braced(label, body, b.choice(" break;", " break;", ""))
    return braced(f"switch ({selector})", lines)


@feature(Kind.CONTROL)
def early_return(b, scope):
    require(scope.can_return)
    b.can_synchronize = False
    keep = b.fenced(scope, f"out[{b.index(scope)}] = acc;")
    return braced(f"if ({b.condition(scope)})", [*keep, "return;"])


@feature(Kind.CONTROL, weight=4)
def loop_break(b, scope):
    require(scope.can_break)
    return [f"if ({b.condition(scope)}) break;", *b.block(scope.nested())]


@feature(Kind.CONTROL, weight=4)
def loop_continue(b, scope):
    require(scope.can_break)
    return [f"if ({b.condition(scope)}) continue;", *b.block(scope.nested())]


@feature(Kind.CONTROL)
def reassigned_variable(b, scope):
    name, first, second = b.fresh("at"), b.value(scope), b.value(scope)
    merged = b.noted(either(name, first, second))
    return [
        f"{merged.type} {name} = {first};",
        f"if ({b.condition(scope)}) {name} = {second};",
        *b.block(scope.nested(merged)),
    ]


@feature(Kind.CONTROL)
def capturing_lambda(b, scope):
    name, first, second = b.fresh("visit"), b.value(scope), b.value(scope)
    argument = b.noted(either(b.fresh("at"), first, second))
    body = b.block(scope.nested(argument, times=2, can_break=False, can_return=False))
    definition = braced(f"auto {name} = [&]({argument.type} {argument})", body, ";")
    return [*definition, f"{name}({first});", f"{name}({second});"]
