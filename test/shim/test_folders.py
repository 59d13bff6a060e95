"""What `roofline run` does with earlier traces, and with no room for its own."""

import os
import subprocess

from session import H100, KERNELS, PROGRAM, SHIM, Session, roofline, saxpy


class FolderTest(Session):
    def setUp(self):
        super().setUp()
        # Any library passes for the driver.
        (self.folder / "libcuda.so.1").symlink_to(SHIM)
        libraries = f"{self.folder}:{os.environ['CUDA_LIBRARIES']}"
        self.options = {"cwd": self.folder, "env": os.environ | {"LD_LIBRARY_PATH": libraries}}
        self.trace = self.folder / "roofline.trace"

    def test_no_run_deletes_a_recording(self):
        for calls in 1, 2, 3, 4:
            roofline("run", "--", PROGRAM, input=H100 + saxpy(1, 9, calls), **self.options)
        self.assertEqual(roofline("run", "--", "./typo", **self.options).returncode, 127)
        self.assertEqual(len(self.lines("launch")), 4)
        for words in ["--print-env"], ["--", "true"], ["--print-env"]:
            roofline("run", *words, check=True, **self.options)
        for suffix, calls in (".old", 4), (".old.1", 1), (".old.2", 2), (".old.3", 3):
            self.trace = self.folder / f"roofline.trace{suffix}"
            self.assertEqual(len(self.lines("launch")), calls)

    def test_the_program_runs_with_no_room_for_a_trace(self):
        script = f'ulimit -f 0; exec roofline run --source "{KERNELS}" -- echo ran'
        done = subprocess.run(["sh", "-c", script], capture_output=True, text=True, **self.options)
        self.assertEqual((done.returncode, done.stdout), (0, "ran\n"))
        self.assertRegex(done.stderr, "cannot write '.*sources.json'.*runs without a trace")
