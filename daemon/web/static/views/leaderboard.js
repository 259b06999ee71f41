// Draws a leaderboard for the dashboard.

import { h, svg } from "../lib/dom.js";
import { count, NONE, rating } from "../lib/format.js";
import { playerLink } from "./links.js";
import { card, muted, pager, table, tabs } from "./parts.js";

/** @import { Leaderboard, Standing } from "../lib/types.js" */
/** @import { Column } from "./parts.js" */

/** @type {Column<Standing>[]} */
export const STANDING_COLUMNS = [
  { title: "Rank", cell: rank },
  { title: "Rating", cell: (row) => h("b", {}, rating(row.rating)), look: "number" },
  { title: "W–L", cell: (row) => `${count(row.wins)}–${count(row.losses)}`, look: "number wide" },
  { title: "Draws", cell: (row) => count(row.draws), look: "number wide" },
  { title: "Kills", cell: (row) => count(row.kills), look: "number wide" },
  { title: "Deaths", cell: (row) => count(row.deaths), look: "number wide" },
];

/**
 * @param {Leaderboard} board
 * @param {(query: import("../lib/http.js").Query) => string} href
 */
export function leaderboard(board, href) {
  const { season, kit } = board;
  const kits = [{ id: null, name: "Global" }, ...board.kits];
  const links = kits.map((each) => ({
    text: each.name,
    href: href({ kit: each.id, season }),
    current: each.id === kit,
  }));
  /** @type {Column<Standing>[]} */
  const columns = [
    { title: "#", cell: (row) => count(row.position), look: "number place" },
    { title: "Player", cell: playerLink },
    ...STANDING_COLUMNS,
  ];
  const body = [
    table(columns, board.items, (row) => row.player, "Nobody has a rating here yet."),
    pager(board, (offset) => href({ kit, season, offset })),
  ];
  const aside = muted(`${count(board.total)} ranked`);
  return [tabs("Kits", links), card(`Season ${season} leaderboard`, body, aside)];
}

/** @param {Standing} row */
function rank(row) {
  if (!row.rank) return NONE;
  // The owner chose this colour for Minecraft's dark chat, and text in it may not be legible here.
  const swatch = svg("rect", { width: "100%", height: "100%", rx: 2, fill: row.rank.colour });
  return h("span", { class: "rank" }, svg("svg", { "aria-hidden": "true" }, swatch), row.rank.name);
}
