// The parts of the status that several pages show.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { drain } from "./actions.js";
import { badge, card, isolated, muted, table } from "./parts.js";

/** @import { KitStatus, ServerReport, Status } from "../lib/types.js" */

const MOST_ALERTS = 6;
const MOST_SERVERS = 12;

/** @param {Status} status */
export function lockBadge({ rotating, locked }) {
  if (rotating) return badge("Season rotating", "warn");
  return locked ? badge("Locked", "bad") : badge("Open", "good");
}

/** @param {KitStatus} kit */
export function kitBadge({ open, hosted, locked }) {
  if (!open || !hosted) return badge("Closed");
  return locked && badge("Locked", "bad");
}

/** @param {Status} status */
export function alerts({ alerts: all }) {
  if (all.length === 0) return null;
  const shown = all
    .slice(0, MOST_ALERTS)
    .map(({ message }) => h("p", { class: "notice" }, message));
  const rest = all.length > MOST_ALERTS && muted("There are more: kitqueue doctor lists them all.");
  return h("section", { class: "notices", "aria-label": "Warnings" }, shown, rest);
}

/**
 * @param {ServerReport[]} servers
 * @param {boolean} admin
 * @param {string | null} moreHref Where the whole list is, if this one may be cut short.
 */
export function serversCard(servers, admin, moreHref) {
  /** @type {import("./parts.js").Column<ServerReport>[]} */
  const columns = [
    { title: "Server", cell: (server) => [isolated(server.name), " ", serverBadge(server)] },
    { title: "Players", cell: (server) => count(server.players), look: "number" },
    { title: "Matches", cell: (server) => count(server.matches), look: "number" },
    { title: "Load", cell: load, look: "number" },
    ...(admin ? [{ title: "Action", cell: drain, look: "number" }] : []),
  ];
  const shown = moreHref ? servers.slice(0, MOST_SERVERS) : servers;
  const more = shown.length < servers.length && `Show all ${count(servers.length)}`;
  return card(
    "Servers",
    table(columns, shown, (server) => server.name, "No game server is connected."),
    more && h("a", { href: moreHref }, more),
  );
}

/** @param {ServerReport} server */
function serverBadge(server) {
  if (server.draining) return badge("Draining", "warn");
  return server.backed_off && badge("Backed off", "bad");
}

/** @param {ServerReport} server */
function load({ load: share }) {
  const tone = share >= 0.9 ? "bad" : share >= 0.7 ? "warn" : "good";
  return h("span", { class: tone }, `${Math.round(share * 100)}%`);
}
