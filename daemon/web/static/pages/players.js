import { get } from "../lib/api.js";
import { filterForm } from "../views/filters.js";
import { playerLink, to } from "../views/links.js";
import { card, heading, muted, pager, table } from "../views/parts.js";

/** @import { Identity, Page, View, Visit } from "../lib/types.js" */

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function players({ query }) {
  const { prefix, offset } = query;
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
    content: [
      heading("Players"),
      filterForm("players", [{ name: "prefix", label: "Name, former name or UUID" }], query),
      card(prefix ? "Found" : "Everyone", body),
    ],
  };
}
