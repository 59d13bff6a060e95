"""Sets the report of each sample's trace against what the sample says that it launched."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from outcome import Outcome, failed, judged, not_run
from product import CommandError, Json
from results import Results, Step

BUILDS = ("nvcc", "per-thread", "rdc", "clang")
UNTIMED_SCENARIOS = ("graph", "streams", "threads", "exit")
TIMED_SCENARIOS = ("plain", "names", "cooperative", "config", "driver", "reset", "status")
SCENARIOS = TIMED_SCENARIOS + UNTIMED_SCENARIOS
EXIT_STATUSES = {"status": 7}
# A report leaves out pointers that are not null, and values on which no count depends.
UNREPORTED_ARGS = ("out", "scale")

TIME_TOLERANCE = 0.02
# Events also span the gaps before and after a kernel.
EVENT_GAP_NS = 15_000
LEAST_OVERLAP = 0.5

Shape = tuple[str, tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class Call:
    shape: Shape
    args: tuple[tuple[str, float], ...]

    @staticmethod
    def of(kernel: str, launch: Json) -> "Call":
        shape = (kernel, tuple(launch["grid"]), tuple(launch["block"]))
        args = [item for item in launch["args"].items() if item[0] not in UNREPORTED_ARGS]
        return Call(shape, tuple(sorted(args)))

    def __str__(self) -> str:
        return f"{self.shape[0]}({', '.join(f'{name}={value}' for name, value in self.args)})"


# The samples' event times, which are zero where they took none; and the report's launches.
Printed = dict[Call, list[float]]
Reported = list[tuple[Call, Json]]


def printed_by(step: Step) -> Printed:
    printed: Printed = defaultdict(list)
    for record in step.records("kernel"):
        printed[Call.of(record["kernel"], record)].append(record["event_ns"])
    return printed


def check_counts(check: str, printed: Printed, reported: Reported) -> Outcome:
    surplus: Counter[Shape] = Counter()
    for call, launch in reported:
        surplus[call.shape] += launch["measured"]["calls"]
    for call, times in printed.items():
        surplus[call.shape] -= len(times)
    for (kernel, grid, _), count in surplus.items():
        if count:
            how = "too many" if count > 0 else "missing"
            return failed(check, f"{abs(count)} {how} of {kernel} with grid {grid}")
    return judged(check, bool(printed), f"{sum(map(len, printed.values()))} launches")


def check_arguments(check: str, printed: Printed, reported: Reported, in_graph: bool) -> Outcome:
    calls: Counter[Call] = Counter()
    for call, launch in reported:
        calls[call] += launch["measured"]["calls"]
        if call not in printed:
            return failed(check, f"{call} was never launched")
        # A graph's arguments are those of its capture, which the report calls assumed.
        if launch["assumed"] and not in_graph:
            return failed(check, f"{call} has {', '.join(launch['assumed'])} assumed")
        if launch["measured"]["counted_calls"] != launch["measured"]["calls"]:
            return failed(check, f"{call} was not joined with its source")
    for call, times in printed.items():
        if calls[call] != len(times):
            return failed(check, f"{call} has {calls[call]} calls, not {len(times)}")
    return judged(check, bool(printed), f"{len(printed)} distinct")


def compare_times(check: str, pairs: list[tuple[float, float]], kernels: int = 1) -> Outcome:
    """Each pair is the trace's time and the events'. The worst one is shown."""

    def excess(pair: tuple[float, float]) -> float:
        traced, events = pair
        slack = TIME_TOLERANCE * events
        return max(traced - events - slack, events - traced - slack - kernels * EVENT_GAP_NS)

    if not pairs:
        return failed(check, "no launch has both times")
    traced, events = worst = max(pairs, key=excess)
    detail = f"{traced / 1e3:.1f} us in the trace, {events / 1e3:.1f} us by events"
    return judged(check, excess(worst) <= 0, detail)


def check_graph(name: str, step: Step, reported: Reported) -> Iterator[Outcome]:
    nodes = step.records("nodes_put")[0]
    put, found = nodes["nodes_put"], nodes["nodes_found"]
    yield judged(f"{name}: nodes", put == found, f"{found} in the graph, {put} put there")
    traced = sum(launch["measured"]["time_ns"] for _, launch in reported)
    events = median(record["replay_ns"] for record in step.records("replay_ns"))
    yield compare_times(f"{name}: times", [(traced, events)], put)


def check_overlap(check: str, step: Step) -> Outcome:
    intervals = step.intervals()
    if len(intervals) != 2 or intervals[0].stream == intervals[1].stream:
        return failed(check, "the trace does not have one launch in each of two streams")
    together = min(each.end for each in intervals) - max(each.start for each in intervals)
    share = max(together, 0) / max(min(each.end - each.start for each in intervals), 1)
    return judged(check, share >= LEAST_OVERLAP, f"{share:.0%} of the shorter kernel")


def check_scenario(name: str, scenario: str, step: Step, whole: Reported) -> Iterator[Outcome]:
    printed = printed_by(step)
    shapes = {call.shape for call in printed}
    reported = [(call, launch) for call, launch in whole if call.shape in shapes]
    yield check_counts(f"{name}: counted once", printed, reported)
    yield check_arguments(f"{name}: arguments", printed, reported, scenario == "graph")
    if scenario in TIMED_SCENARIOS:
        pairs = [
            (launch["measured"]["time_ns"], median(printed[call]))
            for call, launch in reported
            if call in printed
        ]
        yield compare_times(f"{name}: times", pairs)
    if scenario == "graph":
        yield from check_graph(name, step, reported)
    if scenario == "streams":
        yield check_overlap(f"{name}: overlap", step)


def check_whole(check: str, report: Json, reported: Reported, steps: list[Step]) -> Outcome:
    shapes = {call.shape for step in steps for call in printed_by(step)}
    faults = [f"{call} belongs to no sample" for call, _ in reported if call.shape not in shapes]
    faults += [warning["message"] for warning in report.get("warnings", [])]
    faults += [step.text("err") for step in steps if step.text("err")]
    return failed(check, faults[0]) if faults else judged(check, True, f"GPU {report['gpu']}")


def check_build(results: Results, build: str) -> Iterator[Outcome]:
    steps = {}
    for scenario in SCENARIOS:
        name, step = f"{build} {scenario}", results.step(f"{build}-{scenario}")
        if obstacle := step.obstacle(name, EXIT_STATUSES.get(scenario, 0)):
            yield obstacle
        elif not step.traces():
            yield failed(name, f"there is no trace: {step.complaint()}")
        else:
            steps[scenario] = step
    if not steps:
        return
    # One report for all, as each compiles the source.
    traces = [step.path for step in steps.values()]
    source = results.folder / "samples/kernels.cu"
    try:
        report = results.roofline.json("report", *traces, "--source", source, *results.gpu_files)
    except CommandError as error:
        yield failed(f"{build}: report", error)
        for scenario in steps:
            yield not_run(f"{build} {scenario}", "there is no report")
        return
    reported = [
        (Call.of(kernel["name"], launch), launch)
        for kernel in report["kernels"]
        for launch in kernel["launches"]
    ]
    yield check_whole(f"{build}: report", report, reported, list(steps.values()))
    for scenario, step in steps.items():
        yield from check_scenario(f"{build} {scenario}", scenario, step, reported)


def check_launches(results: Results) -> Iterator[Outcome]:
    for build in BUILDS:
        yield from check_build(results, build)
