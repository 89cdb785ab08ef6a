// The code search box: arrow keys walk the results, Enter adds one, Escape closes them.

const queryBox = () => document.getElementById("query");
const resultsBox = () => document.getElementById("search-results");

function searchFor(query) {
  queryBox().value = query;
  queryBox().focus();
  if (!query) resultsBox().replaceChildren();
  queryBox().dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("keydown", (event) => {
  if (!event.target.closest("#query, #search-results")) return;
  const stops = [queryBox(), ...resultsBox().querySelectorAll("button:enabled")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Escape") {
    searchFor("");
  }
});

document.addEventListener("click", ({ target }) => {
  const broad = target.closest("[data-refine]");
  if (broad) searchFor(broad.dataset.refine);
  // The results stay while the coder reads the document, but not over the codes that they turn to.
  else if (target.closest("#codes, #assigned, .document mark")) resultsBox()?.replaceChildren();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && detail.requestConfig.parameters.action === "add") searchFor("");
});
