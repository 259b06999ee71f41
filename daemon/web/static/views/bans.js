import { date } from "../lib/format.js";
import { isolated } from "./parts.js";

/**
 * Says from what a player is banned, for how long and why.
 * @param {import("../lib/types.js").Ban} ban
 */
export function banTerms({ all_queues: isFromAll, ends_at: end, reason }) {
  const scope = isFromAll ? "all queues" : "rated play";
  const terms = `Banned from ${scope}, ${end === null ? "with no end" : `until ${date(end)}`}`;
  return [terms, reason && [": ", isolated(reason)]];
}
