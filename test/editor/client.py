"""The editor's side of the language server protocol."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

PATIENCE = 120
CAPABLE = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "codeLens": {},
    },
    "workspace": {"codeLens": {"refreshSupport": True}},
}


def read_body(stream):
    length = None
    while (line := stream.readline()).strip():
        name, _, value = line.partition(b":")
        if name == b"Content-Length":
            length = int(value)
    return length and stream.read(length)


def write_body(stream, body):
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def units(text, encoding="utf-16"):
    return len(text.encode({"utf-8": "utf-8"}.get(encoding, encoding + "-le"))) // (
        int(encoding[4:]) // 8
    )


def is_ours(diagnostic):
    return diagnostic.get("source") == "roofline"


class Client:
    def __init__(self, command, folder, **variables):
        self.server = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=os.environ | variables,
        )
        self.inbox = queue.Queue()
        self.bodies, self.seen = [], []
        self.last_id = 0
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        while body := read_body(self.server.stdout):
            self.inbox.put(body)
        self.inbox.put(None)

    def close(self):
        self.server.stdin.close()
        status = self.server.wait(PATIENCE)
        self.reader.join()
        self.server.stdout.close()
        return status

    def send(self, **message):
        text = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False)
        write_body(self.server.stdin, text.encode())

    def wait_for(self, wanted):
        while True:
            try:
                body = self.inbox.get(timeout=PATIENCE)
            except queue.Empty:
                body = None
            assert body, f"nothing more came after {self.seen[-4:]}"
            message = json.loads(body)
            self.bodies.append(body)
            self.seen.append(message)
            if "id" in message and "method" in message:
                self.send(id=message["id"], result=None)
            if wanted(message):
                return message

    def ask(self, method, **params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def response(self, to):
        return self.wait_for(lambda message: message.get("id") == to and "method" not in message)

    def request(self, method, **params):
        return self.response(self.ask(method, **params))["result"]

    def initialize(self, capabilities=CAPABLE, **params):
        result = self.request("initialize", capabilities=capabilities, rootUri=None, **params)
        self.send(method="initialized", params={})
        self.encoding = result["capabilities"].get("positionEncoding") or result.get(
            "offsetEncoding", "utf-16"
        )
        return result

    def open(self, path, text=None, language="cuda", uri=None):
        text = Path(path).read_bytes().decode() if text is None else text
        return Buffer(self, uri or Path(path).as_uri(), text, language)


class Buffer:
    def __init__(self, client, uri, text, language):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        client.send(method="textDocument/didOpen", params={"textDocument": item})

    def position(self, offset):
        lines = self.text[:offset].split("\n")
        return {"line": len(lines) - 1, "character": units(lines[-1], self.client.encoding)}

    def range(self, piece):
        start = self.text.index(piece)
        return {"start": self.position(start), "end": self.position(start + len(piece))}

    def offset(self, position):
        return next(at for at in range(len(self.text) + 1) if self.position(at) == position)

    def text_in(self, span):
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def _change(self, changes):
        self.version += 1
        item = {"uri": self.uri, "version": self.version}
        params = {"textDocument": item, "contentChanges": changes}
        self.client.send(method="textDocument/didChange", params=params)

    def edit(self, *pairs):
        changes = []
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            changes.append({"range": self.range(old), "text": new})
            self.text = self.text.replace(old, new, 1)
        self._change(changes)

    def replace_all(self, text):
        self.text = text
        self._change([{"text": text}])

    def apply(self, workspace_edit):
        edits = workspace_edit["changes"][self.uri]
        edits = sorted(edits, key=lambda edit: -self.offset(edit["range"]["start"]))
        for edit in edits:
            start, end = (self.offset(edit["range"][side]) for side in ("start", "end"))
            self.text = self.text[:start] + edit["newText"] + self.text[end:]
        self._change([{"range": edit["range"], "text": edit["newText"]} for edit in edits])

    def close(self):
        self.client.send(method="textDocument/didClose", params={"textDocument": {"uri": self.uri}})

    def request(self, method, **params):
        name = "textDocument/" + method
        return self.client.request(name, textDocument={"uri": self.uri}, **params)

    def lenses(self):
        """The answer waits for the analysis of the current version."""
        return {
            lens["range"]["start"]["line"]: lens["command"]["title"]
            for lens in self.request("codeLens")
        }

    def hover(self, piece):
        result = self.request("hover", position=self.range(piece)["start"])
        return result["contents"]["value"] if result else ""

    def actions(self, span, **context):
        return self.request("codeAction", range=span, context={"diagnostics": [], **context})

    def is_published(self, message):
        params = message.get("params") or {}
        return (
            "diagnostics" in params
            and params["uri"] == self.uri
            and params.get("version") == self.version
        )

    def diagnostics(self, wanted=lambda listed: any(map(is_ours, listed))):
        """The latest of the current version, once they are as wanted."""

        def suits(message):
            return self.is_published(message) and wanted(message["params"]["diagnostics"])

        latest = next(filter(self.is_published, reversed(self.client.seen)), {})
        return (latest if suits(latest) else self.client.wait_for(suits))["params"]["diagnostics"]

    def ours(self, saying=""):
        listed = self.diagnostics(
            lambda all_: any(is_ours(d) and saying in d["message"] for d in all_)
        )
        return list(filter(is_ours, listed))
