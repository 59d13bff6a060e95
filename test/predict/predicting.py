"""What the tests of `roofline predict` share. They run in a folder of their own."""

import json
import subprocess
from pathlib import Path

INPUTS = Path(__file__).parent / "Inputs"


def roofline(*words, status=0):
    done = subprocess.run(["roofline", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def report(*words, status=0):
    command, *rest = words
    return json.loads(roofline(command, "--format", "json", *rest, status=status).stdout)


def build(source, program, *flags, runtime="shared"):
    words = ["nvcc", "-w", "-arch=compute_80", "-cudart", runtime, source, "-o", program, *flags]
    subprocess.run(words, check=True)


def launches(whole, name):
    return [each for k in whole["kernels"] if k["name"] == name for each in k["launches"]]


def warnings(whole):
    return "\n".join(each["message"] for each in whole.get("warnings", []))
