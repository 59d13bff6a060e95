"""Holds a tree to the table of folders in its docs/development.md.

    layers.py ROOT

A row's last cell lists how the includes of that folder may begin, beside its own name.
"""

import re
import sys
from pathlib import Path

ROW = re.compile(r"^\| (`\w[\w/]*/`(?:, `\w+/`)*) \|.*\| (.*) \|$", re.M)
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<((?:llvm|clang)/[^>]+)>)', re.M)


def sources_in(folder):
    return [p for p in folder.rglob("*") if p.suffix in (".h", ".cpp", ".cu", ".def")]


def faults_of(root):
    section = (root / "docs/development.md").read_text().split("## Folders\n")[1].split("\n## ")[0]
    allowed = {
        folder: None if uses == "Anything" else (folder, *re.findall("`(.+?)`", uses))
        for folders, uses in ROW.findall(section)
        for folder in re.findall("`(.+?)`", folders)
    }
    for path in sorted(root.iterdir()):
        is_ours = path.is_dir() and not path.name.startswith((".", "build"))
        if is_ours and f"{path.name}/" not in allowed and sources_in(path):
            yield f"{path.name}/ is not in the table"
    for folder, beginnings in allowed.items():
        if not (root / folder).is_dir():
            yield f"{folder} does not exist"
        if beginnings is None:
            continue
        files = sources_in(root / folder)
        if not files:
            yield f"{folder} has no sources"
        for path in sorted(files):
            for name in map("".join, INCLUDE.findall(path.read_text())):
                # The build generates those that end in .inc.
                if ".." in name or not (name.startswith(beginnings) or name.endswith(".inc")):
                    yield f"{path.relative_to(root)} may not include {name}"


faults = list(faults_of(Path(sys.argv[1])))
print(*faults, sep="\n")
sys.exit(bool(faults))
