# ruff: noqa: F821  (lit provides `config`)
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
project = tests.parent
build = Path(config.build_dir)
clang = f"{config.llvm_bin_dir}/clang++"

config.name = "roofline"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin_dir, os.environ["PATH"]]
)

# No test reads what an earlier run has cached, or writes to the user's cache.
cache = build / "test/cache"
shutil.rmtree(cache, ignore_errors=True)
config.environment["XDG_CACHE_HOME"] = str(cache)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["TRITON_PYTHON"] = os.environ.get("TRITON_PYTHON", "")

flags = subprocess.run(
    [build / "bin/roofline", "flags"], capture_output=True, text=True, check=True
).stdout.split()
toolkit = next((flag for flag in flags if flag.startswith("--cuda-path=")), "")
if toolkit:
    config.available_features.add("cuda")
    config.environment["CUDA_PATH"] = toolkit.partition("=")[2]
    for runtime in Path(config.environment["CUDA_PATH"]).glob("lib*/libcudart.so"):
        config.environment["CUDA_LIBRARIES"] = str(runtime.parent)
if toolkit and (nvcc := Path(config.environment["CUDA_PATH"]) / "bin/nvcc").exists():
    config.available_features.add("nvcc")
    config.environment["PATH"] += os.pathsep + str(nvcc.resolve().parent)
if toolkit and (build / "lib/libroofline_rt.so").exists():
    config.available_features.add("shim")
if toolkit and (build / "lib/libroofline_standin.so").exists():
    config.available_features.add("stand-in")
if toolkit and (Path(config.environment["CUDA_PATH"]) / "include/cublasLt.h").exists():
    config.available_features.add("cublas")
# Other people's files, which are not part of the project.
if (project.parent / "shared/profiles").exists():
    config.available_features.add("real-profiles")
if config.llvm_major >= 22:
    config.available_features.add("llvm-22")
if Path(config.llvm_bin_dir, "../conda-meta").exists():
    config.available_features.add("conda")
for program in (
    "chromium",
    "ncu",
    "nvim",
    "clangd-14",
    "clangd-22",
    "clang++-14",
    "dpkg-shlibdeps",
):
    if shutil.which(program):
        config.available_features.add(program)

# The tests folder is no toolkit, and naming it keeps clang from finding one.
ptx = 88 if config.llvm_major >= 22 else 85
builtin = (
    f"--cuda-path={tests} -nocudainc -nocudalib --cuda-feature=+ptx{ptx} "
    "-Wno-unused-command-line-argument "
    f"-isystem {project}/share/roofline/include -include cuda_runtime.h"
)
plugin = f"-fplugin={build}/lib/roofline.so"
config.substitutions += [
    ("%check", f"{clang} {builtin} {plugin} -fsyntax-only -fno-caret-diagnostics"),
    ("%analyze", "roofline analyze --builtin-headers"),
    ("%expect", f"{sys.executable} {tests}/expect.py"),
    ("%python", sys.executable),
    ("%clang", clang),
    ("%builtin", builtin),
    ("%plugin", plugin),
    ("%arg-", "-fplugin-arg-roofline-"),
    ("%cuda", f"{toolkit} -Wno-unknown-cuda-version"),
    ("%build", str(build)),
    ("%project", str(project)),
]
