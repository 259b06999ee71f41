import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { date } from "../lib/format.js";
import { filterForm, searched } from "../views/filters.js";
import { matchLink, playerLink, to } from "../views/links.js";
import { card, heading, isolated, muted, pager, table } from "../views/parts.js";

/** @import { AdminAct, Page, View, Visit } from "../lib/types.js" */

const FILTERS = [
  { name: "player", label: "Player" },
  { name: "actor", label: "By whom" },
  { name: "action", label: "Action" },
  { name: "match", label: "Match id" },
];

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
  const { offset, player, actor, action, match } = query;
  /** @type {Promise<Page<AdminAct>>} */
  const asked = get(["audit"], { offset, player, actor, action, match });
  const page = await searched(asked);
  const none = player || actor || action || match ? "Nothing fits." : "Nothing was changed yet.";
  /** @param {AdminAct} entry */
  const key = (entry) => JSON.stringify([entry.at, entry.action, entry.player, entry.detail]);
  const body = [
    table(COLUMNS, page.items, key, page.problem ?? none),
    pager(page, (next) => to(["audit"], { ...query, offset: next })),
  ];
  return {
    title: "Audit log",
    content: [
      heading("Audit log"),
      filterForm("audit", FILTERS, query),
      card("What staff did", body),
    ],
  };
}

/** @param {AdminAct} entry */
function detail(entry) {
  return Object.entries(entry.detail).map(([name, value]) => [
    muted(`${name} `),
    name === "match" ? matchLink(value) : isolated(value),
    " ",
  ]);
}
