"""A copy of a small nvcc project, in a path with a space."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).parent / "Inputs" / "project"
NVCC = "ccache nvcc -forward-unknown-to-host-compiler -O3 -gencode arch=compute_80,code=sm_80"


class Checkout(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.scratch / "my project"
        shutil.copytree(PROJECT, self.root)
        self.baseline = self.root / ".roofline-baseline.json"
        self.configure()

    def configure(self, command=NVCC):
        entries = [
            {
                "directory": str(self.root / "build"),
                "command": f"{command} -x cu -c {shlex.quote(str(path))} -o k.o",
                "file": str(path),
            }
            for path in self.root.glob("src/*.cu")
        ]
        self.write("build/compile_commands.json", json.dumps(entries))

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def edit(self, name, *pairs):
        text = (self.root / "src" / name).read_text()
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.write("src/" + name, text)

    def run_program(self, *words, status=0):
        cache = {"XDG_CACHE_HOME": str(self.scratch / "cache")}
        done = subprocess.run(
            words, capture_output=True, text=True, cwd=self.root, env=os.environ | cache
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[:300] + done.stderr)
        self.messages = done.stderr
        return done.stdout

    def check(self, *words, status=0):
        build = [] if "--merge" in words else ["-p", "build", "--builtin-headers"]
        return self.run_program("roofline", "check", *build, *words, status=status)

    def accept(self, *words):
        self.check("--update-baseline", *words)

    def issues(self, *words, status=0, level="failure"):
        self.report = json.loads(self.check("--format", "json", *words, status=status))
        return {
            (issue["kernel"], issue["rule"].removeprefix("roofline-"))
            for issue in self.report["check"]["issues"]
            if issue["level"] == level
        }

    def git(self, *words):
        self.run_program("git", "-c", "user.name=test", "-c", "user.email=test@invalid", *words)
