// Tells the server that someone is at the page, warns before they are signed out, and then covers the page.
// The server's clock decides, so that work in one tab keeps the others open. accounts/idle.py is its half.

import { askServer, dialogNamed, isLocked, session, signInAgain } from "./session.js";

const limit = 1000 * Number(session?.dataset.idleSeconds ?? 0);
const REPORT_EVERY = limit / 15;
const WARN_BEFORE = Math.min(60_000, limit / 3);

let [activeAt, reportedAt] = [Date.now(), Date.now()];
let deadline = Date.now() + limit * 0.95; // The server stores activity only now and then.
let isAsking = false;
let warning = null;

// After a sleep, or with the server gone, nothing else would say that the time is up.
const isOverdue = () => Date.now() > Math.max(deadline, activeAt + limit);

function noteActivity({ isTrusted }) {
  if (isTrusted && !isLocked() && !isOverdue()) activeAt = Date.now();
}

function warn(isDue) {
  if (!isDue) return void warning?.close();
  if (!warning) {
    warning = dialogNamed("idle-warning");
    warning.addEventListener("close", ({ target }) => {
      target.remove();
      warning = null;
    });
    warning.showModal();
  }
  warning.querySelector("span").textContent = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
}

async function tick() {
  if (isOverdue()) signInAgain();
  if (isLocked()) return warn(false);
  const [now, hasNews] = [Date.now(), activeAt > reportedAt];
  const isNear = deadline - now < WARN_BEFORE;
  if (isAsking || !(isNear || (hasNews && now - reportedAt > REPORT_EVERY))) return;
  isAsking = true;
  if (hasNews) reportedAt = now;
  await askServer(hasNews ? "POST" : "GET").catch(() => {});
  isAsking = false;
  warn(!isLocked() && Math.max(deadline, activeAt + limit * 0.95) - Date.now() < WARN_BEFORE);
}

if (limit) {
  for (const name of ["pointermove", "pointerdown", "keydown", "wheel", "input", "click"]) addEventListener(name, noteActivity, { capture: true, passive: true });
  document.addEventListener("session:open", ({ detail: secondsLeft }) => (deadline = Date.now() + 1000 * secondsLeft));
  document.addEventListener("visibilitychange", tick);
  setInterval(tick, Math.min(1000, REPORT_EVERY));
}
