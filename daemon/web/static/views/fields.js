// Turns an action's declared fields into a form, and the filled form back into values.

import { h } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { muted, prose } from "./parts.js";

/** @import { Choice, Field, Values } from "../lib/types.js" */

/** @type {Record<string, string>} */
const PLACEHOLDERS = { duration: "Such as 90m, 12h or 7d", sides: "Ann,Bob Cat,Dan" };

/**
 * @param {Field} field
 * @param {object} options
 * @param {Choice[]} [options.choices] These make it a list to pick from.
 * @param {unknown} [options.value] What it holds at first.
 * @param {boolean} [options.fixed] Whether it may only be read.
 */
export function labelledInput(field, { choices, value, fixed }) {
  const { name, kind, required, help } = field;
  const options = choices ?? field.choices.map((each) => ({ value: each, text: each }));
  const props = { name, required, readonly: fixed, "aria-describedby": `help-${name}` };
  const input =
    options.length > 0
      ? select({ ...props, required: required || !!choices }, options, value)
      : h("input", { ...props, ...inputProps(field), value: value?.toString() });
  const label = h("label", { class: kind === "bool" && "check" }, capitalised(name), input);
  return h("div", { class: "field" }, label, h("p", { id: `help-${name}` }, muted(prose(help))));
}

/**
 * A list to pick from. Unless a choice is required, it begins with an empty one.
 * @param {import("../lib/dom.js").Props} props
 * @param {Choice[]} choices
 * @param {unknown} chosen
 * @param {string} none The text of the empty choice.
 */
export function select(props, choices, chosen, none = "") {
  const all = props.required ? choices : [{ value: "", text: none }, ...choices];
  const options = all.map(({ value, text }) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("select", props, options);
}

/** @param {Field} field */
function inputProps({ kind, minimum, maximum }) {
  if (kind === "bool") return { type: "checkbox" };
  if (kind === "int" || kind === "float") {
    return { type: "number", min: minimum, max: maximum, step: kind === "int" ? 1 : "any" };
  }
  return { placeholder: PLACEHOLDERS[kind], autocomplete: "off", autocapitalize: "off" };
}

/**
 * Reads the form. A field that is left empty is left out, so the daemon's default applies.
 * @param {Field[]} fields
 * @param {HTMLFormElement} form
 * @returns {Values}
 */
export function valuesOf(fields, form) {
  const data = new FormData(form);
  const texts = fields.map((field) => ({ field, text: `${data.get(field.name) ?? ""}`.trim() }));
  const filled = texts.filter(({ text }) => text !== "");
  return Object.fromEntries(filled.map(({ field, text }) => [field.name, parse(field, text)]));
}

/**
 * @param {Field} field
 * @param {string} text
 */
function parse({ kind }, text) {
  if (kind === "bool") return true;
  if (kind === "int" || kind === "float") return Number(text);
  if (kind !== "sides") return text;
  const sides = text.replace(/\s*,\s*/g, ",").split(/\s+/);
  return sides.map((side) => side.split(","));
}
