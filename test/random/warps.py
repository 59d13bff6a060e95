"""Sums up the warp-level figures: how often they are exact, and how far off when estimated."""

import math
import statistics

from comparison import WARP_METRICS


def warp_exact_share(outcomes, metric):
    """Among affine cases with something to count. With none, nothing was shown to be exact."""
    fair = [metric in o.exact for o in outcomes if not o.case.is_hard and metric in o.non_zero]
    return sum(fair) / len(fair) if fair else 0.0


def _errors(outcomes, metric):
    return sorted(o.errors[metric] for o in outcomes if metric in o.errors)


def warp_table(outcomes):
    headings = ["affine exact", "estimated", "median error", "95th percentile"]
    lines = [f"{'where not zero':28}" + "".join(f"{heading:>17}" for heading in headings)]
    for metric in WARP_METRICS:
        errors = _errors(outcomes, metric)
        line = f"{metric:28}{warp_exact_share(outcomes, metric):17.1%}{len(errors):17}"
        if errors:
            high = errors[math.ceil(0.95 * len(errors)) - 1]
            line += f"{statistics.median(errors):17.1%}{high:17.1%}"
        lines.append(line)
    return "\n".join(lines)


def warp_shortfalls(outcomes, min_exact, max_error):
    for metric in WARP_METRICS:
        if warp_exact_share(outcomes, metric) < min_exact:
            yield f"{metric} is exact in fewer than {min_exact:.1%} of the affine cases with any"
        errors = _errors(outcomes, metric)
        if errors and statistics.median(errors) > max_error:
            yield f"the median error of estimated {metric} is over {max_error:.1%}"
