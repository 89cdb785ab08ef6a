// What the pages with single-key shortcuts share. They can be turned off, for speech input and screen readers.

export const lettersAreOn = () => localStorage.getItem("letter-keys") !== "off";
export const setLetters = (on) => localStorage.setItem("letter-keys", on ? "on" : "off");

/** "a", "Shift+a", "ArrowDown" or "?"; null for a key that is being typed. Caps Lock makes no difference. */
export function shortcutOf(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return null;
  if (target.matches("input:not([type=checkbox]), textarea, select") || document.querySelector("dialog[open]")) return null;
  if (key.length === 1 && !lettersAreOn()) return null;
  if (key.length === 1 && !/[a-z]/i.test(key)) return key;
  return (event.shiftKey ? "Shift+" : "") + (key.length === 1 ? key.toLowerCase() : key);
}
