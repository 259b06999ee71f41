import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { playerLink, to } from "../views/links.js";
import { card, heading, muted, pager, table } from "../views/parts.js";

/** @import { Identity, Page, View, Visit } from "../lib/types.js" */

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function players({ query: { prefix, offset } }) {
  /** @type {Page<Identity>} */
  const page = await get(["players"], { prefix, offset, limit: 25 });
  const columns = [
    { title: "Name", cell: playerLink },
    { title: "UUID", cell: (/** @type {Identity} */ row) => muted(row.player), look: "wide" },
  ];
  const body = [
    table(columns, page.items, (row) => row.player, "Nobody by that name has logged in."),
    pager(page, (next) => to(["players"], { prefix, offset: next })),
  ];
  return {
    title: "Players",
    refreshMs: 10_000,
    content: [heading("Players"), searchForm(prefix), card(prefix ? "Found" : "Everyone", body)],
  };
}

/** @param {string | undefined} prefix */
function searchForm(prefix) {
  const label = "Name or UUID";
  const props = { type: "search", name: "name", value: prefix, maxlength: 64 };
  return h(
    "form",
    { role: "search", onsubmit: search },
    h("input", { ...props, placeholder: label, "aria-label": label, autocapitalize: "off" }),
    h("button", { class: "solid" }, "Search"),
  );
}

/** @param {Event} event */
function search(event) {
  event.preventDefault();
  const form = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
  const typed = String(form.get("name")).trim();
  location.hash = to(["players"], { prefix: typed });
}
