"""Times `roofline check`, cold and unchanged, against clang's parse of the same files.

The files are those of a compile_commands.json, or else the examples.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compiler, sources


def seconds_of(command, folder=None):
    """Processor time, with that of all children."""

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run(command, cwd=folder, capture_output=True)
    return spent() - before


def main():
    parse = sum(seconds_of([*compiler()[1], "-fsyntax-only", *w], at) for at, w in sources())
    files = [words[-1] for _, words in sources()]
    if len(sys.argv) > 1:
        files = ["-p", Path(sys.argv[1]).resolve().parent]
    for flags in ([], ["--no-ptxas"]):
        with tempfile.TemporaryDirectory() as scratch:
            check = ["roofline", "check", *files, "--gpu", "H100", *flags, "--cache-dir", scratch]
            check += ["--baseline", f"{scratch}/baseline.json"]
            cold = seconds_of([*check, "--update-baseline"])
            Path(scratch, "baseline.json").stat()
            unchanged = seconds_of(check)
        print(
            f"{' '.join(['check', *flags])}: cold, {cold:.0f} s, is {cold / parse:.2f} times"
            f" clang's parse; unchanged is {100 * unchanged / cold:.2f}% of cold",
            flush=True,
        )


if __name__ == "__main__":
    main()
