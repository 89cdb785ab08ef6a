// Changes wait here in order until the server has answered each. None is dropped without a word.

import { showAlert } from "../app.js";
import { csrfToken, signInAgain } from "../session.js";
import { takeSeconds } from "./clock.js";
import { $, parseParts, showParts, state, url } from "./page.js";

const RETRY_MILLISECONDS = 3000;
const TIMEOUT_MILLISECONDS = 30_000;
const waiting = [];
let last = Promise.resolve();
let wake = () => {};

export const pendingCodes = () => new Set(waiting.map(({ body }) => body.get("code")));
export const settled = () => last;
export const resend = () => wake();

/** Resolves to the reason for a refusal, or to "" once it is saved. `quietly` leaves showing the reason to the caller. */
export function send(name, values = {}, { quietly = false } = {}) {
  const body = values instanceof FormData ? values : new FormData();
  if (body !== values) for (const [key, value] of Object.entries(values)) body.set(key, value ?? "");
  body.set("seconds", takeSeconds());
  const change = { name, body, seen: state().revision };
  waiting.push(change);
  document.dispatchEvent(new CustomEvent("workbench:queued"));
  last = last.then(async () => {
    const refusal = await deliver(change);
    if (refusal && !quietly) showAlert(refusal);
    return refusal;
  });
  return last;
}

async function deliver(change) {
  const { status, text, isParts } = await postUntilAnswered(change);
  waiting.shift();
  $("#unsaved").hidden = true;
  if (!isParts) {
    document.dispatchEvent(new CustomEvent("workbench:queued"));
    return `${change.body.get("code") ?? "The change"} was not saved. ${text || `The server answered with error ${status}.`}`;
  }
  const parts = parseParts(text);
  showParts(parts);
  // Later changes build on this one, but not on anyone else's that their maker had yet to see.
  for (const later of waiting) if (later.seen === parts.dataset.before && status === 200) later.seen = state().revision;
  if (status === 409 && change.wasCutOff) return "The connection dropped during a change, which may have been saved after all. The page shows what is stored.";
  return parts.dataset.refusal;
}

async function postUntilAnswered(change) {
  const { name, body, seen } = change;
  body.set("seen", seen);
  for (let mayAsk = true; ; ) {
    body.set("edition", state().edition);
    const answer = await request(`${url}changes/${name}/`, { method: "POST", body });
    const signedOut = answer?.status === 401 || (answer?.status === 403 && !csrfToken());
    if (answer && !signedOut && answer.status < 502) return answer;
    change.wasCutOff ||= !signedOut;
    const count = waiting.length === 1 ? "1 change is" : `${waiting.length} changes are`;
    $("#unsaved span").textContent = `${signedOut ? "You are signed out" : "The server cannot be reached"}. ${count} not saved yet. Keep this page open.`;
    $("#unsaved").hidden = false;
    if (signedOut && mayAsk && (await signInAgain())) continue;
    mayAsk = await new Promise((resolve) => {
      wake = () => resolve(true);
      setTimeout(resolve, RETRY_MILLISECONDS, !signedOut);
    });
  }
}

async function request(address, options = {}) {
  const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
  const signal = options.body?.get("file")?.size ? null : AbortSignal.timeout(TIMEOUT_MILLISECONDS);
  try {
    const response = await fetch(address, { ...options, headers, signal });
    const [type, text] = [response.headers.get("Content-Type") ?? "", await response.text()];
    const isParts = type.startsWith("text/html") && text.includes("data-refusal=");
    return { status: response.status, isParts, text: isParts || type.startsWith("text/plain") ? text : "" };
  } catch {
    return null;
  }
}

/** Fetches what the engine or another tab has changed. */
export async function refresh() {
  if (waiting.length || document.body.classList.contains("locked")) return;
  const { revision, edition } = state();
  const answer = await request(`${url}parts/?${new URLSearchParams({ seen: revision, edition })}`);
  if (answer?.isParts && !waiting.length && state().revision === revision) showParts(parseParts(answer.text));
}

addEventListener("online", resend);
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
