import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { date } from "../lib/format.js";
import { playerLink, to } from "../views/links.js";
import { card, heading, isolated, muted, pager, table } from "../views/parts.js";

/** @import { AdminAct, Page, View, Visit } from "../lib/types.js" */

/** @type {import("../views/parts.js").Column<AdminAct>[]} */
const COLUMNS = [
  { title: "Action", cell: ({ action }) => h("b", {}, action) },
  {
    title: "Player",
    cell: ({ player, name }) => player && (name ? playerLink({ player, name }) : muted(player)),
  },
  { title: "Detail", cell: detail, look: "line" },
  { title: "By", cell: ({ actor }) => muted(isolated(actor)) },
  { title: "When", cell: ({ at }) => muted(date(at)), look: "number" },
];

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function audit({ query }) {
  /** @type {Page<AdminAct>} */
  const page = await get(["audit"], { offset: query.offset });
  const body = [
    table(COLUMNS, page.items, (entry) => entry.at, "No admin has changed anything yet."),
    pager(page, (offset) => to(["audit"], { offset })),
  ];
  return {
    title: "Audit log",
    content: [heading("Audit log"), card("What admins did", body)],
  };
}

/** @param {AdminAct} entry */
function detail(entry) {
  const pairs = Object.entries(entry.detail);
  return pairs.map(([name, value]) => [muted(`${name} `), isolated(value), " "]);
}
