import { readList } from "../lib/actions.js";
import { date } from "../lib/format.js";
import { banTerms } from "../views/bans.js";
import { actionButton } from "../views/dialog.js";
import { playerLink, to } from "../views/links.js";
import { card, heading, isolated, muted, pager, table } from "../views/parts.js";

/** @import { Ban, Identity, Page, View, Visit } from "../lib/types.js" */

const ERASED = "?";

/** @type {import("../views/parts.js").Column<Ban & Identity>[]} */
const COLUMNS = [
  { title: "Player", cell: (ban) => (ban.name === ERASED ? muted("Erased") : playerLink(ban)) },
  { title: "Ban", cell: banTerms, look: "line" },
  { title: "By", cell: (ban) => muted(isolated(ban.actor)) },
  { title: "Since", cell: (ban) => muted(date(ban.at)), look: "wide" },
  {
    title: "",
    cell: ({ player, name }) =>
      name !== ERASED && actionButton("unban", { about: name, given: { player } }),
    look: "number",
  },
];

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function bans({ query }) {
  /** @type {Page<Ban & Identity>} */
  const page = await readList(["bans"], query);
  const body = [
    table(COLUMNS, page.items, (ban) => ban.player, "Nobody is banned."),
    pager(page, (offset) => to(["bans"], { offset })),
  ];
  return {
    title: "Bans",
    content: [heading("Bans", actionButton("ban", { about: "a player" })), card("In force", body)],
  };
}
