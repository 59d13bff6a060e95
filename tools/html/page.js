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
  for (const { row } of rows) body.append(row);
}

for (const header of document.querySelectorAll(".sortable th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}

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
  if (target) target.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();
