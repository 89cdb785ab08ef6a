// Links each code to its highlights, both ways. The server draws everything; this only sets states and scrolls.

let selected = null; // the selected code
let current = null; // the mention in view, as "start-end"

const all = (selector) => [...document.querySelectorAll(selector)];
const rowOf = (code) => document.querySelector(`.code-row[data-code="${CSS.escape(code)}"]`);
const words = (list) => list.split(" ").filter(Boolean);

function paint() {
  const rows = new Map(all(".code-row").map((row) => [row.dataset.code, row]));
  for (const [code, row] of rows) row.classList.toggle("selected", code === selected);
  const [start, end] = (current ?? "").split("-").map(Number);
  for (const mark of all(".document mark")) {
    const codes = words(mark.dataset.codes);
    const facts = codes.map((code) => rows.get(code)?.dataset ?? {});
    if (facts.some((row) => row.state === "assigned")) mark.dataset.state = "assigned";
    else if (facts.some((row) => row.state === "open" && "recommended" in row)) mark.dataset.state = "recommended";
    else mark.dataset.state = "other";
    mark.classList.toggle("selected", codes.includes(selected));
    mark.classList.toggle("current", Number(mark.dataset.start) >= start && Number(mark.dataset.end) <= end);
  }
}

// Selecting a code again steps on to its next mention.
function showEvidence(row, mention) {
  const mentions = words(row.dataset.evidence);
  const next = row.dataset.code === selected ? mentions.indexOf(current) + 1 : 0;
  selected = row.dataset.code;
  current = mention ?? mentions[next % mentions.length] ?? null;
  paint();
  document.querySelector("mark.current")?.scrollIntoView({ block: "center" });
}

function showCode(code) {
  const row = rowOf(code);
  if (!row) return;
  selected = code;
  current = null;
  paint();
  row.closest("details").open = true;
  row.scrollIntoView({ block: "nearest" });
  row.querySelector("[data-select]").focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const mark = target.closest(".document mark");
  const row = target.closest(".code-row");
  const chip = target.closest("[data-show]");
  if (mark && getSelection().isCollapsed) {
    // Several codes can rest on the same words; each click takes the next.
    const codes = words(mark.dataset.codes);
    showCode(codes[(codes.indexOf(selected) + 1) % codes.length]);
  } else if (chip && rowOf(chip.dataset.show)) {
    showCode(chip.dataset.show);
    showEvidence(rowOf(chip.dataset.show));
  } else if (row && !target.closest(".decide")) {
    showEvidence(row, target.closest("[data-quote]")?.dataset.quote);
  }
});

// The second half of a double click would land on the Undo button that has taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".decide")) event.preventDefault();
}, { capture: true });

// A decision replaces the button that made it, so the focus goes back to that code's row.
// htmx reports on the form, or on its nearest surviving ancestor when the form has been swapped out.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful || detail.requestConfig.verb !== "post") return;
  paint();
  const row = rowOf(detail.requestConfig.parameters.code);
  if (detail.requestConfig.parameters.action === "add") row?.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) {
    (row?.querySelector(".decide button") ?? document.getElementById("query")).focus({ preventScroll: true });
  }
});

document.addEventListener("htmx:load", ({ target }) => {
  if (target.id === "workbench") paint();
});

paint();
