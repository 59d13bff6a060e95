"""Times `roofline clangd` beside bare clangd, edit by edit, on the given CUDA files."""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from client import Client

EDITS, REQUESTS, PAUSE = 9, 300, 1.0


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


def edit_and_wait(file, is_proxied):
    """Our lenses come with our diagnostics, and also where there are none."""
    file.replace_all(file.text + f"static int edit{file.version};\n")
    if is_proxied:
        file.lenses()
    file.diagnostics(lambda listed: True)


def measure(path, clangd, flags):
    with tempfile.TemporaryDirectory() as folder:
        entry = {
            "directory": folder,
            "file": str(path),
            "arguments": ["clang++", *flags, str(path)],
        }
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        options = ["--background-index=false", f"--compile-commands-dir={folder}"]
        files = []
        for command in ([clangd], ["roofline", "clangd"]):
            client = Client([*command, *options], folder, ROOFLINE_CLANGD=clangd)
            client.initialize()
            files.append(client.open(path))
            files[-1].diagnostics(lambda listed: True)
        if not files[1].lenses():
            raise SystemExit(f"{path} has no kernel that can be analysed")

        edits, hovers = ([], []), ([], [])
        for _ in range(EDITS):
            for side, file in enumerate(files):
                time.sleep(PAUSE)
                edits[side].append(timed(edit_and_wait, file, side))
        time.sleep(PAUSE)
        kernel = files[1].request("codeLens")[0]["range"]["start"]
        for _ in range(REQUESTS):
            for side, file in enumerate(files):
                hovers[side].append(timed(lambda f: f.request("hover", position=kernel), file))
        for file in files:
            file.client.close()
    bare, ours = map(statistics.median, edits)
    added = statistics.median(b - a for a, b in zip(*hovers, strict=True))
    print(
        f"{path.name}: diagnostics {ours / bare:.2f} times clangd's ({ours:.0f} and {bare:.0f} ms);"
        f" {added:.2f} ms added to a hover on a kernel",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--clangd", default="clangd-22")
    parser.add_argument("--flags", default="", help="further compiler flags, in one word")
    arguments = parser.parse_args()
    flags = ["-xcuda", "--cuda-gpu-arch=sm_80", *arguments.flags.split()]
    for path in arguments.files:
        measure(path.resolve(), arguments.clangd, flags)


if __name__ == "__main__":
    main()
