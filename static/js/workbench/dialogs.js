// The dialogs that the server fills in. One stays open, with what was typed, until its change is saved.

import { resume } from "./cursor.js";
import { send, settled } from "./outbox.js";
import { $, announce, url } from "./page.js";

const dialog = $("#dialog");

export async function openDialog(name, values = {}) {
  dialog.replaceChildren();
  dialog.showModal(); // At once, so that what is typed next is no shortcut.
  await settled();
  await htmx.ajax("GET", `${url}dialogs/${name}/?${new URLSearchParams(values)}`, dialog).catch(() => {});
  if (!dialog.children.length) dialog.close();
  $("input:not([type=hidden]), select, textarea, [tabindex], button", dialog)?.focus();
}

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy) return;
  form.ariaBusy = true;
  const refusal = await send(form.dataset.sends, new FormData(form), { quietly: true });
  form.ariaBusy = null;
  Object.assign($(".notice", form), { textContent: refusal, hidden: !refusal });
  if (refusal) return void (dialog.open || dialog.showModal());
  dialog.close();
  announce("Saved.");
});

dialog.addEventListener("keydown", (event) => {
  const submits = event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.matches("select"));
  if (!submits || !$(".primary", dialog)) return;
  event.preventDefault();
  $("form", dialog).requestSubmit();
});

dialog.addEventListener("change", ({ target }) => {
  const { maxBytes } = target.dataset;
  if (maxBytes) target.setCustomValidity(target.files[0]?.size > maxBytes ? `The file is larger than the limit of ${maxBytes / 2 ** 20} MB.` : "");
  if (target.id !== "draft") return;
  const { question, options } = target.selectedOptions[0].dataset;
  [$("#question").value, $("#options").value] = [question, options];
});

dialog.addEventListener("close", () => {
  if (document.activeElement === document.body || dialog.contains(document.activeElement)) resume();
});
