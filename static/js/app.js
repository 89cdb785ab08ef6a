// For every page: no request fails silently, and no form is sent twice.

import "./idle.js";
import { signInAgain, stillSignedIn } from "./session.js";

const alertBar = document.getElementById("alert");
let failedRequest = null;

export function showAlert(message, event) {
  // A failed read must not hide the news that a write was lost.
  const { verb, path } = event?.detail.requestConfig ?? { verb: "post" };
  if (!alertBar.hidden && verb === "get" && failedRequest.verb !== "get") return;
  failedRequest = { verb, path };
  alertBar.firstElementChild.textContent = message;
  alertBar.hidden = false;
}

export function hideAlert() {
  alertBar.firstElementChild.textContent = "";
  alertBar.hidden = true;
}

document.addEventListener("htmx:responseError", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (xhr.status === 401) signInAgain();
  if (xhr.status === 401 && requestConfig.verb === "get") return;
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showAlert(isOurs ? xhr.responseText : `The server answered with error ${xhr.status}. Try again.`, event);
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, (event) => {
    const wasWrite = event.detail.requestConfig.verb !== "get";
    showAlert(`The server cannot be reached.${wasWrite ? " Your last change may not be saved; try it again." : ""}`, event);
  });
}

// A poll or a search that works again takes its own alert away. A lost write stays until it is dismissed.
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status < 400 && failedRequest?.verb === "get" && failedRequest.path === detail.requestConfig.path) {
    alertBar.hidden = true;
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-dismiss]")) hideAlert();
});

const DOUBLE_CLICK_MILLISECONDS = 2000;
const lastSent = new WeakMap();

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return; // htmx sends it
  if (event.timeStamp - lastSent.get(event.target) < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
  else lastSent.set(event.target, event.timeStamp);
});

// A form with typed text leaves the page only once the server is there and the login holds.
document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const holdsText = [...form.querySelectorAll("textarea")].some((box) => box.value);
  if (event.defaultPrevented || !holdsText || form.method !== "post") return;
  event.preventDefault();
  try {
    if (!(await stillSignedIn())) return;
  } catch {
    return showAlert("The server cannot be reached. Your text is still here; try again.");
  }
  if (submitter?.name) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: submitter.name, value: submitter.value }));
  if (submitter?.hasAttribute("formaction")) form.setAttribute("action", submitter.formAction);
  HTMLFormElement.prototype.submit.call(form);
});
