"""The result of one check."""

from dataclasses import dataclass
from enum import Enum


class Status(Enum):
    PASS = "pass"
    FAIL = "FAIL"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Outcome:
    check: str
    status: Status
    detail: str


def judged(check: str, passes: bool, detail: str) -> Outcome:
    return Outcome(check, Status.PASS if passes else Status.FAIL, detail)


def failed(check: str, detail: object) -> Outcome:
    return Outcome(check, Status.FAIL, str(detail).partition("\n")[0])


def not_run(check: str, reason: str) -> Outcome:
    return Outcome(check, Status.NOT_RUN, reason)
