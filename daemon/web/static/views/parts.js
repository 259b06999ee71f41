// Every page is made of these small pieces.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {string} [look] `number` aligns right. On a phone `wide` is left out, and `line`
 *   gets a line of its own, below the rest of its row.
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => string | number} key
 * @param {string} none What to say when there are no rows.
 */
export function table(columns, rows, key, none) {
  if (rows.length === 0) return h("div", { class: "scroll" }, empty(none));
  const titles = columns.map(({ title, look }) => h("th", { class: look, scope: "col" }, title));
  const lines = rows.map((row) =>
    h(
      "tr",
      { "data-key": key(row) },
      columns.map(({ cell, look }) => h("td", { class: look }, cell(row))),
    ),
  );
  return h(
    "div",
    { class: "scroll" },
    h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, lines)),
  );
}

/**
 * @param {string} title
 * @param {Child} body
 * @param {Child} aside
 */
export function card(title, body, aside = null) {
  const header = h("header", {}, h("h2", {}, title), aside);
  return h("section", { class: "card", "aria-label": title, "data-key": title }, header, body);
}

/**
 * @param {Child} title
 * @param {Child[]} controls
 */
export function heading(title, ...controls) {
  return h("div", { class: "heading" }, h("h1", { tabindex: -1 }, title), buttons(controls));
}

/** @param {Child[]} controls */
export function buttons(...controls) {
  return h("div", { class: "buttons" }, controls);
}

/** @param {Record<string, Child>} figures By label. */
export function tiles(figures) {
  const items = Object.entries(figures).map(([label, figure]) =>
    h("div", { "data-key": label }, h("dt", {}, label), h("dd", {}, figure)),
  );
  return h("dl", { class: "tiles" }, items);
}

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad" | "plain"} tone
 */
export function badge(text, tone = "plain") {
  return h("span", { class: `badge ${tone}` }, text);
}

/** @param {string} text */
export function empty(text) {
  return h("p", { class: "empty" }, text);
}

/** @param {Child} text */
export function muted(text) {
  return h("span", { class: "muted" }, text);
}

/**
 * Shows one of the daemon's sentences, with what it puts in backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * Shows a player's own text. Right-to-left marks in it cannot reorder what stands beside it.
 * @param {string} text
 */
export function isolated(text) {
  return h("bdi", {}, text);
}

/**
 * Makes a row of links, of which one is current.
 * @param {string} label
 * @param {{text: string, href: string, current: boolean}[]} links
 */
export function tabs(label, links) {
  const items = links.map(({ text, href, current }) =>
    h("a", { href, "aria-current": current && "page", "data-key": text }, text),
  );
  return h("nav", { class: "tabs", "aria-label": label, "data-key": label }, items);
}

/**
 * @param {import("../lib/types.js").Page<unknown>} page
 * @param {(offset: number) => string} href
 */
export function pager({ items, offset, limit, total, next_offset: next }, href) {
  if (offset === 0 && next === null) return null;
  const range = items.length > 0 && `${count(offset + 1)}–${count(offset + items.length)}`;
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    muted([range, range && total !== null && ` of ${count(total)}`]),
    offset > 0 &&
      h("a", { href: href(Math.max(offset - limit, 0)), "data-key": "back" }, "Previous"),
    next !== null && h("a", { href: href(next), "data-key": "on" }, "Next"),
  );
}
