// Offers the actions that repair a match, wherever one is shown.

import { actionButton } from "./dialog.js";
import { buttons } from "./parts.js";

/** @import { Match } from "../lib/types.js" */

/** @param {Match} match */
export function repairButtons({ id, kit_name: kit, sides, state }) {
  const names = sides.slice(0, 2).map((side) => side.players[0].name);
  const offer = { about: `the ${kit} match of ${names.join(" and ")}`, given: { match: id } };
  const isOpen = state === "running" || state === "unfinished";
  const isSettled = state === "finished" || state === "resolved";
  return buttons(
    isOpen && actionButton("resolve", offer),
    (isOpen || isSettled) && actionButton("void", offer),
  );
}
