// The dashboard's addresses have the form #/section/subject?query.

import { h } from "../lib/dom.js";
import { withQuery } from "../lib/http.js";
import { isolated } from "./parts.js";

/**
 * @param {string[]} path
 * @param {import("../lib/http.js").Query} query
 */
export function to(path, query = {}) {
  return withQuery(`#/${path.map(encodeURIComponent).join("/")}`, query);
}

export function currentPlace() {
  const [path, search] = location.hash.slice(2).split("?");
  const [section, subject = ""] = path.split("/");
  const query = Object.fromEntries(new URLSearchParams(search));
  return { path, section, subject: decoded(subject), query };
}

/** @param {import("../lib/types.js").Identity} who */
export function playerLink({ player, name }) {
  return h("a", { href: to(["players", player]) }, isolated(name));
}

/** @param {string} id */
export function matchLink(id) {
  return h("a", { class: "id", href: to(["matches", id]) }, id);
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
