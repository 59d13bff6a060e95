"""A project in an awkward folder, and a session in it."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import CAPABLE, Client

INPUTS = Path(__file__).parent / "Inputs"
HEADERS = Path(__file__).parents[2] / "share/roofline/include"
# Old clangds cannot read a new toolkit's headers, so both sides take the built-in ones.
FLAGS = ["-xcuda", "-std=c++17", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_80"]
FLAGS += [f"--cuda-path={INPUTS}", f"-isystem{HEADERS}", "-include", "cuda_runtime.h"]


class Project(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())) / "my prøject #1 100%"
        shutil.copytree(INPUTS, self.root)
        self.write("compile_flags.txt", "\n".join(FLAGS))
        self.variables = {"CUDA_PATH": str(INPUTS)}

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_text()

    def database(self, name, commands):
        entries = [
            {"directory": str(self.root), "file": file, "command": f"{command} -c {file}"}
            for file, command in commands.items()
        ]
        self.write(name, json.dumps(entries))

    def launch(self, *flags, command=("roofline", "clangd"), **variables):
        self.client = Client([*command, *flags], self.root, **self.variables | variables)
        self.addCleanup(self.client.close)
        return self.client

    def start(self, *flags, capabilities=CAPABLE, options=None, **variables):
        self.launch("--background-index=false", *flags, **variables)
        return self.client.initialize(capabilities, initializationOptions=options or {})

    def open(self, name, text=None, **more):
        return self.client.open(self.root / name, text, **more)

    def roofline(self, *words):
        done = subprocess.run(
            ["roofline", *words],
            cwd=self.root,
            capture_output=True,
            env=os.environ | self.variables,
        )
        return json.loads(done.stdout)

    def children(self):
        """The server's, by id, with their commands."""
        return {
            int(child): Path(f"/proc/{child}/cmdline").read_text()
            for listed in Path(f"/proc/{self.client.server.pid}/task").glob("*/children")
            for child in listed.read_text().split()
        }

    def workers(self):
        return {id_: words for id_, words in self.children().items() if "roofline_editor" in words}
