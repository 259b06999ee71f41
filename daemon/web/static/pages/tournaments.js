// Shows a tournament live, with the host's actions, and lists the earlier ones.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, date } from "../lib/format.js";
import { bracket, entrantLink, entrantName, groupName } from "../views/bracket.js";
import { actionButton } from "../views/dialog.js";
import { filterForm } from "../views/filters.js";
import { playerLink, to } from "../views/links.js";
import { badge, card, empty, heading, muted, pager, table, tabs } from "../views/parts.js";

/** @import { Bracket, Entrant, Tournament } from "../lib/tournament-types.js" */
/** @import { Page, Status, View, Visit } from "../lib/types.js" */
/** @import { Links } from "../views/bracket.js" */
/** @import { Column } from "../views/parts.js" */

const STATES = /** @type {const} */ ({
  "sign-up": ["Sign-up", "warn"],
  running: ["Under way", "good"],
  finished: ["Finished", "plain"],
  cancelled: ["Cancelled", "bad"],
});

/** @type {Record<string, string>} */
const REASONS = {
  "too-few": "Too few entered.",
  "nobody-left": "Nobody was left to win it.",
  "no-arena": "No server could host its matches.",
  "kit-closed": "Its kit was closed.",
  staff: "Staff called it off.",
};

const ENTRANT_STATES = {
  in: "Still in",
  out: "Out",
  champion: "Champion",
  withdrawn: "Withdrew",
  disqualified: "Disqualified",
};

/**
 * Without an `id` this shows the latest tournament, and so moves on to the next by itself.
 * @param {Visit} visit
 * @returns {Promise<View>}
 */
export async function tournaments({ query }) {
  /** @type {[Status, Page<Tournament>]} */
  const [status, all] = await Promise.all([
    get(["status"]),
    get(["tournaments"], { offset: query.offset, limit: 10 }),
  ]);
  const hasAny = query.id || all.items.length > 0 || all.offset > 0;
  /** @type {Bracket | null} */
  const shown = hasAny ? await get(["tournaments", query.id || "latest"]) : null;
  if (!shown) {
    const none = card("Bracket", empty("There has been no tournament yet."));
    return { title: "Tournaments", content: [heading("Tournaments", hostButton(status)), none] };
  }
  const title = `${shown.kit_name} tournament`;
  return {
    title,
    content: [
      heading([title, " ", stateBadge(shown)], hostsActions(shown, status)),
      h("p", {}, summary(shown)),
      standing(shown, query),
      listCard(all, query.id),
    ],
  };
}

/** @param {Status} status */
function hostButton({ kits }) {
  const queues = kits.map((each) => ({
    value: [each.kit, each.queue_type].filter(Boolean).join(":"),
    text: each.name,
  }));
  const offer = { label: "Host", about: "a tournament", choices: { kit: queues } };
  const onDone = () => (location.hash = to(["tournaments"]));
  return actionButton("tournament host", { ...offer, onDone });
}

/**
 * @param {Bracket} shown
 * @param {Status} status
 */
function hostsActions({ state, ended_at: endedAt, kit_name: kit }, status) {
  if (endedAt !== null) return hostButton(status);
  const about = `the ${kit} tournament`;
  return [
    state === "sign-up" && actionButton("tournament start", { label: "Start", about }),
    actionButton("tournament cancel", { label: "Call off", about }),
  ];
}

/** @param {Tournament} tournament */
function stateBadge({ state }) {
  const [text, tone] = STATES[state];
  return badge(text, tone);
}

/** @param {Bracket} shown */
function summary({ state, entrants, bouts, reason, starts_at: startsAt }) {
  const all = count(entrants.length);
  if (state === "sign-up") return `Entered: ${all}. It begins on ${date(startsAt)}.`;
  if (state === "cancelled") return REASONS[reason ?? ""];
  const champion = entrants.find((each) => each.state === "champion");
  if (champion) return `Won by ${entrantName(champion)}, out of ${all} entrants.`;
  const left = count(entrants.filter((each) => each.state === "in").length);
  const playing = count(bouts.filter((bout) => bout.state === "playing").length);
  return `${left} of ${all} are left. Matches being played: ${playing}.`;
}

