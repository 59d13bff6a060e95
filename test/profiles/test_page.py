"""The HTML report, in a headless browser."""

import html
import json
import re
import subprocess

from made_up import KERNELS, Files, basic, long_rows

PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const names = () => all(".kernels .sortable tbody tr").map((row) => row.cells[0].textContent);
const seen = { injected: all("#injected").length, orders: [] };
const texts = (selector) => all(selector).map((each) => each.textContent);
const cells = (selector) => all(selector).map((row) => [...row.cells].map((c) => c.textContent));
seen.first = texts("h1, h2");
seen.consumers = cells(".consumers tr");
seen.improvements = texts(".improvements li");
seen.changes = cells(".changes tbody tr");
seen.bars = all(".changes .bar i").map((bar) => bar.offsetWidth);
seen.links = all(".changes a").map((link) => document.querySelector(link.hash + " h3").textContent);
seen.cards = Object.fromEntries(all(".kernel").slice(0, 9).map((kernel) => [
  kernel.querySelector("h3").textContent,
  [...kernel.querySelectorAll(".link b, .occupancy h4, .causes tr:first-child td:first-child")]
    .map((each) => each.textContent)]));
seen.filtered = FILTERS.map((values) => {
  const controls = all(".filters :is(input, select)");
  controls.forEach((control, at) => { control.value = values[at] ?? ""; });
  controls[0].dispatchEvent(new Event("input", { bubbles: true }));
  const visible = (selector) => all(selector).filter((each) => each.checkVisibility());
  return [texts("output")[0], visible(".kernels tr[data-of]").length,
          visible(".kernel h3").map((name) => name.textContent)];
});
const button = all(".sortable th button").find((b) => b.textContent === SORT_BY);
for (const _ of "ab") { button.click(); seen.orders.push(names()); }
const point = all(".point")[0];
point.dispatchEvent(new PointerEvent("pointermove"));
seen.tip = document.getElementById("tip").hidden || document.getElementById("tip").textContent;
point.dispatchEvent(new MouseEvent("click"));
seen.target = document.querySelector(location.hash + " h3").textContent;
seen.lines = all(".listing tr").map((row) => [...row.cells].map((cell) => cell.textContent));
seen.lostLetters = all("use").filter((u) => !document.querySelector(u.href.baseVal)).length;
seen.repeatedIds = all("[id]").length - new Set(all("[id]").map((e) => e.id)).size;
seen.overhang = document.documentElement.scrollWidth - document.documentElement.clientWidth;
seen.text = document.body.innerText.split("const [SORT_BY")[0];
seen.requests = performance.getEntriesByType("resource").length;
document.body.replaceChildren(JSON.stringify(seen));
</script>"""
THREE = """#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void copy(float *y, const float *x) { y[I] = x[I]; }
__global__ void tiny(float *y, const float *x) { y[I] = x[I]; }
__global__ void strided(float *y, const float *x) { y[I] = x[8 * I]; }
void run(float *y, float *x) {
  copy<<<65536, 256>>>(y, x);
  tiny<<<1, 256>>>(y, x);
  strided<<<65536, 256>>>(y, x);
}
"""
FLAGS = (
    "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --dump-dom"
)


class PageTest(Files):
    def browse(self, sort_by, *words, filters=(), width=1200):
        page = self.folder / "page.html"
        asked = f"<script>const [SORT_BY, FILTERS] = {json.dumps([sort_by, filters])};</script>"
        page.write_text(self.roofline(*words, "--format", "html") + asked + PROBE)
        command = ["chromium", *FLAGS.split(), f"--user-data-dir={self.folder}/p", page.as_uri()]
        command.append(f"--window-size={width},900")
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
        seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
        for key in "injected", "lostLetters", "repeatedIds", "requests", "overhang":
            self.assertEqual(seen[key], 0, key)
        self.assertEqual(seen["tip"].split("\n")[0], seen["target"])
        return seen

    def test_profile(self):
        nasty = '</script><i id="injected">k<T>'
        times = {"slow": 2 * 10**6, nasty: 900, "middle": 30000}
        path = self.save(long_rows(*((name, basic(time)) for name, time in times.items())))
        seen = self.browse("total", "report", path, "--gpu", "A100")
        self.assertEqual(seen["orders"], [[nasty, "middle", "slow"], ["slow", "middle", nasty]])
        self.assertEqual([row[0] for row in seen["consumers"]], ["slow", "middle", nasty])
        self.assertEqual(seen["consumers"][0][2:], ["2 ms", "98%"])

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

    def analysed(self, *words):
        source = self.folder / "k.cu"
        source.write_text(THREE)
        return source, "--builtin-headers", "--gpu", "A100", *words

    def test_the_answer_comes_first(self):
        seen = self.browse("DRAM", "analyze", *self.analysed())
        self.assertEqual(seen["first"][1:3], ["Where the time goes", "Most worth fixing"])
        self.assertEqual([row[0] for row in seen["consumers"]], ["strided", "copy", "tiny"])
        (improvement,) = seen["improvements"]
        self.assertRegex(improvement, "^strided: saves about .*uncoalesced load")
        # 2^24 threads each write 4 bytes, and read 4 or a whole sector.
        for name, moved in (("copy", "134 MB"), ("strided", "604 MB")):
            self.assertEqual(seen["cards"][name], ["DRAM", *[moved] * 3, "0 B", "Occupancy: 100%"])

    def test_a_narrow_window_and_no_folders(self):
        seen = self.browse("DRAM", "analyze", *self.analysed(), width=500)
        self.assertIn("k.cu:4:17", seen["text"])
        self.assertNotIn(str(self.folder), seen["text"])

    def test_five_thousand_kernels(self):
        whole = json.loads(self.roofline("analyze", *self.analysed("--format", "json")))
        by_name = {kernel["name"]: kernel for kernel in whole["kernels"]}
        kinds = ["strided"] * 10 + ["tiny"] * 90 + ["copy"] * 4900
        whole["kernels"] = [
            by_name[kind] | dict.fromkeys(("name", "display_name", "symbol"), f"{kind}_{at}_")
            for at, kind in enumerate(kinds)
        ]
        report = self.folder / "many.json"
        report.write_text(json.dumps(whole))
        filters = [[], ["COPY_4999_"], ["", "latency"], ["", "", "*"], ["uncoalesced _7_"], ["[("]]
        seen = self.browse("DRAM", "report", report, filters=filters)
        self.assertEqual(
            seen["filtered"][0][:2], ["5000 of 5000 kernels; the first 100 are shown", 100]
        )
        self.assertEqual(
            [each[1] for each in seen["filtered"][1:]] + [len(seen["improvements"])],
            [1, 90, 10, 1, 0, 1],
        )
        self.assertEqual(seen["filtered"][1], ["1 of 5000 kernels", 1, ["copy_4999_"]])
        self.assertEqual(seen["consumers"][-1][0], "4991 more")

    def test_a_check_shows_before_and_after(self):
        source, *words = self.analysed("--baseline", self.folder / "baseline.json")
        self.roofline("check", source, *words, "--update-baseline")
        source.write_text(THREE.replace("y[I] = x[I];", "y[I] = x[I] + x[I + (1 << 24)];", 1))
        report = self.folder / "check.json"
        command = ["roofline", "check", source, *words, "--format", "json"]
        report.write_bytes(subprocess.run(command, stdout=subprocess.PIPE, cwd=self.folder).stdout)
        seen = self.browse("DRAM", "report", report)
        self.assertRegex(seen["first"][0], "^roofline check failed")
        self.assertEqual(set(seen["links"]), {"copy"})
        (at,) = (at for at, row in enumerate(seen["changes"]) if "DRAM" in row[2])
        self.assertEqual(seen["changes"][at][3:7], ["134 MB", "201 MB", "+50%", "fails"])
        self.assertAlmostEqual(seen["bars"][2 * at + 1] / seen["bars"][2 * at], 1.5, delta=0.03)
