// Shows how even the latest matches were by hidden skill, and whether its predictions came true.

import { get } from "../lib/api.js";
import { count, share, shares } from "../lib/format.js";
import { asRefusal } from "../lib/http.js";
import { card, muted, table } from "./parts.js";

/** @import { ChanceBand, Fairness } from "../lib/types.js" */

const FRESH_MS = 30_000;

/** @type {{kit: string | undefined, until: number, found: Fairness | null}} */
let latest = { kit: undefined, until: 0, found: null };

/**
 * These figures are slow to read, so the page does not wait for them. A later refresh shows them.
 * @param {string} [kit] Left out, all kits.
 */
export function fairnessCard(kit) {
  if (latest.kit !== kit || latest.until < Date.now()) {
    const found = latest.kit === kit ? latest.found : null;
    const asked = (latest = { kit, until: Date.now() + FRESH_MS, found });
    get(["fairness"], { kit }).then((answer) => (asked.found = answer), asRefusal);
  }
  const { matches, bands } = latest.found ?? { matches: 0, bands: [] };
  const parts = shares(bands.map((band) => band.matches));
  /** @type {import("./parts.js").Column<ChanceBand>[]} */
  const columns = [
    { title: "Favourite", cell: ({ low, high }) => `${Math.round(low * 100)}–${share(high)}` },
    { title: "Matches", cell: (band) => parts[bands.indexOf(band)], look: "number" },
    { title: "Predicted", cell: (band) => share(band.predicted), look: "number" },
    { title: "Won", cell: (band) => share(band.won), look: "number" },
  ];
  const none = latest.found ? "No queued match of two sides has been played out." : "Loading…";
  const body = table(columns, matches ? bands : [], (band) => band.low, none);
  return card("How even", body, matches > 0 && muted(`last ${count(matches)} matches`));
}
