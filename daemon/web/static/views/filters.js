// Makes a row of search fields, whose values are kept in the page's address.

import { h } from "../lib/dom.js";
import { asRefusal } from "../lib/http.js";
import { select } from "./fields.js";
import { to } from "./links.js";

/** @typedef {{name: string, label: string, choices?: import("../lib/types.js").Choice[]}} Filter */

/**
 * @param {string} section
 * @param {Filter[]} filters
 * @param {Record<string, string>} query What is being searched for now.
 */
export function filterForm(section, filters, query) {
  /** @param {Event} event */
  function search(event) {
    event.preventDefault();
    const typed = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))];
    const values = Object.fromEntries(typed.map(([name, value]) => [name, `${value}`.trim()]));
    location.hash = to([section], { ...query, ...values, offset: null });
  }

  const inputs = filters.map(({ name, label, choices }) => {
    const props = { name, "aria-label": label };
    if (choices) return select(props, choices, query[name], label);
    const text = { type: "search", placeholder: label, maxlength: 64, autocapitalize: "off" };
    return h("input", { ...props, ...text, value: query[name] });
  });
  // The key gives each search a new form, since a refresh leaves what was typed alone.
  const key = filters.map(({ name }) => query[name]).join();
  const submit = h("button", { class: "solid" }, "Search");
  return h("form", { role: "search", "data-key": key, onsubmit: search }, inputs, submit);
}

/**
 * Loads a page of a list. A search that the daemon refuses, such as for an unknown player, gives
 * an empty page and the reason, so that the form stays on show.
 * @template T
 * @param {Promise<import("../lib/types.js").Page<T>>} asked
 * @returns {Promise<import("../lib/types.js").Page<T> & {problem?: string}>}
 */
export async function searched(asked) {
  try {
    return await asked;
  } catch (error) {
    const { status, message } = asRefusal(error);
    if (![400, 404, 409].includes(status)) throw error;
    return { items: [], offset: 0, limit: 0, next_offset: null, total: null, problem: message };
  }
}
