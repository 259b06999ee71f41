// Every action asks first, in this one dialog, which is built from the action's declaration.
//
// An action that has a preview can be confirmed only while the preview fits what is typed. The
// preview's seal goes with the confirmation, so the daemon does what was shown, or else refuses
// and sends a new preview.

import { allowedAction, carryOut, pendingValues, send } from "../lib/actions.js";
import { h, render } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { asRefusal } from "../lib/http.js";
import { toast } from "../lib/toast.js";
import { labelledInput, valuesOf } from "./fields.js";
import { prose } from "./parts.js";
import { previewOf } from "./preview.js";

/** @import { Action, Answer, Choice, Preview, Values } from "../lib/types.js" */

/** The window gets this event when an action may have changed something. */
export const ACTED = "kitqueue-acted";

const TYPING_PAUSE_MS = 250;
const LONGEST_TOAST = 100;
const PENDING = "Pending: no answer yet, so this may still take effect. The audit log will tell.";

/**
 * What a page knows about the action that it offers. Every part may be left out.
 * @typedef {object} Offer
 * @property {string} [label] The text of the button. It is the action's name by default.
 * @property {string} [about] Whom or what it concerns. The title is the label and then this.
 * @property {Values} [given] The fields that the page fills in. The dialog asks for the others.
 * @property {Record<string, Choice[]>} [choices] The values to pick from, by field.
 * @property {(values: Values) => import("../lib/dom.js").Child | Promise<import("../lib/dom.js").Child>} [context]
 *   More to show for the values as they stand, such as the rating that would be replaced.
 * @property {() => void} [onDone]
 */

/**
 * Makes the button that opens an action's dialog, or nothing if the token may not use it.
 * @param {string} name The action's command, such as `season rotate`.
 * @param {Offer} offer
 */
export function actionButton(name, offer = {}) {
  const action = allowedAction(name);
  if (!action) return null;
  const label = offer.label ?? capitalised(name);
  const title = `${[label, offer.about].filter(Boolean).join(" ")}?`;
  const onclick = () => new ActionDialog(action, offer, label, title).open();
  const props = { title, "data-key": "action" };
  return h("button", { ...props, type: "button", onclick }, label);
}

/** @param {Event} event */
function ignoreHeldEnter(event) {
  if (event instanceof KeyboardEvent && event.key === "Enter" && event.repeat)
    event.preventDefault();
}

class ActionDialog {
  #action;
  #offer;
  #fields;
  #form;
  #dialog;
  #confirm;
  #cancel = h("button", { type: "button", onclick: () => this.#dialog.close() }, "Cancel");
  #preview = h("div", { class: "preview", "aria-live": "polite" });
  #problem = h("div", { class: "problem", role: "alert" });
  /** @type {string | undefined} */
  #seal;
  /** This counts the edits, so that the answer to an earlier one is dropped. */
  #edits = 0;

