"""What the gate writes, with awkward names in it."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

from checkout import Checkout

FILE = "src/a,b: 100% <i>|`x`.cu"
SOURCE = """template <typename T> __global__ void decay(T *v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  /* é😀 */ for (int k = 0; k < 200; ++k) v[i] = v[i] * 0.999f + 1;
}
void run(float *v) { decay<<<4096, 256>>>(v); }
"""


def line_hash(text, line):
    """GitHub's, for a line whose hash is the first of its kind."""
    rest = re.sub("[ \t]", "", "\n".join(re.split("\r\n|\r|\n", text)[line - 1 :]))
    encoded = (rest + "\uffff" + "\0" * 100).encode("utf-16-le")
    units = memoryview(encoded).cast("H")[:100]
    return f"{sum(unit * 37 ** (99 - at) for at, unit in enumerate(units)) % 2**64:x}:1"


class FormatTest(Checkout):
    def setUp(self):
        super().setUp()
        self.write(FILE, SOURCE)
        self.configure()
        self.accept()
        self.write(FILE, SOURCE.replace("0.999f", "0.999"))

    def results(self):
        (run,) = json.loads(self.check("--format", "sarif", status=1))["runs"]
        for result in run["results"]:
            self.assertEqual(
                run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"]
            )
        return run["results"]

    def test_sarif(self):
        results = self.results()
        (found,) = [r for r in results if r["ruleId"] == "roofline-double-promotion"]
        self.assertEqual((found["level"], found["baselineState"]), ("error", "new"))
        self.assertTrue(found["relatedLocations"])
        (change,) = found["fixes"][0]["artifactChanges"]
        self.assertEqual(
            change["artifactLocation"]["uri"], "src/a%2Cb%3A%20100%25%20%3Ci%3E%7C%60x%60.cu"
        )
        (edit,) = change["replacements"]
        lines = (self.root / FILE).read_text().split("\n")
        units, region = lines[2].encode("utf-16-le"), edit["deletedRegion"]
        head, tail = units[: 2 * region["startColumn"] - 2], units[2 * region["endColumn"] - 2 :]
        fixed = (
            head.decode("utf-16-le") + edit["insertedContent"]["text"] + tail.decode("utf-16-le")
        )
        self.assertRegex(fixed, r"v\[i\] \* (0.999f|T\(0.999\)) \+ 1;$")

        def fingerprints(results):
            return sorted(r["partialFingerprints"]["rooflineIssue/v1"] for r in results)

        self.assertEqual(len(set(fingerprints(results))), len(results))
        self.write(FILE, "\n\n" + "\n".join(lines))
        self.assertEqual(fingerprints(self.results()), fingerprints(results))

    def test_sarif_has_githubs_line_hashes(self):
        # What codeql-action gives for an empty file.
        self.assertEqual(line_hash("", 1), "c129715d7a2bc9a3:1")
        text = "\ufeff" + SOURCE.replace("0.999f", "0.999").replace("\n", "\t\r\n")
        self.write(FILE, text)
        for result in self.results():
            place = result["locations"][0]["physicalLocation"]
            source = (self.root / unquote(place["artifactLocation"]["uri"])).read_bytes().decode()
            self.assertEqual(
                result["partialFingerprints"]["primaryLocationLineHash"],
                line_hash(source, place["region"]["startLine"]),
            )

    def test_sarif_has_no_absolute_paths(self):
        outside = self.scratch / "my library" / "broken.h"
        outside.parent.mkdir()
        outside.write_text("#error broken")
        self.write("src/matrix.cu", f'#include "{outside}"')
        self.write(FILE, "#error broken")
        (self.root / "src/vector.cu").unlink()
        text = self.check("--format", "sarif", status=2)
        self.assertNotIn(self.scratch.name, text)
        self.assertIn("'src/matrix.cu'", text)
        self.assertIn("(.../broken.h:1:2", text)

    def test_markdown(self):
        text = self.check("--format", "markdown", status=1)
        self.assertRegex(
            text,
            r"\| decay&lt;float&gt; \| .* \| fp64 machine FLOPs \| 0 FLOP \| .* \| new \| fails \|",
        )
        self.assertIn(r"100% &lt;i&gt;\|\`x\`.cu:1:", text)

    def test_annotations(self):
        *lines, summary = self.check("--format", "github", status=1).splitlines()
        self.assertRegex(summary, "^::notice title=roofline check::failed .*; 7 judged")
        self.assertTrue(lines)
        for line in lines:
            self.assertRegex(
                line, r"^::\w+ file=src/a%2Cb%3A 100%25 <i>\|`x`.cu,line=\d+,col=\d+,title=[\w-]+::"
            )

    def test_html(self):
        page = self.check("--format", "html", status=1)
        self.assertIn(">decay&lt;float&gt;</a></td>", page)
        self.assertIn("v[i] * 0.999 + 1;</code>", page)
        self.assertNotIn("<i>", page)

    def act(self, **variables):
        script = Path(__file__).parents[2] / "integrations" / "github-action.sh"
        variables |= {"BUILD_DIR": "build", "ARGUMENTS": "--builtin-headers --no-cache"}
        variables |= {"GITHUB_STEP_SUMMARY": str(self.scratch / "summary.md")}
        return subprocess.run(
            [script], cwd=self.root, env=os.environ | variables, capture_output=True, text=True
        )

    def test_the_actions_script(self):
        done = self.act(ROOFLINE="roofline", SARIF="r.sarif", HTML="r.html")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertTrue(re.search("^::error .*new-fp64", done.stdout, re.MULTILINE))
        self.assertIn("| fails |", (self.scratch / "summary.md").read_text())
        self.assertEqual(json.loads((self.root / "r.sarif").read_text())["version"], "2.1.0")
        self.assertIn("Before and after", (self.root / "r.html").read_text())

    def test_the_action_takes_the_bundle_of_its_release(self):
        release = self.scratch / "owner/roofline/releases/download/v1.0.0"
        (release / "roofline/bin").mkdir(parents=True)
        (release / "roofline/bin/roofline").symlink_to(shutil.which("roofline"))
        shutil.make_archive(release / "roofline-linux-x86_64", "gztar", release, "roofline")
        place = {"GITHUB_SERVER_URL": self.scratch.as_uri(), "ACTION_REPOSITORY": "owner/roofline"}
        for tag, is_there in (("v0.9.0", False), ("v1.0.0", True)):
            done = self.act(ACTION_REF=tag, RUNNER_TEMP=str(self.scratch), **place)
            self.assertNotEqual(done.returncode, 0)
            self.assertEqual("new-fp64" in done.stdout, is_there, done.stderr)
