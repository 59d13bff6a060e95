"""The HTML report, in a headless browser."""

import html
import json
import re
import subprocess

from made_up import KERNELS, Files, basic, long_rows

PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const names = () => all(".sortable tbody tr").map((row) => row.cells[0].textContent);
const seen = { injected: all("#injected").length, orders: [] };
const button = all(".sortable th button").find((b) => b.textContent === "%s");
for (const _ of "ab") { button.click(); seen.orders.push(names()); }
const point = all(".point")[0];
point.dispatchEvent(new PointerEvent("pointermove"));
seen.tip = document.getElementById("tip").hidden || document.getElementById("tip").textContent;
point.dispatchEvent(new MouseEvent("click"));
seen.target = document.querySelector(location.hash + " h2").textContent;
seen.lines = all(".listing tr").map((row) => [...row.cells].map((cell) => cell.textContent));
seen.lostLetters = all("use").filter((u) => !document.querySelector(u.href.baseVal)).length;
seen.repeatedIds = all("[id]").length - new Set(all("[id]").map((e) => e.id)).size;
seen.requests = performance.getEntriesByType("resource").length;
document.body.replaceChildren(JSON.stringify(seen));
</script>"""
FLAGS = (
    "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --dump-dom"
)


class PageTest(Files):
    def browse(self, sort_by, *words):
        page = self.folder / "page.html"
        page.write_text(self.roofline(*words, "--format", "html") + PROBE % sort_by)
        command = ["chromium", *FLAGS.split(), f"--user-data-dir={self.folder}/p", page.as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
        seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
        for key in "injected", "lostLetters", "repeatedIds", "requests":
            self.assertEqual(seen[key], 0, key)
        self.assertEqual(seen["tip"].split("\n")[0], seen["target"])
        return seen

    def test_profile(self):
        nasty = '</script><i id="injected">k<T>'
        times = {"slow": 2 * 10**6, nasty: 900, "middle": 30000}
        path = self.save(long_rows(*((name, basic(time)) for name, time in times.items())))
        seen = self.browse("total", "report", path, "--gpu", "A100")
        self.assertEqual(seen["orders"], [[nasty, "middle", "slow"], ["slow", "middle", nasty]])

    def test_source(self):
        source = self.folder / "k.cu"
        source.write_text(
            KERNELS.read_text().replace("x[i * 8];", 'x[i * 8]; // <b id="injected">')
        )
        seen = self.browse("DRAM", "analyze", source, "--builtin-headers", "--arg", "n=1e6")
        self.assertEqual(seen["orders"][1][0], "column")
        rows = {row[3]: row for row in seen["lines"]}
        self.assertEqual(
            rows["4"], ["2 M", "12 MB", "", "4", "  if (i < n) y[i] = a * x[i] + y[i];"]
        )
        self.assertRegex(rows["17"][4], '<b id="injected">uncoalesced load')
