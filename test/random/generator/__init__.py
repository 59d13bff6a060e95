"""Seeded random CUDA kernels, each with a launch.

The analysis counts after a clean-up and the reference executor counts the source as written, so
a kernel must leave nothing to clean up. Every FLOP is chained through `acc`, which starts from a
load and is stored before every return, and every access is followed by FENCE.
"""

from .kernels import (
    HARD_FEATURES,
    HOPPER_FEATURES,
    Case,
    generate_case,
    generate_hip_case,
    generate_hopper_case,
    translation_unit,
)
from .launches import SMALL_LAUNCH

__all__ = [
    "HARD_FEATURES",
    "HOPPER_FEATURES",
    "SMALL_LAUNCH",
    "Case",
    "generate_case",
    "generate_hip_case",
    "generate_hopper_case",
    "translation_unit",
]
