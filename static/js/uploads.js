// Collects dropped files and folders, and sends them in parts that the server's limits on one request allow.

import { showAlert } from "./app.js";

const PART_FILES = 100;
const PART_BYTES = 20 * 2 ** 20;
const LITTER = /^(\.|~\$|thumbs\.db$|desktop\.ini$|__macosx$)/i;

const form = document.getElementById("upload");
const [status, clear, send, bar] = ["chosen", "clear", "send", "sending"].map((id) => document.getElementById(id));
const isOversized = (file) => file.size > Number(form.dataset.maxFileBytes);
const bytesOf = (files) => files.reduce((sum, file) => sum + (isOversized(file) ? 1 : file.size + 1), 0);

let unsent = [];
let uploadUrl = null; // Set by the first part, so that a second try carries on with the same upload.

function choose(files) {
  unsent = files;
  const names = files.slice(0, 3).map((file) => file.name).join(", ");
  status.textContent = files.length > 1 ? `${files.length.toLocaleString("en")} files: ${names}${files.length > 3 ? ", …" : ""}` : names;
  clear.hidden = !files.length;
}

async function filesUnder(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const entries = [];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) entries.push(...some);
  const wanted = entries.filter(({ name }) => !LITTER.test(name)).sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  return (await Promise.all(wanted.map(filesUnder))).flat();
}

function nextPart() {
  let count = 1;
  while (count < Math.min(unsent.length, PART_FILES) && bytesOf(unsent.slice(0, count + 1)) <= PART_BYTES) count++;
  return unsent.slice(0, count);
}

function post(files, onProgress) {
  const body = new FormData(form);
  body.delete("file");
  for (const file of files) body.append(...(isOversized(file) ? ["oversized", file.name] : ["file", file]));
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", uploadUrl ? `${uploadUrl}files/` : form.action);
    request.setRequestHeader("HX-Request", "true"); // So that a refusal comes as one sentence.
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new Error("The server cannot be reached, or a file cannot be opened."));
    request.onload = () => {
      const isOurs = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      if (request.status === 201) resolve(request.responseText);
      else reject(new Error(isOurs ? request.responseText : `The server answered with error ${request.status}.`));
    };
    request.send(body);
  });
}

function setBusy(busy) {
  send.disabled = clear.disabled = busy;
  bar.hidden = !busy;
  window.onbeforeunload = busy ? (event) => event.preventDefault() : null;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const most = Number(form.dataset.maxFiles);
  if (!unsent.length) return showAlert("Choose or drop at least one file.");
  if (unsent.length > most) return showAlert(`An upload takes ${most.toLocaleString("en")} files at most.`);
  setBusy(true);
  bar.max = bytesOf(unsent);
  try {
    while (unsent.length) {
      const part = nextPart();
      const done = bar.max - bytesOf(unsent);
      uploadUrl = await post(part, (share) => (bar.value = done + share * bytesOf(part)));
      choose(unsent.slice(part.length));
    }
    setBusy(false);
    location.assign(uploadUrl);
  } catch (error) {
    setBusy(false);
    showAlert(`${error.message} Press Upload to send the ${unsent.length.toLocaleString("en")} remaining.`);
  }
});

form.elements.file.addEventListener("change", ({ target }) => {
  choose([...unsent, ...target.files]);
  target.value = "";
});
clear.addEventListener("click", () => choose([]));

// The whole page takes the drop: a near miss would otherwise open the patient's file in the browser.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const dropped = await Promise.all(items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesUnder(item.webkitGetAsEntry()) : item.getAsFile())));
  choose([...unsent, ...dropped.flat()]);
  send.focus();
});
