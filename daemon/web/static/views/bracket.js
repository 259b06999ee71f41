// Draws one group of a tournament's bracket. The public page has the same elements and CSS.

import { h } from "../lib/dom.js";
import { isolated } from "./parts.js";

/** @import { Bout, Bracket, Entrant } from "../lib/tournament-types.js" */
/** @import { Child } from "./parts.js" */

/** @type {Record<number, string>} */
const ROUNDS = { 2: "Final", 4: "Semi-finals", 8: "Quarter-finals" };
/** @type {Record<string, string>} */
const NOTES = { playing: "playing now", walkover: "without a match" };

/**
 * @typedef {object} Links
 * @property {(group: number) => string} toGroup
 * @property {(entrant: Entrant) => string} toEntrant
 * @property {Entrant | undefined} chosen This entrant's name is marked.
 */

/**
 * @param {Bracket} tournament
 * @param {number} group
 * @param {Links} links
 */
export function bracket(tournament, group, links) {
  const entrants = new Map(tournament.entrants.map((each) => [each.team, each]));
  const bouts = tournament.bouts.filter((bout) => bout.group === group);
  const rounds = [...new Set(bouts.map((bout) => bout.round))].map((round) => {
    const items = bouts.filter((bout) => bout.round === round).map(item);
    const name = h("h3", {}, ROUNDS[round] ?? `Round of ${round}`);
    return h("section", { class: "round", "data-key": round }, name, h("ol", {}, items));
  });
  return h("div", { class: "bracket" }, h("div", {}, rounds));

  /** @param {Bout} bout */
  function item(bout) {
    const sides = bout.sides.map((team, index) => {
      const entrant = entrants.get(team ?? NaN);
      if (!entrant) return h("p", { class: "open" }, vacancy(bout, index, links));
      const isDecided = bout.state === "played" || bout.state === "walkover";
      const look = team === bout.winner ? "won" : isDecided && "lost";
      return h("p", { class: look }, entrantLink(entrant, links));
    });
    const note = NOTES[bout.state] && h("small", {}, NOTES[bout.state]);
    const props = { class: bout.state, "data-key": bout.position };
    return h("li", props, h("div", { class: "bout" }, sides, note));
  }
}

/**
 * @param {Entrant} entrant
 * @param {Links} links
 */
export function entrantLink(entrant, { toEntrant, chosen }) {
  const link = h("a", { href: toEntrant(entrant) }, isolated(entrantName(entrant)));
  return entrant === chosen ? h("mark", {}, link) : link;
}

/** @param {Entrant} entrant */
export function entrantName({ players }) {
  return players.map((each) => (each.player ? each.name : "An erased player")).join(", ");
}

/** @param {number} group */
export function groupName(group) {
  return group === 0 ? "Finals" : `Group ${group}`;
}

/**
 * Says why one side of a bout is empty.
 * @param {Bout} bout
 * @param {number} side
 * @param {Links} links
 * @returns {Child}
 */
function vacancy({ state, from_groups: groups }, side, { toGroup }) {
  if (state === "bye") return "bye";
  return groups.length > 0 ? h("a", { href: toGroup(groups[side]) }, groupName(groups[side])) : "…";
}
