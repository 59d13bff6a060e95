"""Checks sizes that are read from random host code against running that code.

A size that is not called assumed must be the one that every run launches with.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

PRELUDE = """
#include <utility>
#include <vector>
#ifdef __CUDACC__
#define KERNEL(name) __global__ void name(float *x, unsigned n) { if (threadIdx.x < n) *x *= 2; }
#define LAUNCH(name, n) name<<<1, 32>>>(nullptr, n)
#else
#include <cstdio>
#define KERNEL(name)
#define LAUNCH(name, n) std::printf(#name " %u\\n", unsigned(n))
#endif
unsigned unknown();
void keep(unsigned *);
void poke();
struct Pair {
  unsigned a, b = 7;
  Pair(unsigned first) : a(first) { if (a > 5) b += a; }
  unsigned sum() { return a + b; }
  void grow(unsigned by) { a += by; if (by & 1) b = sum(); }
  void leak() { keep(&b); }
};
"""
DRIVER = """
#include <cstdlib>
static std::vector<unsigned *> kept;
unsigned unknown() { return std::rand() % 4; }
void keep(unsigned *place) { kept.push_back(place); }
void poke() { for (unsigned *place : kept) *place += 1 + unknown(); }
int main() {
  for (int run = 0; run < 40; ++run) for (auto each : {CASES}) { kept.clear(); each(); }
}
"""


class Case:
    """A function with launches, and the helpers that it lends its variables to."""

    def __init__(self, rng, name):
        self.rng, self.name = rng, name
        self.kernels, self.helpers, self.text = [], [], ""
        for number in range(2):
            body = self.block(["r", "s", "t"], 2, in_helper=True)
            self.helpers.append(f"{name}_help{number}")
            self.text += (
                f"static unsigned {self.helpers[-1]}(unsigned &r, unsigned &s, unsigned t)"
                f" {{ {body} return {self.value(['r', 's', 't'])}; }}\n"
            )
        places = ["a", "b", "c", "p.a", "p.b", "row[0]", "row[1]", f"{name}_static"]
        body = "\n".join(self.statement(places, 2) + self.launch(places) for _ in range(6))
        self.text = (
            f"static unsigned {name}_static = 9;\n"
            + "".join(f"KERNEL({kernel})\n" for kernel in self.kernels)
            + f"{self.text}void {name}() {{\nunsigned a = 3, b = 10, c = 64, row[] = {{1, 2}};\n"
            f"Pair p({rng.randrange(12)}); std::vector<int> v(b);\n{body}\n}}\n"
        )

    def value(self, places, depth=2):
        pick = self.rng.choice
        if depth == 0 or self.rng.random() < 0.4:
            return pick([*places, f"{self.rng.randrange(20)}u"])
        left, right = (self.value(places, depth - 1) for _ in range(2))
        return pick(
            [f"({left} {operator} {right})" for operator in "+-*^"]
            + [f"({left} < {right} ? {left} : {right})", f"({left} / 3)"]
        )

    def condition(self, places):
        left, right = self.value(places, 1), self.value(places, 1)
        return self.rng.choice([f"{left} < {right}", f"{left} % 2", f"!{left}", "unknown() > 1"])

    def block(self, places, depth, in_helper):
        count = self.rng.randint(1, 2)
        text = " ".join(self.statement(places, depth, in_helper) for _ in range(count))
        return text if in_helper or self.rng.random() < 0.6 else text + self.launch(places)

    def launch(self, places):
        self.kernels.append(f"{self.name}_k{len(self.kernels)}")
        size = self.rng.choice([*places, "p.sum()", "v.size()"])
        return f" LAUNCH({self.kernels[-1]}, {size});"

    def statement(self, places, depth, in_helper=False):
        pick = self.rng.choice
        target, other, value = pick(places), pick(places), self.value(places)
        if depth > 0 and self.rng.random() < 0.4:
            test = self.condition(places)
            shape = pick(
                ["if (T) { B }", "if (T) { B } else { B }", "if (T) { B } else if (T) { B }"] * 2
                + ["while (unknown()) { B }", "while (unknown()) { B if (T) continue; B }"]
                + ["switch (unknown()) { case 0: B case 1: B break; default: B }", "{ B }"]
            )
            parts = shape.replace("T", test).split("B")
            return (
                "".join(p + self.block(places, depth - 1, in_helper) for p in parts[:-1])
                + parts[-1]
            )
        choices = [f"{target} = {value};", f"{target} += {value};", f"++{target};", "poke();"] * 2
        choices += [f"{target} = {other} = {value};", f"{target} = 4, {other} *= 2;"]
        choices.append(f"std::swap({target}, {other});")
        if self.helpers:
            call = f"{pick(self.helpers)}({target}, {other}, {value})"
            choices += [f"{call};", f"{pick(places)} = {call};"]
        if in_helper:
            return pick([*choices, f"if ({self.condition(places)}) return {value};"])
        choices += [f"p.grow({value});", f"row[{other} % 2] = {value};"]
        rare = [f"keep(&{target});", "p.leak();", "v.push_back(1);", f"[&] {{ ++{target}; }}();"]
        rare += [f"({other} & 1 ? {target} : {other}) += 2;", f"p = Pair({value});"]
        rare.append(f"std::swap(row[{other} % 2], {target});")
        return pick([*choices, pick(rare), pick(rare)])


def launched_sizes(text, names, clang, scratch):
    source, program = scratch / "host.cpp", scratch / "host"
    source.write_text(text + DRIVER.replace("CASES", ", ".join(names)))
    subprocess.run([clang, "-w", source, "-o", program], check=True)
    sizes = defaultdict(set)
    for line in subprocess.check_output([program], text=True).splitlines():
        kernel, size = line.split()
        sizes[kernel].add(int(size))
    return sizes


def certain_sizes(text, scratch):
    source = scratch / "host.cu"
    source.write_text(text)
    command = ["roofline", "analyze", "--builtin-headers", "--format", "json", source, "--", "-w"]
    report = json.loads(subprocess.check_output(command))
    return {
        kernel["name"]: launch["args"]["n"]
        for kernel in report["kernels"]
        for launch in kernel["launches"]
        if "n" not in launch["assumed"]
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=100)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    cases = {f"case{n}": Case(rng, f"case{n}").text for n in range(options.cases)}
    text = PRELUDE + "".join(cases.values())
    with tempfile.TemporaryDirectory() as scratch:
        launched = launched_sizes(text, cases, options.clang, Path(scratch))
        certain = certain_sizes(text, Path(scratch))
    compared = sorted(launched.keys() & certain.keys())
    wrong = [kernel for kernel in compared if launched[kernel] != {certain[kernel]}]
    for kernel in wrong[:3]:
        print(cases[kernel.partition("_")[0]])
        print(
            f"{kernel}: read as {certain[kernel]}, launched with {sorted(launched[kernel])[:8]}\n"
        )
    steady = sum(len(sizes) == 1 for sizes in launched.values())
    print(f"{len(compared)} sizes read, of {steady} that never vary; {len(wrong)} wrong")
    return 1 if wrong or len(compared) < steady / 2 else 0


if __name__ == "__main__":
    sys.exit(main())
