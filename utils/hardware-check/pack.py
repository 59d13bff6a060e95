#!/usr/bin/env python3
"""Makes the folder that runs the hardware check on a machine with a GPU and nvcc."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from product import PROJECT, CommandError, Roofline, add_roofline_option, output_of

HERE = Path(__file__).resolve().parent
MOST_BYTES = 60_000_000


def copy_sources(folder: Path) -> None:
    for part in ("runtime/format", "runtime/record", "runtime/shim", "runtime/measure", "examples"):
        shutil.copytree(
            PROJECT / part, folder / part, ignore=shutil.ignore_patterns(".*", "CMakeLists.txt")
        )
    shutil.copytree(HERE / "samples", folder / "samples")
    shutil.copy(HERE / "run.sh", folder)


def write_parameter_table(roofline: Roofline, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as trace:
        roofline.text("run", "--source", folder / "samples/kernels.cu", "-o", trace, "--print-env")
        shutil.copy(Path(trace, "parameters.txt"), folder)


def build_with_clang(roofline: Roofline, folder: Path) -> None:
    flags = roofline.text("flags").split()
    toolkit = next((f.partition("=")[2] for f in flags if f.startswith("--cuda-path=")), None)
    if toolkit is None:
        raise CommandError("there is no CUDA toolkit; set CUDA_PATH")
    output_of(
        os.environ.get("ROOFLINE_CLANG", "clang++-22"),
        *(flag for flag in flags if not flag.startswith("-fplugin")),
        *("-std=c++17", "-O2", folder / "samples/samples.cu", "-o", folder / "samples-clang"),
        # The driver compiles the PTX for any later GPU.
        *("--cuda-gpu-arch=sm_75", "--cuda-include-ptx=sm_75"),
        *(f"-L{toolkit}/lib64", f"-L{toolkit}/lib", "-lcudart_static", "-ldl", "-lrt", "-pthread"),
        # The other machine's may be older.
        *("-static-libstdc++", "-static-libgcc"),
    )


def pack(roofline: Roofline, destination: Path) -> int:
    """Returns the size in bytes. A failure leaves nothing behind."""
    if destination.exists() and any(destination.iterdir()):
        raise CommandError(f"'{destination}' is not empty; remove it or name another folder")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "check")
        copy_sources(folder)
        write_parameter_table(roofline, folder)
        build_with_clang(roofline, folder)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if size >= MOST_BYTES:
            raise CommandError(f"the folder would take {size} bytes; the limit is {MOST_BYTES}")
        shutil.copytree(folder, destination, dirs_exist_ok=True)
    return size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    add_roofline_option(parser)
    options = parser.parse_args()
    try:
        size = pack(options.roofline, options.folder)
    except (CommandError, OSError) as error:
        print(f"pack.py: {error}", file=sys.stderr)
        return 2
    print(f"packed {size / 1e6:.1f} MB; on a GPU, run ./run.sh RESULTS_DIR in {options.folder}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
