"""Runs clang-tidy on each unit of a build, unless it was clean before with the same inputs.

    tidy.py LLVM_MAJOR BUILD_DIR [REGEX OF UNITS]

A unit's inputs are the tool, its configuration, the command, and every file that it includes.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parents[2] / ".clang-tidy"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "roofline-tidy"


def output_of(*words: str) -> str:
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


@functools.cache
def digest_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def includes_by_unit(llvm: str, database: Path) -> dict[str, list[str]]:
    scan = output_of(
        f"clang-scan-deps-{llvm}", "-format=experimental-full", f"-compilation-database={database}"
    )
    commands = [each for unit in json.loads(scan)["translation-units"] for each in unit["commands"]]
    return {command["input-file"]: sorted(command["file-deps"]) for command in commands}


def main() -> int:
    llvm, build, *pattern = sys.argv[1:]
    database = Path(build) / "compile_commands.json"
    units = [u for u in json.loads(database.read_text()) if re.search("".join(pattern), u["file"])]
    if not units:
        sys.exit(f"tidy.py: {database} has no such unit")
    includes = includes_by_unit(llvm, database)
    tidy = [f"clang-tidy-{llvm}", "--quiet", f"--config-file={CONFIG}", "-p", build]
    tool = [tidy, output_of(tidy[0], "--version"), CONFIG.read_text()]

    def stamp_of(unit: dict[str, str]) -> Path:
        inputs = [tool, unit, [(path, digest_of(path)) for path in includes[unit["file"]]]]
        return CACHE / hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    def is_clean(file: str) -> bool:
        done = subprocess.run([*tidy, file], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout + done.stderr, flush=True)
            return False
        # A file that was saved during the run has not been checked as it was hashed.
        if all(digest_of(path) == digest_of.__wrapped__(path) for path in includes[file]):
            stamps[file].touch()
        return True

    CACHE.mkdir(parents=True, exist_ok=True)
    stamps = {unit["file"]: stamp_of(unit) for unit in units}
    due = [file for file, stamp in stamps.items() if not stamp.exists()]
    # The largest first, so that no core is left alone with one at the end.
    due.sort(key=lambda file: -len(includes[file]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        faulty = list(pool.map(is_clean, due)).count(False)
    print(f"clang-tidy: checked {len(due)} of {len(units)} units, {faulty} with faults")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