/**
 * Shows the bracket or, before there is one, who has entered.
 * @param {Bracket} shown
 * @param {Visit["query"]} query
 */
function standing(shown, query) {
  const { id, entrant } = query;
  const chosen = findEntrant(shown.entrants, query);
  const asked = query.group ? Number(query.group) : chosen?.group;
  const group = asked !== undefined && asked <= shown.groups ? asked : shown.current_group;
  /** @type {Links} */
  const links = {
    chosen,
    toGroup: (number) => to(["tournaments"], { id, group: number }),
    toEntrant: ({ team }) => to(["tournaments"], { id, group, team }),
  };
  const groups = Array.from({ length: shown.groups + 1 }, (_, number) => ({
    text: number ? String(number) : groupName(number),
    href: links.toGroup(number),
    current: number === group,
  }));
  const names = shown.entrants.map((each) =>
    h("li", { "data-key": each.team }, entrantLink(each, links)),
  );
  const isLarge = shown.groups > 0 || (shown.bouts.length === 0 && names.length > 32);
  return [
    isLarge &&
      filterForm("tournaments", [{ name: "entrant", label: "Find an entrant" }], { id, entrant }),
    shown.groups > 0 && tabs("Groups", groups),
    chosen ? entrantCard(chosen, shown) : entrant && muted("Nobody by that name entered."),
    shown.bouts.length > 0
      ? card(shown.groups > 0 ? groupName(group) : "Bracket", bracket(shown, group, links))
      : card("Entrants", names.length > 0 ? h("ul", { class: "names" }, names) : empty("Nobody.")),
  ];
}

/**
 * Finds the entrant that was clicked, or the one with the shortest name that begins as typed.
 * @param {Entrant[]} entrants
 * @param {Visit["query"]} query
 */
function findEntrant(entrants, { team, entrant: typed }) {
  if (!typed) return entrants.find((each) => String(each.team) === team);
  const fits = entrants.flatMap((entrant) =>
    entrant.players
      .filter(({ name }) => name.toLowerCase().startsWith(typed.trim().toLowerCase()))
      .map(({ name }) => ({ entrant, length: name.length })),
  );
  return fits.toSorted((one, other) => one.length - other.length).at(0)?.entrant;
}

/**
 * @param {Entrant} entrant
 * @param {Bracket} shown
 */
function entrantCard(entrant, { state, ended_at: endedAt }) {
  const members = entrant.players.filter((each) => each.player);
  const offer = { about: entrantName(entrant), given: { player: members[0]?.player } };
  const canAdvance = state === "running" && (entrant.state === "in" || entrant.state === "out");
  const actions = endedAt === null &&
    members.length > 0 && [
      canAdvance && actionButton("tournament advance", { ...offer, label: "Advance" }),
      entrant.state !== "disqualified" &&
        actionButton("tournament disqualify", { ...offer, label: "Disqualify" }),
    ];
  const place = entrant.place !== null && muted(`Place ${entrant.place}`);
  const who = [members.map(playerLink), badge(ENTRANT_STATES[entrant.state]), place];
  return h(
    "section",
    { class: "card heading entrant", "aria-label": "Entrant", "data-key": "entrant" },
    h("div", { class: "buttons" }, who),
    h("div", { class: "buttons" }, actions),
  );
}

/**
 * @param {Page<Tournament>} all
 * @param {string | undefined} id
 */
function listCard(all, id) {
  /** @type {Column<Tournament>[]} */
  const columns = [
    {
      title: "Kit",
      cell: (row) => h("a", { href: to(["tournaments"], { id: row.id }) }, row.kit_name),
    },
    { title: "Start", cell: (row) => muted(date(row.starts_at)) },
    { title: "State", cell: stateBadge, look: "number" },
  ];
  return card("All tournaments", [
    table(columns, all.items, (row) => row.id, "There are no more."),
    pager(all, (offset) => to(["tournaments"], { id, offset })),
  ]);
}
