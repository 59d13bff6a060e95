"""Runs the `console` examples of the given pages, and checks that their output is real.

A `cuda` example that starts with a file's name is saved as that file.
"""

import re
import subprocess
import sys
from pathlib import Path


def missing_lines(example, folder):
    command, *shown = example.splitlines()
    done = subprocess.run(
        command.removeprefix("$ "), shell=True, cwd=folder, capture_output=True, text=True
    )
    printed = (done.stdout + done.stderr).splitlines()
    return [f"{command}\ndid not print: {line}" for line in shown if line not in printed]


def main():
    folder, *pages = map(Path, sys.argv[1:])
    text = "".join(page.read_text() for page in pages)
    for source, name in re.findall(r"```cuda\n(// (\w+\.cu)\n.*?)```", text, re.DOTALL):
        (folder / name).write_text(source)
    blocks = re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    examples = re.split(r"^(?=\$ )", "".join(blocks), flags=re.MULTILINE)[1:]
    missing = [line for example in examples for line in missing_lines(example, folder)]
    print(*missing, f"{len(examples)} examples, {len(missing)} lines missing", sep="\n")
    return 1 if missing or not examples else 0


if __name__ == "__main__":
    sys.exit(main())
