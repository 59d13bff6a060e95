"""Finds and runs the `roofline` command."""

import argparse
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]

Json = dict[str, Any]


class CommandError(Exception):
    """A command that failed, with what it said."""


def output_of(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except OSError as error:
        raise CommandError(f"cannot run '{command[0]}': {error.strerror}") from error
    if done.returncode != 0:
        raise CommandError(done.stderr.strip() or f"'{command[0]}' exited with {done.returncode}")
    return done.stdout


class Roofline:
    def __init__(self, path: str) -> None:
        self.path = path

    def text(self, *arguments: str | Path) -> str:
        return output_of(self.path, *arguments)

    def json(self, *arguments: str | Path) -> Json:
        report: Json = json.loads(self.text(*arguments, "--format", "json"))
        return report


def add_roofline_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--roofline",
        type=Roofline,
        default=shutil.which("roofline") or str(PROJECT / "build/bin/roofline"),
        help="the command; by default the one on the path, or else that in build/bin",
    )
