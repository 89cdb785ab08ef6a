// The page as the server last drew it, and putting newer parts in its place without moving the focus or the scroll.

export const $ = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const url = $("#workbench").dataset.url;
export const state = () => $("#state").dataset;
export const isOpen = () => "open" in state();
export const announce = (message) => ($("#announcement").textContent = message);

export function parseParts(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

export function showParts(parts) {
  const focused = document.activeElement;
  const scrolls = all("#codes, #entries, #edits, #aid").map(({ id, scrollTop }) => [id, scrollTop]);
  const groups = all(".code-group").map(({ id, open }) => [id, open]);
  const changed = [...parts.children].map((part) => part.id);
  document.dispatchEvent(new CustomEvent("workbench:changing", { detail: changed }));
  for (const part of parts.children) document.getElementById(part.id).replaceChildren(...part.childNodes);
  for (const [id, open] of groups) document.getElementById(id)?.toggleAttribute("open", open);
  document.dispatchEvent(new CustomEvent("workbench:changed", { detail: changed }));
  for (const [id, top] of scrolls) document.getElementById(id)?.scrollTo({ top });
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
  document.dispatchEvent(new CustomEvent("workbench:settled"));
}
