"""Fails if two files define a type of one name outside an anonymous namespace.

The command links all the folders together. The linker would keep one of the two types' inline
members, such as a destructor, for both.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

ANONYMOUS = re.compile(r"^namespace \{$.*?^\} // namespace$", re.M | re.S)
TYPE = re.compile(
    r"^(?:template <.*> )?(?:struct|class|enum class|enum) (\w+)\b(?!::|<)[^;(]*\{", re.M
)

places = defaultdict(set)
for folder in sys.argv[1:]:
    files = [path for path in Path(folder).rglob("*") if path.suffix in (".h", ".cpp")]
    assert files, f"{folder} has no sources"
    for path in files:
        for name in TYPE.findall(ANONYMOUS.sub("", path.read_text())):
            places[name].add(str(path))
twice = {name: sorted(paths) for name, paths in places.items() if len(paths) > 1}
for name, paths in twice.items():
    print(name, "is defined in", " and ".join(paths))
sys.exit(bool(twice))
