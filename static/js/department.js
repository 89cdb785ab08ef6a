// Showing a code's evidence in the text beside it, and ticking a whole list.

document.addEventListener("click", ({ target }) => {
  const codes = target.closest("[data-show]")?.dataset.show.split(" ");
  if (!codes) return;
  const text = document.querySelector(".chart-text");
  for (const mark of text.querySelectorAll("mark")) {
    mark.classList.toggle("lit", mark.dataset.codes.split(" ").some((code) => codes.includes(code)));
  }
  text.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.tickAll) return;
  for (const box of document.getElementsByName(target.dataset.tickAll)) box.checked = target.checked;
});
