"use strict";

const PREFIXES = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18, Z: 21, Y: 24 };

// "805 MB" and "1.2 GB" compare by size. Words give NaN.
function amountOf(text) {
  const found = /^[<>=+ ]*(-?[\d.]+)(?:%| ([numkMGTPEZY])(?:s|B|FLOP)| |$)/.exec(text);
  return found ? Number(found[1]) * 10 ** (PREFIXES[found[2]] ?? 0) : NaN;
}

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = header.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => {
    const text = row.cells[header.cellIndex].textContent;
    return { row, text, amount: amountOf(text) };
  });
  // What has no figure goes last, either way.
  rows.sort((a, b) =>
    isNaN(a.amount) - isNaN(b.amount) ||
    sign * (a.amount - b.amount || a.text.localeCompare(b.text)));
  body.replaceChildren(...rows.map(({ row }) => row));
  body.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const header of document.querySelectorAll(".sortable th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}

// Shows the first kernels that match, in the table's order.
function addFilters(list) {
  const search = list.querySelector("input");
  const selects = [...list.querySelectorAll("select")];
  const more = list.querySelector(".filters button");
  const kernels = new Map([...list.querySelectorAll(".kernel")].map((element) => [element.id, {
    element,
    words: [...element.querySelectorAll(":scope > :is(summary, .quiet, .remark)")]
      .map((part) => part.textContent).join(" ").toLowerCase(),
    limiter: element.dataset.limiter.split(" ").filter(Boolean),
    rules: element.dataset.rules.split(" ").filter(Boolean),
  }]));
  for (const select of selects) {
    const names = new Set([...kernels.values()].flatMap((kernel) => kernel[select.name]));
    for (const name of [...names].sort()) select.add(new Option(name));
  }
  let most = Number(list.dataset.shown);

  function update() {
    const wanted = search.value.toLowerCase().split(/\s+/);
    const matches = (kernel) => wanted.every((word) => kernel.words.includes(word)) &&
      selects.every(({ name, value }) =>
        !value || (value === "*" ? kernel[name].length > 0 : kernel[name].includes(value)));
    const rows = [...list.querySelector("table").tBodies[0]?.rows ?? []];
    const ordered = new Set([...rows.map((row) => row.dataset.of), ...kernels.keys()]);
    const found = [...ordered].filter((id) => matches(kernels.get(id)));
    const shown = new Set(found.slice(0, most));
    for (const row of rows) row.hidden = !shown.has(row.dataset.of);
    for (const [id, { element }] of kernels) element.hidden = !shown.has(id);
    more.hidden = found.length <= most;
    list.querySelector("output").value = `${found.length} of ${kernels.size} kernels` +
      (more.hidden ? "" : `; the first ${most} are shown`);
  }
  list.addEventListener("input", update);
  more.addEventListener("click", () => { most *= 4; update(); });
  update();
}
document.querySelectorAll(".kernels").forEach(addFilters);

const tip = document.getElementById("tip");
for (const point of document.querySelectorAll(".point")) {
  // The browser's own tooltip is slow to appear.
  point.ariaLabel = point.textContent;
  point.replaceChildren();
  point.addEventListener("pointermove", (event) => {
    tip.textContent = point.ariaLabel;
    tip.hidden = false;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${event.clientY + 12}px`;
  });
  point.addEventListener("pointerleave", () => { tip.hidden = true; });
  point.addEventListener("click", () => {
    location.hash = `k${Number(point.closest("figure").dataset.first) + Number(point.dataset.kernel)}`;
  });
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  target.hidden = false;
  target.open = true;
  target.scrollIntoView();
}
// A second click on a link changes no hash, though a filter may have hidden its kernel.
addEventListener("click", ({ target }) => {
  if (target.hash && target.hash === location.hash) openTarget();
});
addEventListener("hashchange", openTarget);
openTarget();
