// Names the players of a match.

import { h } from "../lib/dom.js";
import { playerLink } from "./links.js";
import { muted } from "./parts.js";

const MOST_NAMES = 4;

/**
 * The winners, if there are any, are in bold.
 * @param {import("../lib/types.js").Side[]} sides
 */
export function versus(sides) {
  const entries = sides.flatMap((side) =>
    side.players.map((player, index) => ({ player, side, leads: index === 0 })),
  );
  const names = entries
    .slice(0, MOST_NAMES)
    .map(({ player, side, leads }, index) => [
      index > 0 && muted(leads ? " vs " : ", "),
      h(side.placing === 1 ? "b" : "span", {}, playerLink(player)),
    ]);
  return [names, entries.length > MOST_NAMES && muted(` +${entries.length - MOST_NAMES}`)];
}
