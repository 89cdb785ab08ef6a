// The worklist's keys.

import { shortcutOf } from "./shortcuts.js";

function step(by) {
  const links = [...document.querySelectorAll("#charts tbody th a")];
  const at = links.findIndex((link) => link.closest("tr").contains(document.activeElement));
  links[Math.max(at + by, 0)]?.focus();
}

const next = () => document.getElementById("next").click();
const KEYS = {
  j: () => step(1), ArrowDown: () => step(1),
  k: () => step(-1), ArrowUp: () => step(-1),
  n: next, "Shift+n": next,
  "/": () => document.getElementById("id_q").focus(),
};

document.addEventListener("keydown", (event) => {
  const action = KEYS[shortcutOf(event)];
  if (!action) return;
  event.preventDefault();
  action();
});
