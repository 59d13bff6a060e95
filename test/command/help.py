"""Every command's help has an example, and every rule has a page.

help.py ROOFLINE RULES_FOLDER
"""

import json
import re
import subprocess
import sys
from pathlib import Path

program, pages = sys.argv[1], Path(sys.argv[2])


def roofline(*words):
    return subprocess.run([program, *words], stdout=subprocess.PIPE, text=True).stdout


commands = roofline("complete", "--", "").split()
assert {"analyze", "check", "report"} <= set(commands), f"the commands are {commands}"
for words in [[]] + [[command] for command in commands]:
    example = rf"^Example:\n.*{' '.join(['roofline', *words])}"
    assert re.search(example, roofline(*words, "--help"), re.M), f"{words} has no example"

# SARIF lists every rule, with the page that explains it.
source = Path(__file__).parents[2] / "examples/saxpy.cu"
[run] = json.loads(roofline("check", source, "--builtin-headers", "--format", "sarif"))["runs"]
rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
assert {"roofline-memory-bound", "roofline-slower"} <= rules, f"the rules are {rules}"
gate_page = (pages.parent / "check.md").read_text()
for rule in sorted(rules):
    page = pages / f"{rule.removeprefix('roofline-')}.md"
    assert rule in (page.read_text() if page.exists() else gate_page), f"{rule} has no page"
for page in pages.iterdir():
    assert f"roofline-{page.stem}" in rules, f"{page.name} is about no rule"
