// A short answer is shown at the foot of the window for a few seconds.

import { h } from "./dom.js";

const TOAST_MS = 6000;

/** @param {string} message */
export function toast(message) {
  const note = h("p", {}, message);
  document.getElementById("toast")?.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}
