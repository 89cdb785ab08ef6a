// Signing in again without leaving the page, so that an expired login loses nothing that was typed or decided.

const template = document.getElementById("sign-in");
let attempt = null;

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

/** Resolves to whether the user signed in. */
export function signInAgain() {
  attempt ??= new Promise((resolve) => {
    const dialog = document.body.appendChild(document.importNode(template.content.firstElementChild, true));
    dialog.addEventListener("submit", signIn);
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "signed-in");
    });
    dialog.showModal();
  }).finally(() => (attempt = null));
  return attempt;
}

/** For a form that is about to take the page away. Throws if the server cannot be reached. */
export async function stillSignedIn() {
  const response = await fetch(template.dataset.probe, { method: "HEAD", headers: { "HX-Request": "true" } });
  if (response.status === 401 && !(await signInAgain())) return false;
  renewTokens();
  return true;
}

function renewTokens() {
  for (const input of document.querySelectorAll("[name=csrfmiddlewaretoken]")) input.value = csrfToken();
}

async function signIn(event) {
  const { target: form, currentTarget: dialog } = event;
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const notice = form.querySelector(".notice");
  try {
    await fetch(form.action); // Sets the CSRF cookie, which may have gone too.
    const headers = { "X-CSRFToken": csrfToken() };
    const response = await fetch(form.action, { method: "POST", body: new FormData(form), headers, redirect: "manual" });
    notice.textContent = "That did not sign you in. Check the password.";
    notice.hidden = response.type === "opaqueredirect";
  } catch {
    notice.textContent = "The server cannot be reached.";
    notice.hidden = false;
  }
  form.elements.password.value = "";
  if (!notice.hidden) return;
  renewTokens();
  dialog.close("signed-in");
}
