"""A folder of sources, and a clang that notes each file that it parses."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


class Project(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cache = self.root / "cache/roofline"
        self.log = self.root / "parses"
        script = f'#!/bin/sh\necho "$*" >> {self.log}\nexec {shutil.which("clang++")} "$@"\n'
        self.write("noting-clang", script)
        (self.root / "noting-clang").chmod(0o755)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def configure(self, *files, flags=""):
        entries = [
            {
                "directory": str(self.root),
                "command": f"nvcc -arch=sm_80 {flags} -c {name}",
                "file": name,
            }
            for name in files
        ]
        self.write("build/compile_commands.json", json.dumps(entries))

    def roofline(self, command, *words, status=0, **variables):
        """Its output; `parsed` gets the files that clang has parsed for it."""
        self.log.write_text("")
        variables["XDG_CACHE_HOME"] = str(self.cache.parent)
        variables["ROOFLINE_CLANG"] = str(self.root / "noting-clang")
        done = subprocess.run(
            ["roofline", command, "--builtin-headers", *words],
            capture_output=True,
            text=True,
            cwd=self.root,
            env=os.environ | variables,
        )
        self.assertEqual(done.returncode, status, done.stdout[-600:] + done.stderr)
        self.messages = done.stderr
        self.parsed = sorted(re.findall(r"-fsyntax-only.*\b(\w+)\.cu$", self.log.read_text(), re.M))
        return done.stdout

    def report(self, command, *words, **options):
        return json.loads(self.roofline(command, "--format", "json", *words, **options))

    def launch(self, *words, **options):
        return self.report("analyze", *words, **options)["kernels"][0]["launches"][0]

    def failures(self, *words, status=1):
        gate = self.report("check", *words, status=status)["check"]
        return {issue["rule"] for issue in gate["issues"] if issue["level"] == "failure"}
