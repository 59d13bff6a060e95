"""Runs the product and the reference executor on a file of generated kernels."""

import json
import shlex
import subprocess
from pathlib import Path

SHARE = Path(__file__).resolve().parents[2] / "share" / "roofline"


class ToolFailure(Exception):
    pass


def _run(*command):
    command = list(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise ToolFailure(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise ToolFailure(f"{shlex.join(command)}: status {done.returncode}\n{done.stderr}")
    return done.stdout


def _toolkit_flags(options):
    return [f"--cuda-path={options.cuda_path}", f"--cuda-gpu-arch={options.arch}"]


def _language_flags(options):
    if options.hip:
        builtin = ["-nogpuinc", "-isystem", SHARE / "hip", "-include", "hip/hip_runtime.h"]
        return ["-x", "hip", *builtin, "--offload-arch=gfx942"]
    cuda = ["-x", "cuda", "--cuda-feature=+ptx85"]
    if options.cuda_path:
        return [*cuda, *_toolkit_flags(options), "-isystem", options.cuda_path / "include" / "cccl"]
    builtin = ["-nocudainc", "-isystem", SHARE / "include", "-include", "cuda_runtime.h"]
    return [*cuda, *builtin, "--cuda-gpu-arch=sm_90"]


def reference_counts(options, source, cases):
    """Maps each kernel's name to what executing its launch counts."""
    ir = source.with_suffix(".ll")
    _run(
        options.clang,
        *_language_flags(options),
        *["--cuda-device-only", "-nogpulib"],
        *["-w", "-O0", "-g", "-fno-discard-value-names", "-S", "-emit-llvm", source, "-o", ir],
    )
    launches = [
        {"kernel": c.name, "grid": c.grid, "block": c.block, "args": c.args}
        | ({"cluster": c.cluster} if c.cluster else {})
        for c in cases
    ]
    launch_file = source.with_suffix(".json")
    launch_file.write_text(json.dumps(launches))
    output = _run(options.bin / "roofline-reference", ir, launch_file)
    return {counts["kernel"]: counts for counts in json.loads(output)}


def product_launches(options, source):
    """Maps each kernel's name to the launches that the product reports for it."""
    flags = ["--format", "json", *options.product_arg]
    flags += ["--", *_toolkit_flags(options)] if options.cuda_path else ["--builtin-headers"]
    flags += ["--", "-x", "hip"] * options.hip
    report = json.loads(_run(options.bin / "roofline", "analyze", source, *flags))
    return {kernel["name"].partition("<")[0]: kernel["launches"] for kernel in report["kernels"]}
