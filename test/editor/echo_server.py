#!/usr/bin/env python3
"""Stands in for clangd: returns what it is sent, and says or does what it is told to."""

import json
import os
import sys

from client import read_body, write_body

while body := read_body(sys.stdin.buffer):
    message = json.loads(body)
    if message.get("method") == "initialize":
        body = json.dumps({"id": message["id"], "result": {"capabilities": {}}}).encode()
    elif message.get("method") == "say":
        body = message["params"]["text"].encode()
    elif message.get("method") == "die":
        os.abort()
    else:
        body = json.dumps(
            {"method": "heard", "text": body.decode(), "flags": sys.argv[1:]}
        ).encode()
    write_body(sys.stdout.buffer, body)
