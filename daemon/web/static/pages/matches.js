import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, date, duration, NONE } from "../lib/format.js";
import { repairButtons } from "../views/actions.js";
import { filterForm, searched } from "../views/filters.js";
import { matchLink, to } from "../views/links.js";
import { badge, card, heading, muted, pager, table, tabs } from "../views/parts.js";
import { versus } from "../views/sides.js";

/** @import { Match, Page, Status, View, Visit } from "../lib/types.js" */
/** @import { Column } from "../views/parts.js" */

/** @type {Record<string, {title: string, when: Column<Match>}>} */
const STATES = {
  running: {
    title: "Running",
    when: { title: "For", cell: (match) => muted(since(match.started_at)) },
  },
  unfinished: {
    title: "Unfinished",
    when: { title: "Resolved on", cell: (match) => muted(date(match.deadline)) },
  },
  closed: {
    title: "Closed",
    when: { title: "Ended", cell: (match) => muted(date(match.ended_at)) },
  },
};

/**
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function matches({ query }) {
  const state = Object.hasOwn(STATES, query.state) ? query.state : "running";
  const { title, when } = STATES[state];
  const sought = { player: query.player, kit: query.kit, server: query.server };
  /** @type {Promise<Page<Match>>} */
  const asked = get(["matches"], { ...sought, state, offset: query.offset, limit: 25 });
  /** @type {[Page<Match> & {problem?: string}, Status]} */
  const [page, status] = await Promise.all([searched(asked), get(["status"])]);
  const kits = status.kits.map((kit) => ({ value: kit.id, text: kit.name }));
  const filters = [
    { name: "player", label: "Player" },
    { name: "kit", label: "Any kit", choices: kits },
    { name: "server", label: "Server" },
    { name: "id", label: "Match id" },
  ];
  const none = `There are no ${Object.values(sought).some(Boolean) ? "such " : ""}${state} matches.`;
  const links = Object.entries(STATES).map(([each, { title: text }]) => ({
    text,
    href: to(["matches"], { ...sought, state: each }),
    current: each === state,
  }));
  /** @type {Column<Match>[]} */
  const columns = [
    { title: "Kit", cell: (match) => h("b", {}, match.kit_name) },
    {
      title: "Players",
      cell: (match) => [versus(match.sides), " ", stateBadge(match)],
      look: "line",
    },
    { title: "Score", cell: score },
    { title: "Server", cell: (match) => match.server, look: "wide" },
    when,
    { title: "Id", cell: (match) => matchLink(match.id), look: "line" },
    { title: "", cell: repairButtons, look: "number" },
  ];
  const body = [
    table(columns, page.items, (match) => match.id, page.problem ?? none),
    pager(page, (offset) => to(["matches"], { ...sought, state, offset })),
  ];
  return {
    title: "Matches",
    refreshMs: state === "running" ? 1000 : undefined,
    content: [
      heading("Matches", tabs("States", links)),
      filterForm("matches", filters, query),
      card(title, body, page.total !== null && muted(count(page.total))),
    ],
  };
}

/** @param {number | null} time */
function since(time) {
  return duration(time && Date.now() / 1000 - time);
}

/** @param {Match} match */
function score({ sides }) {
  return sides.length === 2 ? `${sides[0].score}–${sides[1].score}` : NONE;
}

/** @param {Match} match */
function stateBadge({ state, chance, challenge }) {
  if (state === "resolved" && chance !== null) return badge("resolved");
  if (state === "resolved" || state === "voided") return badge("voided");
  return challenge && badge("challenge");
}
