"""Fails if a file-local function has a namesake in another file of its folder.

A folder is compiled as one unit, so the two would be overloads, and a call could silently go to
the one that its own file cannot see.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

ANONYMOUS = re.compile(r"^namespace \{$.*?^\} // namespace$", re.M | re.S)
# clang-format indents all but what is declared at the level of a namespace.
FUNCTION = re.compile(r"^(?=[a-zA-Z])(?!\w+:$)([^;{}=(]*?)([\w:]+)\(", re.M)
# LLVM finds these by their argument's type, which tells them apart.
OVERLOADED = {"fromJSON", "toJSON", "static_assert"}


def functions_of(text):
    """Each name, and whether it is local to the file."""
    text = re.sub(r"//(?! namespace$).*", "", text, flags=re.M)
    for part, is_local in [(ANONYMOUS.sub("", text), False)] + [
        (part, True) for part in ANONYMOUS.findall(text)
    ]:
        for before, name in FUNCTION.findall(part):
            if "::" not in name and not name.isupper() and name not in OVERLOADED:
                yield name, is_local or "static" in before.split()


places, local = defaultdict(set), set()
for folder in sys.argv[1:]:
    files = list(Path(folder).rglob("*.cpp"))
    assert files, f"{folder} has no sources"
    for path in files:
        for name, is_local in functions_of(path.read_text()):
            places[path.parent, name].add(str(path))
            if is_local:
                local.add((path.parent, name))
clashes = sorted((key[1], sorted(places[key])) for key in local if len(places[key]) > 1)
for name, paths in clashes:
    print(name, "is defined in", " and ".join(paths))
sys.exit(bool(clashes))
