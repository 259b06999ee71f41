// Every action asks first, in a modal dialog, and shows its outcome.

import { h, render } from "./dom.js";
import { asRefusal } from "./http.js";

const TOAST_MS = 6000;
const PENDING = "Pending: no answer yet, so this may still take effect. The audit log will tell.";
export const ACTED = "kitqueue-acted";

/**
 * @typedef {object} Action
 * @property {string} label On the button that starts it, and on the one that confirms it.
 * @property {string} question
 * @property {string} effect What will happen.
 * @property {boolean} [danger]
 * @property {() => import("./dom.js").Child} [fields]
 * @property {() => Promise<import("./dom.js").Child>} [preview] Shown before it can be confirmed.
 * @property {(form: FormData) => Promise<{message: string}>} run
 */

/** @param {Action} action */
export function ask(action) {
  const problem = h("div", { class: "problem", role: "alert" });
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const confirm = h("button", { class: action.danger ? "danger solid" : "solid" }, action.label);
  const preview = h("div", { hidden: !action.preview });
  const buttons = h("div", { class: "buttons" }, cancel, confirm);
  const form = h(
    "form",
    { onsubmit: submit },
    h("h2", { id: "question" }, action.question),
    h("p", {}, action.effect),
    preview,
    action.fields?.(),
    problem,
    buttons,
  );
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", onclose: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
  if (action.danger) cancel.focus(); // A held Enter must not confirm it.
  if (action.preview) void showPreview();

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    confirm.disabled = true;
    render(problem, null);
    try {
      toast((await action.run(new FormData(form))).message);
      dialog.close();
      window.dispatchEvent(new Event(ACTED));
    } catch (error) {
      showRefusal(asRefusal(error));
      confirm.disabled = false;
    }
  }

  /** @param {import("./http.js").Refusal} refusal */
  function showRefusal({ message, details, field, pending }) {
    const input = form.querySelector(`label > [name="${CSS.escape(field ?? "")}"]`);
    const lines = details.length > 0 && h("pre", {}, details.join("\n"));
    render(problem, pending ? PENDING : [message.replace(/^`\w+`/, "This"), lines]);
    problem.classList.toggle("warn", pending);
    if (input instanceof HTMLElement) input.parentElement?.after(problem);
    else buttons.before(problem);
    (input instanceof HTMLElement ? input : cancel).focus();
    if (pending) {
      cancel.textContent = "Close";
      window.dispatchEvent(new Event(ACTED));
    }
  }

  async function showPreview() {
    confirm.disabled = true;
    try {
      render(preview, await action.preview?.());
    } catch (error) {
      showRefusal(asRefusal(error));
    }
    confirm.disabled = false;
  }
}

/** @param {string} message */
export function toast(message) {
  const note = h("p", {}, message);
  document.getElementById("toast")?.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}
