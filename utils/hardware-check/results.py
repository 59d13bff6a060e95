"""Reads what run.sh left."""

import json
import tarfile
from dataclasses import dataclass
from pathlib import Path

from outcome import Outcome, failed, not_run
from product import CommandError, Json, Roofline

TIMED_OUT = 124


@dataclass(frozen=True)
class Interval:
    stream: int
    start: int
    end: int


@dataclass(frozen=True)
class Step:
    """One command of run.sh. Its name is also that of its trace folder."""

    path: Path

    def file(self, kind: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{kind}")

    def text(self, kind: str) -> str:
        return self.file(kind).read_text(errors="replace") if self.file(kind).exists() else ""

    def ran(self) -> bool:
        return self.file("status").exists()

    def obstacle(self, check: str, wanted_status: int = 0) -> Outcome | None:
        """What to show for the check, unless the command ended as it should."""
        if not self.ran():
            return not_run(check, self.text("skipped").strip() or "it is not in the results")
        status = int(self.text("status"))
        if status == wanted_status:
            return None
        if status == TIMED_OUT:
            return failed(check, "it timed out")
        return failed(check, f"exit status {status}, not {wanted_status}: {self.complaint()}")

    def complaint(self) -> str:
        lines = (self.text("err") + "\n" + self.text("out")).splitlines()
        errors = [line for line in lines if "error" in line.lower()]
        return next(iter(errors + self.text("err").splitlines()), "no message")

    def records(self, key: str) -> list[Json]:
        """The printed lines of JSON that have the key."""
        lines = self.text("out").splitlines()
        return [json.loads(line) for line in lines if line.startswith("{") and f'"{key}"' in line]

    def traces(self) -> list[Path]:
        return sorted(self.path.glob("*.trace"))

    def intervals(self) -> list[Interval]:
        """From the traces themselves, since a report keeps only durations."""
        rows = (line.split() for path in self.traces() for line in path.read_text().splitlines())
        return [Interval(*map(int, row[2:])) for row in rows if row[:1] == ["launch"]]


class Results:
    def __init__(self, archive: Path, folder: Path, roofline: Roofline) -> None:
        unpack(archive, folder)
        self.folder = folder
        self.roofline = roofline
        devices = self.step("device").records("name")
        if not devices:
            raise ValueError("it does not name a GPU, so run.sh did not write it")
        self.device = devices[0]
        self.gpu = ["--gpu", self.device["name"]]
        self.measured_gpu = ["--gpu-file", str(self.step("ceilings").file("out"))]
        self.is_gpu_known = self.has_peak("fp32")
        # Without a description of the GPU, no launch is counted.
        needs_file = not self.is_gpu_known and self.step("ceilings").obstacle("") is None
        self.gpu_files = self.measured_gpu if needs_file else []

    def step(self, name: str) -> Step:
        return Step(self.folder / name)

    def peaks(self, dtype: str, *flags: str) -> Json:
        work = ("--bytes", "1", "--flops", "1", "--time-ms", "1")
        return self.roofline.json("calc", *self.gpu, *flags, *work, "--dtype", dtype)

    def has_peak(self, dtype: str) -> bool:
        try:
            self.peaks(dtype)
        except CommandError:
            return False
        return True


def unpack(archive: Path, folder: Path) -> None:
    """Takes plain files only, and none that would land outside the folder."""
    with tarfile.open(archive) as tar:
        for member in tar:
            path = (folder / member.name).resolve()
            if not path.is_relative_to(folder.resolve()):
                raise ValueError(f"'{member.name}' lies outside the archive")
            if member.isfile() and (content := tar.extractfile(member)):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
