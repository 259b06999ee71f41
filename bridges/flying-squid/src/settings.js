import { parseAddress } from "./link/address.js";

export const DEFAULTS = {
  name: "lobby",
  region: "",
  daemon: ["127.0.0.1:7477"],
  "secret-file": "data/bridge.secret",
  "tls-ca": "",
  data: "data/flying-squid",
  arenas: 16,
  damage: 4,
  op: /** @type {string[]} */ ([]),
  grant: /** @type {string[]} */ ([]),
  bungeecord: false,
  "unreachable-text": "§cMatchmaking is unavailable right now. Running fights go on and count.",
  "won-text": "§e{winner} won. The result will count when matchmaking is back.",
  "drawn-text": "§eIt is a draw. The result will count when matchmaking is back.",
};

/** @typedef {ReturnType<typeof readSettings>} Settings */

/**
 * Checks the plugin's section of flying-squid's settings, and fills in the defaults.
 * @param {Record<string, unknown>} given
 */
export function readSettings(given) {
  for (const [key, value] of Object.entries(given)) checkType(key, value);
  const all = { ...DEFAULTS, .../** @type {Partial<typeof DEFAULTS>} */ (given) };
  demand(/^[\w.-]{1,64}$/.test(all.name), "name: use 1 to 64 letters, digits, dots and dashes");
  demand(/^\P{Cc}{0,64}$/u.test(all.region), "region: use at most 64 printable letters");
  demand(all.daemon.length > 0, "daemon: give at least one address");
  demand(
    Number.isInteger(all.arenas) && all.arenas >= 0 && all.arenas <= 1000,
    "arenas: give a whole number from 0 to 1000",
  );
  demand(all.damage > 0, "damage: give a number above 0");
  return {
    name: all.name,
    region: all.region.trim() || null,
    daemon: all.daemon.map(parseAddress),
    secretFile: all["secret-file"],
    tlsCa: all["tls-ca"] || null,
    data: all.data,
    arenas: all.arenas,
    damage: all.damage,
    operators: all.op.map((name) => name.toLowerCase()),
    grants: all.grant.map(parseGrant),
    bungeecord: all.bungeecord,
    unreachableText: all["unreachable-text"],
    wonText: all["won-text"],
    drawnText: all["drawn-text"],
  };
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function checkType(key, value) {
  if (key === "disabled") return; // flying-squid's own switch
  const known = Object.keys(DEFAULTS).join(", ");
  demand(Object.hasOwn(DEFAULTS, key), `${key}: no such setting; there are ${known}`);
  const example = DEFAULTS[/** @type {keyof typeof DEFAULTS} */ (key)];
  if (Array.isArray(example)) {
    const isTexts = Array.isArray(value) && value.every((item) => typeof item === "string");
    demand(isTexts, `${key}: give a list of strings`);
  } else {
    demand(typeof value === typeof example, `${key}: give a ${typeof example}`);
  }
}

/** @param {string} text */
function parseGrant(text) {
  const [name, node] = text.toLowerCase().split("=");
  demand(Boolean(name && node), `grant: "${text}" is not NAME=PERMISSION`);
  return { name, node };
}

/**
 * @param {boolean} holds
 * @param {string} problem
 */
function demand(holds, problem) {
  if (!holds) throw new Error(problem);
}
