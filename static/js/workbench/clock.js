// Active coding time: the gaps between keys, clicks and scrolls, unless one is long enough to be a break.

const BREAK_MILLISECONDS = 120_000;
let last = performance.now();
let counted = 0;

function tick() {
  const now = performance.now();
  if (now - last < BREAK_MILLISECONDS) counted += now - last;
  last = now;
}

for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, tick, { capture: true, passive: true });
document.addEventListener("visibilitychange", () => (document.hidden ? tick() : (last = performance.now())));

/** The whole seconds since the last call. */
export function takeSeconds() {
  const seconds = Math.floor(counted / 1000);
  counted -= seconds * 1000;
  return seconds;
}
