"""Sets the measured ceilings against the registry's."""

import re
from collections.abc import Iterator

from outcome import Outcome, failed, judged, not_run
from results import Results

# The shares of the registry's figure that pass. Clocks can boost past the datasheet's, and the
# ceilings that the registry derives are generous on purpose.
DATASHEET_SHARES = (0.7, 1.1)
DERIVED_SHARES = (0.4, 1.1)

# By key in the GPU file: the dtype of `roofline calc`, and the roof of `roofline analyze`.
REQUIRED_PEAKS = {"fp32": "fp32", "fp64": "fp64"}
OPTIONAL_PEAKS = {
    "fp16": "vector_fp16",
    "bf16": "vector_bf16",
    "tensor_fp64": "tensor_fp64",
    "tensor_tf32": "tf32",
    "tensor_fp16": "fp16",
    "tensor_bf16": "bf16",
    "tensor_int8": "int8",
    "tensor_fp8": "fp8",
}
ROOFS = {
    "l2-gb-per-s": "l2",
    "l1-gb-per-s": "l1",
    "shared-gb-per-s": "shared",
    "warp-gips": "issue",
}


def peak_share(results: Results, dtype: str, field: str) -> float:
    return float(results.peaks(dtype, *results.measured_gpu)[field] / results.peaks(dtype)[field])


def roof_seconds(results: Results, *flags: str) -> dict[str, float]:
    """Of a kernel that has every roof. No command prints the derived ceilings themselves."""
    source = results.folder / "samples/counters.cu"
    report = results.roofline.json("analyze", source, "--kernel", "linear", *results.gpu, *flags)
    return {roof["name"]: roof["seconds"] for roof in report["kernels"][0]["launches"][0]["roofs"]}


def check_ceilings(results: Results) -> Iterator[Outcome]:
    step = results.step("ceilings")
    if obstacle := step.obstacle("ceilings"):
        yield obstacle
        return
    if not results.is_gpu_known:
        yield not_run("ceilings", f"the registry does not have '{results.device['name']}'")
        return
    figures = dict(re.findall(r"^ *([\w-]+): (\S+)$", step.text("out"), re.MULTILINE))

    def compare(key: str, share: float, bounds: tuple[float, float]) -> Outcome:
        # The registry's own figure stands in for a missing one, and would agree with itself.
        if key not in figures:
            return failed(f"ceiling {key}", "it was not measured")
        detail = f"{figures[key]}, {share:.0%} of the registry's"
        return judged(f"ceiling {key}", bounds[0] <= share <= bounds[1], detail)

    dram = peak_share(results, "fp32", "peak_bytes_per_second")
    yield compare("dram-gb-per-s", dram, DATASHEET_SHARES)
    for key, dtype in (REQUIRED_PEAKS | OPTIONAL_PEAKS).items():
        if key in OPTIONAL_PEAKS and key not in figures:
            continue
        if results.has_peak(dtype):
            share = peak_share(results, dtype, "peak_flops_per_second")
            yield compare(key, share, DATASHEET_SHARES)
        else:
            yield not_run(f"ceiling {key}", "the registry has no such peak")
    listed, measured = roof_seconds(results), roof_seconds(results, *results.measured_gpu)
    for key, roof in ROOFS.items():
        yield compare(key, listed[roof] / measured[roof], DERIVED_SHARES)
