// A signed-out page is covered, not left, so that signing in again loses nothing that was typed or decided.

/** Absent on pages for which nobody is signed in. */
export const session = document.getElementById("session");
const user = session?.dataset.user ?? "";
const otherTabs = new BroadcastChannel("session");
let lock = null;

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
export const isLocked = () => lock !== null;
export const dialogNamed = (id) => document.body.appendChild(document.importNode(session.content.getElementById(id), true));

const request = (address, method, body) =>
  fetch(address, { method, body, headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" }, signal: AbortSignal.timeout(30_000) });

/** Covers the page. Resolves to true once its user has signed in, here or in another tab. */
export function signInAgain() {
  if (!lock) {
    const dialog = dialogNamed("lock");
    lock = { dialog };
    lock.lifted = new Promise((resolve) => (lock.lift = resolve));
    dialog.addEventListener("submit", signIn);
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    dialog.addEventListener("close", () => lock?.dialog === dialog && dialog.showModal());
    dialog.showModal();
    document.body.classList.add("locked");
    askServer().catch(() => {});
  }
  return lock.lifted;
}

function uncover() {
  const { dialog, lift } = lock;
  lock = null;
  document.body.classList.remove("locked");
  dialog.close();
  dialog.remove();
  otherTabs.postMessage(user);
  lift(true);
}

/** Covers or uncovers the page to match the server. A POST says that someone is here. Throws if there is no answer. */
export async function askServer(method = "GET") {
  const response = await request(session.dataset.state, method);
  if (response.status === 403 && method === "POST") return askServer(); // The CSRF cookie has gone.
  const state = await response.json();
  const isOwn = String(state.user) === user;
  for (const input of document.querySelectorAll("[name=csrfmiddlewaretoken]")) input.value = csrfToken();
  if (isOwn && !state.has_step_due) {
    document.dispatchEvent(new CustomEvent("session:open", { detail: state.seconds_left }));
    if (lock) uncover();
  } else {
    signInAgain();
    lock.dialog.querySelector("#step-due").hidden = !isOwn;
  }
}

/** For a form that is about to take the page away. Throws if the server cannot be reached. */
export async function stillSignedIn() {
  await askServer();
  return lock?.lifted ?? true;
}

async function signIn(event) {
  event.preventDefault();
  const form = event.target;
  const [{ password, code }, notice] = [form.elements, form.querySelector(".notice")];
  let wantsCode = !code.disabled;
  try {
    await askServer(); // Sets the CSRF cookie, which may have gone too.
    const response = await request(wantsCode ? form.dataset.codeAction : form.action, "POST", new FormData(form));
    const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
    notice.textContent = response.ok ? "" : isOurs ? await response.text() : `The server answered with error ${response.status}.`;
    wantsCode = response.status === 202 || (wantsCode && response.status === 400);
    if (response.status === 204) await askServer();
  } catch {
    notice.textContent = "The server cannot be reached.";
  }
  notice.hidden = !notice.textContent;
  for (const input of [password, code]) {
    input.value = "";
    input.disabled = input.parentElement.hidden = (input === code) !== wantsCode;
    if (!input.disabled) input.focus();
  }
}

// Signing in or out in one tab does so in all of them.
otherTabs.postMessage(user);
if (session) {
  otherTabs.addEventListener("message", ({ data }) => (lock || data !== user) && askServer().catch(() => {}));
  document.addEventListener("visibilitychange", () => lock && !document.hidden && askServer().catch(() => {}));
  // Some browsers keep a page for the Back button despite `no-store`.
  addEventListener("pageshow", ({ persisted }) => persisted && signInAgain());
  document.addEventListener("htmx:beforeRequest", (event) => lock && event.preventDefault());
}
