"""What passes between the editor and a stand-in for clangd."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from client import write_body
from project import Project

ECHO = str(Path(__file__).with_name("echo_server.py"))


class Passing(Project):
    def heard(self):
        return self.client.wait_for(lambda message: message.get("method") == "heard")

    def test_other_files_and_messages_are_untouched(self):
        self.launch("--log=error", "--", "x y", command=["roofline-clangd"], ROOFLINE_CLANGD=ECHO)
        self.client.initialize()
        self.assertEqual(self.heard()["flags"], ["--log=error", "--", "x y"])
        file = self.open("plain.cpp", self.read("kernels.cu"), language="cpp")
        self.assertEqual((file.lenses(), self.workers()), ({}, {}))

        about = json.dumps({"textDocument": {"uri": file.uri}})
        odd = f'{{ "z":1.50, "method":"textDocument/hover", "id":"\\u0041", "params":{about} }}'
        write_body(self.client.server.stdin, odd.encode())
        self.assertEqual(self.heard()["text"], odd)
        for text in (
            '{"result": {"contents": "é", "x": 1e2},  "id": "A"}',
            json.dumps(
                {
                    "method": "textDocument/publishDiagnostics",
                    "params": {"uri": file.uri, "diagnostics": [{}]},
                },
                indent=1,
            ),
            json.dumps({"id": 9, "result": ["x" * 100] * 50_000}),
        ):
            self.client.send(method="say", params={"text": text})
            self.client.wait_for(lambda _: True)
            self.assertEqual(self.client.bodies[-1].decode(), text)

    def test_odd_messages_do_no_harm(self):
        self.launch(ROOFLINE_CLANGD=ECHO).initialize()
        file = self.open("kernels.cu")
        far = {"line": 10**6, "character": -5}
        for params in (
            None,
            {"textDocument": 3},
            {"textDocument": {"uri": "untitled:1"}, "contentChanges": [{"text": "x"}]},
            {
                "textDocument": {"uri": file.uri},
                "contentChanges": [{"range": {"start": far, "end": far}, "text": "\n// end"}],
            },
        ):
            self.client.send(method="textDocument/didChange", params=params)
        write_body(self.client.server.stdin, b'{"id": [], "result": null}')
        self.assertEqual(sorted(file.lenses()), [2, 8])

    def test_answers_to_our_requests_stay_with_us(self):
        self.launch(ROOFLINE_CLANGD=ECHO).initialize()
        self.open("kernels.cu")
        self.client.wait_for(lambda message: message.get("method") == "workspace/codeLens/refresh")
        self.client.send(method="last")
        self.assertIn("last", self.heard()["text"])

    def ends_saying(self, text):
        shown = self.client.wait_for(lambda message: message.get("method") == "window/showMessage")
        self.assertIn(text, shown["params"]["message"])
        self.assertEqual((shown["params"]["type"], self.client.server.wait(60)), (1, 2))

    def test_clangd_dies(self):
        self.launch(ROOFLINE_CLANGD=ECHO).initialize()
        self.open("kernels.cu")
        self.client.send(method="die")
        self.ends_saying("echo_server.py' has ended with status 134")

    def test_clangd_is_missing(self):
        roofline = shutil.which("roofline")
        self.launch(ROOFLINE_CLANGD="absent")
        self.ends_saying("ROOFLINE_CLANGD is 'absent'")
        (self.root / "clangd").symlink_to(roofline)
        self.launch(command=[roofline, "clangd"], ROOFLINE_CLANGD="", PATH=str(self.root))
        self.ends_saying("clangd is not on PATH")

    def test_the_editor_leaves(self):
        self.launch(ROOFLINE_CLANGD=ECHO).initialize()
        self.open("kernels.cu")
        self.assertEqual(self.client.close(), 0)

    def test_the_version_is_clangds(self):
        self.write("clangd-17", '#!/bin/sh\necho "clangd version 17 $1"\n')
        (self.root / "clangd-17").chmod(0o755)
        said = subprocess.check_output(
            [shutil.which("roofline-clangd"), "--version"],
            env=os.environ | {"PATH": str(self.root), "ROOFLINE_CLANGD": ""},
        )
        self.assertEqual(said, b"clangd version 17 --version\n")
