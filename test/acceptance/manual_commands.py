"""Runs the commands in the `sh` examples of the given pages, each page in a small project.

    manual_commands.py FOLDER PAGE...

Each must succeed. Profilers, the driver and Triton are played by the other tests' fakes.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "profiles"))
import made_up  # noqa: E402

BUILD = Path(shutil.which("roofline")).parents[1]
# These install or build roofline itself, or need a GPU. docs/development.md says what tries them.
ELSEWHERE = ("tools/dev ", "micromamba ", "rattler-build ", "tar ", "export PATH", "sudo ")
ELSEWHERE += ("nvcc -std=c++17 -O2 -arch=native", "./roofline-measure ")
# With no driver, `run` leaves tracing off, so the program turns it on.
TRACED_APP = """[ -n "$ROOFLINE_TRACE" ] || eval "$(roofline run -p build --print-env)"
roofline-fake-program <<END
device 0 132 NVIDIA H100 80GB HBM3
launch kernel _Z5saxpyifPKfPf 4096 256 9000 1 i:1048576 f:2 l:4096 l:8192
END"""


def nvprof(column, names):
    rows = [["Tesla V100 (0)", "saxpy(int)", 1, name, 6400] for name in names]
    return made_up.table([["Device", "Kernel", "Invocations", column, "Avg"], *rows])


def write_script(path, text, interpreter="/bin/sh"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!{interpreter}\n{text}\n")
    path.chmod(0o755)


def prepare(folder):
    shutil.copytree(TESTS / "acceptance/Inputs/project", folder)
    (folder / "examples").symlink_to(TESTS.parent / "examples")
    for name in "saxpy.cu", "kernels.hip", "main.cpp":
        shutil.copy(TESTS.parent / "examples/saxpy.cu", folder / name)
    shutil.copytree(TESTS / "triton/Inputs", folder / ".triton/cache/entry")
    (folder / ".triton/cache/entry/workers.llir").unlink()
    for path in folder.glob(".triton/cache/entry/fold.*"):
        text = path.read_text().replace("fold", "add_kernel").replace("%n:", "%n_elements:")
        path.write_text(text)
    files = {
        "ncu.csv": made_up.table(made_up.raw_rows((made_up.SAXPY, made_up.basic()))),
        "timing.csv": '"Calls","Avg","Name"\n,us,\n1,10,"saxpy(int)"\n',
        "events.csv": nvprof("Event Name", ["thread_inst_executed"]),
        "metrics.csv": nvprof(
            "Metric Name",
            [f"{way}_transactions" for way in ("gld", "gst", "shared_load", "shared_store")],
        ),
        ".roofline.yaml": "gpu: A100\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    write_script(
        folder / "bin/ncu", 'while [ "$1" != --log-file ]; do shift; done; cp ncu.csv "$2"'
    )
    launch = f"import runpy; runpy.run_path('{TESTS}/triton/Inputs/launch.py')"
    for name in "python", "pytest":
        write_script(folder / "bin" / name, launch, sys.executable)
    subprocess.run(
        "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build build && cp build/app ."
        " && clang++-22 --cuda-device-only -w -fno-discard-value-names -S -emit-llvm k.cu -o k.ll",
        shell=True,
        cwd=folder,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    (folder / "build/lib").symlink_to(BUILD / "lib")


def commands_of(page):
    text = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    lines = text.replace("\\\n", "").splitlines()
    return [line for line in lines if not line.startswith(ELSEWHERE)]


def main():
    root, *pages = map(Path, sys.argv[1:])
    prepare(folder := root / "project")
    shutil.copytree(folder, root / "clean", symlinks=True)
    ran = failed = 0
    for page in filter(commands_of, pages):
        shutil.rmtree(folder)
        shutil.copytree(root / "clean", folder, symlinks=True)
        if "roofline run" in "".join(commands_of(page)):
            write_script(folder / "app", TRACED_APP)
        for command in commands_of(page):
            words = ["bash", "-c", f'HOME="$PWD" PATH="$PWD/bin:$PATH"; {command}']
            done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
            ran += 1
            if done.returncode != 0:
                failed += 1
                print(f"{page.name}: {command}\n{done.stderr}")
    print(f"{ran} commands, {failed} failed")
    return 1 if failed or not ran else 0


if __name__ == "__main__":
    sys.exit(main())
