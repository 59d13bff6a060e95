#!/usr/bin/env python3
"""Packs a build with the clang and the libraries of the conda environment that it was built in."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TRIPLE = "x86_64-conda-linux-gnu"
# Clang looks for its tools beside itself. They stay off PATH, where they would hide the machine's.
CLANG_TOOLS = ["clang", "clang-linker-wrapper", "clang-offload-bundler", "llvm-offload-binary"]
FONTS = """<fontconfig>
  <dir prefix="relative">.</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def programs_in(folder: Path) -> list[Path]:
    files = [path for path in folder.iterdir() if path.is_file() and not path.is_symlink()]
    return [path for path in files if path.read_bytes().startswith(b"\x7fELF")]


class Bundle:
    def __init__(self, root: Path, environment: Path) -> None:
        self.root, self.environment = root, environment
        self.taken: set[Path] = set()

    def take(self, source: Path, name: str) -> None:
        target = self.root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
            self.taken.update(path.resolve() for path in source.rglob("*"))
        else:
            shutil.copy(source, target)
            self.taken.add(source.resolve())

    def add_clang(self) -> None:
        clang = self.environment / "bin/clang++"
        resources = Path(output_of(clang, "-print-resource-dir").strip())
        for tool in CLANG_TOOLS:
            self.take(self.environment / "bin" / tool, f"libexec/{tool}")
        (self.root / f"bin/clang++-{resources.name}").symlink_to("../libexec/clang")
        self.take(resources / "include", f"lib/clang/{resources.name}/include")

    def add_headers(self) -> None:
        """Clang finds a C++ library by the crtbegin.o of its GCC."""
        (gcc,) = (self.environment / "lib/gcc" / TRIPLE).glob("*/include/c++")
        version = gcc.parents[1].name
        self.take(self.environment / TRIPLE / "sysroot/usr/include", "lib/sysroot/usr/include")
        self.take(gcc, f"lib/sysroot/usr/include/c++/{version}")
        self.take(
            gcc.parents[1] / "crtbegin.o", f"lib/sysroot/usr/lib/gcc/{TRIPLE}/{version}/crtbegin.o"
        )

    def add_font(self) -> None:
        self.take(self.environment / "fonts/DejaVuSans.ttf", "lib/fonts/DejaVuSans.ttf")
        (self.root / "lib/fonts/fonts.conf").write_text(FONTS)

    def add_libraries(self) -> None:
        """An RPATH beats LD_LIBRARY_PATH, where a cluster's modules put older libraries."""
        own = programs_in(self.root / "bin") + programs_in(self.root / "lib")
        for program in [*own, *(self.environment / "bin" / tool for tool in CLANG_TOOLS)]:
            for name, path in re.findall(r"(\S+) => (/.*) \(0x", output_of("ldd", program)):
                if Path(path).resolve().is_relative_to(self.environment):
                    self.take(Path(path), f"lib/{name}")
        for folder in ("bin", "lib", "libexec"):
            for program in programs_in(self.root / folder):
                output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", program)

    def add_licences(self) -> None:
        folder = self.root / "share/doc/roofline/bundled"
        folder.mkdir()
        lines = []
        for record in sorted(self.environment.glob("conda-meta/*.json")):
            package = json.loads(record.read_text())
            if any((self.environment / file).resolve() in self.taken for file in package["files"]):
                lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
                texts = Path(package["extracted_package_dir"], "info/licenses")
                if texts.exists():
                    shutil.copytree(texts, folder / package["name"])
        (folder / "packages.txt").write_text("These are conda-forge's builds.\n\n" + "".join(lines))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("environment", type=Path)
    parser.add_argument("archive", type=Path, help="a .tar.gz to write")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as stage:
        bundle = Bundle(Path(stage, "roofline"), options.environment.resolve())
        output_of("cmake", "--install", options.build, "--strip", "--prefix", bundle.root)
        bundle.add_clang()
        bundle.add_libraries()
        bundle.add_headers()
        bundle.add_font()
        bundle.add_licences()
        output_of("tar", "-czf", options.archive, "--owner=0", "--group=0", "-C", stage, "roofline")
    print(f"wrote {options.archive}, {options.archive.stat().st_size / 1e6:.0f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