  /**
   * @param {Action} action
   * @param {Offer} offer
   * @param {string} label
   * @param {string} title
   */
  constructor(action, offer, label, title) {
    const { given = {}, choices = {} } = offer;
    this.#action = action;
    this.#offer = offer;
    this.#fields = action.fields.filter((field) => !field.invented && !(field.name in given));
    this.#confirm = h("button", { class: action.question ? "danger solid" : "solid" }, label);
    const pending = pendingValues(action, given.player);
    const inputs = this.#fields.map((field) => {
      const value = pending?.[field.name];
      return labelledInput(field, { choices: choices[field.name], value, fixed: !!pending });
    });
    // The help's later paragraphs are for programs. What follows the question is a warning.
    const [effect] = action.help.split("\n\n");
    this.#form = h(
      "form",
      {
        onsubmit: (event) => this.#submit(event),
        oninput: () => this.#edited(),
        onkeydown: ignoreHeldEnter,
      },
      h("h2", { id: "question" }, title),
      h("p", {}, prose(effect), action.question?.split("?")[1]),
      pending && h("p", { class: "warn" }, "This is pending. It is carried out only once."),
      inputs,
      this.#preview,
      this.#problem,
      h("div", { class: "buttons" }, this.#cancel, this.#confirm),
    );
    const onclose = () => this.#dialog.remove();
    this.#dialog = h("dialog", { "aria-labelledby": "question", onclose }, this.#form);
  }

  open() {
    document.body.append(this.#dialog);
    this.#dialog.showModal();
    // A second Enter must not confirm a dangerous action. One with a preview is not ready so soon.
    if (this.#action.question && !this.#action.preview) this.#cancel.focus({ preventScroll: true });
    this.#edited(0);
  }

  #values() {
    return { ...this.#offer.given, ...valuesOf(this.#fields, this.#form) };
  }

  #edited(pauseMs = TYPING_PAUSE_MS) {
    if (!this.#action.preview && !this.#offer.context) return;
    const edit = ++this.#edits;
    this.#confirm.disabled = this.#action.preview;
    this.#preview.ariaBusy = "true";
    setTimeout(() => edit === this.#edits && this.#loadPreview(edit), pauseMs);
  }

  /** @param {number} edit */
  async #loadPreview(edit) {
    const [action, values] = [this.#action, this.#values()];
    const canAsk = action.preview && this.#form.checkValidity();
    const asked = canAsk ? send(action, { ...values, dry_run: true }) : null;
    const loaded = await Promise.all([asked, this.#offer.context?.(values)]).catch(asRefusal);
    if (edit !== this.#edits) return;
    this.#preview.ariaBusy = "false";
    render(this.#problem, null);
    if (loaded instanceof Error) {
      render(this.#preview, null);
      this.#showRefusal(loaded, false);
    } else {
      this.#showPreview(...loaded);
    }
  }

  /**
   * @param {Preview | null} preview
   * @param {import("../lib/dom.js").Child} context
   */
  #showPreview(preview, context = null) {
    // A preview without a seal says that there is nothing to do.
    this.#seal = preview?.seal;
    this.#confirm.disabled = this.#action.preview && !this.#seal;
    render(this.#preview, [preview && previewOf(preview), context]);
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    this.#confirm.disabled = true;
    render(this.#problem, null);
    const sealed = { ...this.#values(), seal: this.#seal || undefined };
    const answer = await carryOut(this.#action, sealed).catch(asRefusal);
    if (answer instanceof Error) {
      this.#confirm.disabled = false;
      if (answer.preview) this.#showPreview(answer.preview);
      this.#showRefusal(answer, answer.pending).focus();
    } else {
      this.#showAnswer(answer);
      this.#offer.onDone?.();
    }
    window.dispatchEvent(new Event(ACTED));
  }

  /**
   * Puts the problem beside the field at fault, and returns where the keyboard should go.
   * @param {import("../lib/http.js").Refusal} refusal
   * @param {boolean} isPending
   */
  #showRefusal({ message, details, field, preview }, isPending) {
    const input = this.#form.elements.namedItem(field ?? "");
    const lines = details.length > 0 && h("pre", {}, details.join("\n"));
    const text = preview
      ? "Nothing was done, because this has changed since you saw it. Read the new preview."
      : prose(input ? message.replace(/^`\w+`/, "This") : message);
    render(this.#problem, isPending ? PENDING : [text, lines]);
    this.#problem.classList.toggle("warn", isPending);
    if (isPending) this.#cancel.textContent = "Close";
    const isAtField = input instanceof HTMLElement;
    (isAtField ? input.closest(".field") : this.#preview)?.after(this.#problem);
    return isAtField ? input : this.#cancel;
  }

  /**
   * An answer that is too long to read in passing, or that holds a new token, stays until closed.
   * @param {Answer} answer
   */
  #showAnswer({ message, token }) {
    if (!token && message.length <= LONGEST_TOAST && !message.includes("\n")) {
      toast(message);
      this.#dialog.close();
      return;
    }
    this.#cancel.textContent = "Close";
    this.#form.replaceChildren(
      h("h2", { id: "question" }, "Done"),
      h("p", { class: "lines", role: "status" }, token ? message.replace(token, "") : message),
      h("code", { class: "secret", hidden: !token }, token),
      h("div", { class: "buttons" }, this.#cancel),
    );
    this.#cancel.focus();
  }
}
