"""Judges the product's answers against the reference, and sums them up."""

import json
from collections import defaultdict
from dataclasses import dataclass

from generator import HARD_FEATURES, SMALL_LAUNCH, Case

METRICS = ["flops", "requested_bytes", "unique_bytes", "shared_bytes"]


@dataclass(frozen=True)
class Outcome:
    case: Case
    exact: frozenset[str]
    problems: list[str]

    @property
    def is_wholly_exact(self):
        return len(self.exact) == len(METRICS)


def _without_zeros(counts):
    """An absent precision is zero. A null stays, and so equals no count."""
    return counts and {key: count for key, count in counts.items() if count != 0}


def judge(case, launches, expected):
    if len(launches) != 1:
        return Outcome(case, frozenset(), [f"expected one launch, got {len(launches)}"])
    [launch] = launches
    exact = frozenset(m for m in METRICS if launch["accuracy"].get(m) == "exact")
    problems = [
        f"{metric} is labelled exact but differs\n"
        f"  product:   {json.dumps(launch.get(metric), sort_keys=True)}\n"
        f"  reference: {json.dumps(expected[metric], sort_keys=True)}"
        for metric in METRICS
        if metric in exact
        and _without_zeros(launch.get(metric)) != _without_zeros(expected[metric])
    ]
    return Outcome(case, exact, problems)


def exact_share(outcomes):
    """The share of wholly exact answers among the cases that should have one."""
    fair = [outcome.is_wholly_exact for outcome in outcomes if not outcome.case.is_hard]
    return sum(fair) / len(fair) if fair else 1.0


def share_table(outcomes, by_feature):
    groups = defaultdict(list)
    for outcome in outcomes:
        case = outcome.case
        groups["(hard)" if case.is_hard else "(affine)"].append(outcome)
        if case.is_large and not case.is_hard:
            groups[f"(affine, over {SMALL_LAUNCH} threads)"].append(outcome)
        if not by_feature:
            continue
        # A hard case would lower the share of the ordinary features it happens to contain.
        for name in case.features & HARD_FEATURES if case.is_hard else case.features:
            groups[name].append(outcome)

    lines = [f"{'labelled exact':28}{'cases':>6}" + "".join(f"{m:>17}" for m in [*METRICS, "all"])]
    for name, group in sorted(groups.items()):
        counts = [sum(metric in outcome.exact for outcome in group) for metric in METRICS]
        counts.append(sum(outcome.is_wholly_exact for outcome in group))
        lines.append(
            f"{name:28}{len(group):6}" + "".join(f"{n / len(group):17.1%}" for n in counts)
        )
    return "\n".join(lines)
