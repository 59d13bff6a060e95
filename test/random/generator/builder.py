"""The state of one kernel under construction, and the table of features that build it."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from .integers import Int, Unsuitable, require

# The executor's time limits a kernel's work; the largest launches get a little for each thread.
MAX_RUNS = 60_000
MIN_RUNS_PER_THREAD = 4
ACCESSES_PER_RUN = 5
MAX_DEPTH = 3


class Kind(Enum):
    INDEX = auto()
    CONDITION = auto()
    WORK = auto()
    CONTROL = auto()
    HARD = auto()


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind
    weight: int
    is_basic: bool
    build: object


def collect(module):
    return [value for value in vars(module).values() if isinstance(value, Feature)]


def feature(kind, weight=1, basic=False):
    """Marks `build(builder, scope)` as a feature. Basic ones may appear in every kernel."""
    return lambda build: Feature(build.__name__, kind, weight, basic, build)


@dataclass(frozen=True)
class Scope:
    variables: tuple[Int, ...]
    runs: int  # At most this many executions, over all threads.
    max_runs: int
    depth: int = 0
    can_break: bool = False
    can_return: bool = True
    has_whole_groups: bool = True  # Or else one thread acts for its warp or warpgroup.

    def nested(self, *variables, times=1, **changes):
        runs = self.runs * max(times, 1)
        require(runs <= self.max_runs and self.depth < MAX_DEPTH)
        variables = self.variables + variables
        return replace(self, variables=variables, runs=runs, depth=self.depth + 1, **changes)


def outermost_scope(variables, threads):
    return Scope(variables, threads, max(MAX_RUNS, MIN_RUNS_PER_THREAD * threads))


class Builder:
    def __init__(self, rng, features, parameters, builtins, group_size):
        self.rng = rng
        self.parameters = parameters
        self.builtins = builtins
        self.group_size = group_size
        self.maps = []
        self.makes_maps = False
        self.used = set()
        self.accesses = 0
        self.can_synchronize = True
        self._names = 0
        self._expression_depth = 0
        # A few features a kernel let each be seen at work, rather than drowned by the hardest.
        share = rng.choice([0.1, 0.2, 0.4])
        self._enabled = [
            f for f in features if f.is_basic or f.kind is Kind.HARD or rng.random() < share
        ]

    def pick(self, kind, scope):
        candidates = [f for f in self._enabled if f.kind is kind]
        for chosen in self.rng.choices(candidates, [f.weight for f in candidates], k=6):
            before = set(self.used), self.accesses
            try:
                built = chosen.build(self, scope)
            except Unsuitable:
                self.used, self.accesses = before
            else:
                self.used.add(chosen.name)
                return built
        raise Unsuitable

    def choice(self, *options):
        return self.rng.choice(options)

    def chance(self, probability):
        return self.rng.random() < probability

    def fresh(self, stem):
        self._names += 1
        return f"{stem}{self._names}"

    def parameter(self, *names):
        return self.parameters[self.choice(*names)]

    def variable(self, scope):
        """Prefers the innermost variables, as real code does."""
        weights = [1.5**position for position in range(len(scope.variables))]
        return self.rng.choices(scope.variables, weights)[0]

    def noted(self, value):
        if value.may_wrap:
            self.used.add("wrap_around")
        return value

    def value(self, scope):
        """A random integer expression."""
        if self._expression_depth and self.chance(0.3 + 0.25 * self._expression_depth):
            return self.variable(scope)
        self._expression_depth += 1
        try:
            return self.noted(self.pick(Kind.INDEX, scope))
        finally:
            self._expression_depth -= 1

    def index(self, scope):
        """A subscript for global memory, where any nearby address is valid."""
        return self.subscript(self.value(scope))

    def subscript(self, value):
        require(value.low >= -(2**32) and value.high <= 2**32)
        return self.noted(value)

    def index_below(self, size, scope):
        value = self.value(scope)
        require(value.low >= 0)
        if value.high < size:
            return value
        self.used.add("modulo")
        return value % size

    def condition(self, scope):
        return self.pick(Kind.CONDITION, scope)

    def fenced(self, scope, statement, accesses=1):
        self.accesses += accesses * scope.runs
        require(self.accesses <= ACCESSES_PER_RUN * scope.max_runs)
        return [f"{statement} FENCE;"]

    def block(self, scope, statements=None):
        lines = []
        for _ in range(statements or self.choice(1, 1, 2)):
            nest = self.chance([0.65, 0.4, 0.25, 0][scope.depth])
            lines += self.pick(Kind.CONTROL if nest else Kind.WORK, scope)
        return lines


def braced(opening, lines, closing=""):
    return [f"{opening} {{".lstrip(), *(f"  {line}" for line in lines), f"}}{closing}"]
