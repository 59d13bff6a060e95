#!/usr/bin/env python3
"""Checks on random kernels that every count labelled exact equals what executing them counts.

Exit status: 0 agreed, 1 a wrong or too rarely exact answer, 2 a tool could not be run or failed.
"""

import argparse
import math
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from comparison import exact_share, feature_shortfalls, judge, share_table
from generator import (
    HOPPER_FEATURES,
    generate_case,
    generate_hip_case,
    generate_hopper_case,
    translation_unit,
)
from runners import ToolFailure, product_launches, reference_counts
from warps import warp_shortfalls, warp_table

KERNELS_PER_FILE = 50
FAILURES_SHOWN = 10


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, help="folder with roofline and roofline-reference")
    add("--clang", default="clang++-22")
    extra = parser.add_mutually_exclusive_group().add_argument
    extra("--cuda-path", type=Path, metavar="DIR", help="a toolkit: adds half, tensor and PTX code")
    extra("--hopper", action="store_true", help="adds clusters, tensor maps, wgmma and tcgen05")
    extra("--hip", action="store_true", help="as HIP for an MI300X: adds MFMA and waves of 64")
    add("--made-maps", action="store_true", help="with --hopper: kernels make their tensor maps")
    add("--arch", default="sm_90a", help="what to compile for with --cuda-path; sm_80 or later")
    add("--verbose", action="store_true", help="show the exact share of each feature")
    add("--seed", type=int, default=1)
    add("--cases", type=int, default=200)
    add("--first", type=int, default=0, help="number of the first case, to rerun one")
    add("--jobs", type=int, default=os.cpu_count())
    add("--keep", type=Path, metavar="DIR", help="leave the generated files here")
    add("--min-exact", type=float, default=0, metavar="SHARE", help="of affine cases, 0 to 1")
    add(
        "--min-hopper-exact",
        type=float,
        default=0,
        metavar="SHARE",
        help="of the cases with each of the features that --hopper adds",
    )
    add(
        "--min-warp-exact",
        type=float,
        default=0,
        metavar="SHARE",
        help="for sectors and for wavefronts, of the affine cases that have any",
    )
    add(
        "--max-warp-error",
        type=float,
        default=math.inf,
        metavar="E",
        help="median relative error of estimated sectors and of estimated wavefronts",
    )
    add("--product-arg", action="append", default=[], help="extra flag for `roofline analyze`")
    add("--plant-fault", action="store_true", help="give the product alone off-by-one guards")
    add("--reference-only", action="store_true", help="only compile and execute the kernels")
    options = parser.parse_args()
    if options.cases < 1 or options.jobs < 1:
        parser.error("--cases and --jobs must be positive")
    return options


def with_planted_fault(source):
    return re.sub(r"(if \([^;{]*?) < ", r"\1 <= ", source, count=1)


def check_file(options, folder, numbers):
    has_toolkit = options.cuda_path is not None
    if options.hopper:
        cases = [generate_hopper_case(options.seed, n, options.made_maps) for n in numbers]
    elif options.hip:
        cases = [generate_hip_case(options.seed, number) for number in numbers]
    else:
        cases = [generate_case(options.seed, number, has_toolkit) for number in numbers]
    source = folder / f"seed{options.seed}-from{numbers[0]}.cu"
    source.write_text(
        translation_unit((case.source for case in cases), has_toolkit, options.hopper, options.hip)
    )
    expected = reference_counts(options, source, cases)
    if options.reference_only:
        return []
    if options.plant_fault:
        source = source.with_suffix(".faulty.cu")
        faulty = (with_planted_fault(case.source) for case in cases)
        source.write_text(translation_unit(faulty, has_toolkit, options.hopper, options.hip))
    reported = product_launches(options, source)
    return [judge(case, reported.get(case.name, []), expected[case.name]) for case in cases]


def check_all(options, folder):
    folder.mkdir(parents=True, exist_ok=True)
    numbers = range(options.first, options.first + options.cases)
    files = [numbers[i : i + KERNELS_PER_FILE] for i in range(0, len(numbers), KERNELS_PER_FILE)]
    with ThreadPoolExecutor(options.jobs) as pool:
        checked = pool.map(lambda batch: check_file(options, folder, batch), files)
        return [outcome for outcomes in checked for outcome in outcomes]


def report(options, outcomes):
    """Returns whether the product passed."""
    failures = sorted((o for o in outcomes if o.problems), key=lambda o: len(o.case.source))
    for failure in failures[:FAILURES_SHOWN]:
        case = failure.case
        print(f"FAIL {case.name}: rerun with --seed {options.seed} --first {case.number} --cases 1")
        print(case.source, *failure.problems, "", sep="\n")
    print(share_table(outcomes, by_feature=options.verbose), warp_table(outcomes), sep="\n\n")
    share = exact_share(outcomes)
    print(f"\n{len(outcomes)} cases, {len(failures)} wrong, {share:.1%} of affine cases exact")
    print(f"{sum(len(outcome.exact) for outcome in outcomes)} exact counts were compared")
    shortfalls = list(warp_shortfalls(outcomes, options.min_warp_exact, options.max_warp_error))
    shortfalls += feature_shortfalls(outcomes, HOPPER_FEATURES, options.min_hopper_exact)
    if share < options.min_exact:
        shortfalls.append(f"fewer than {options.min_exact:.1%} of affine cases are exact")
    for shortfall in shortfalls:
        print(f"FAIL: {shortfall}")
    return not failures and not shortfalls


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            outcomes = check_all(options, options.keep or Path(scratch))
        except ToolFailure as failure:
            print(f"error: {failure}", file=sys.stderr)
            return 2
    if options.reference_only:
        print(f"{options.cases} cases ran in the reference executor")
        return 0
    return 0 if report(options, outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
