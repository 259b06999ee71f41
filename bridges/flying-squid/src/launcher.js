/** @import { Server } from "./squid/server.js" */
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { MINECRAFT_VERSION } from "./plugin.js";
import { DEFAULTS, readSettings } from "./settings.js";

const HELP = `Runs a flying-squid server (Minecraft ${MINECRAFT_VERSION}) with kitqueue's bridge.

  --host HOST              where players connect (127.0.0.1)
  --port PORT              its port (25565)
  --online-mode            check players' accounts with Mojang
  --view-distance CHUNKS   from 2 to 32 (4)
  --name NAME              this server's name at the proxy (${DEFAULTS.name})
  --region NAME            where this server is, such as eu; players pair in their region first
  --daemon ADDRESS         host:port, tls://host:port or unix:/path; repeat for standbys (${DEFAULTS.daemon})
  --secret-file FILE       the daemon's secret (${DEFAULTS["secret-file"]})
  --tls-ca FILE            a certificate to trust for tls://
  --data FOLDER            where results wait for the daemon (${DEFAULTS.data})
  --arenas COUNT           matches at once; 0 makes a pure lobby (${DEFAULTS.arenas})
  --damage POINTS          what a hit takes, out of 20 (${DEFAULTS.damage})
  --op NAME                make a player an operator; repeatable
  --grant NAME=PERMISSION  give a player one permission; repeatable
  --bungeecord             take addresses and UUIDs from a proxy
  --unreachable-text TEXT  what players read while the daemon is down
  --won-text TEXT          what fighters read if {winner} wins meanwhile
  --drawn-text TEXT        what they read if it is a draw

Example: node bridges/flying-squid/bin/server.js --op Steve`;

const PLUGIN_FLAGS = Object.fromEntries(
  Object.entries(DEFAULTS).map(([key, value]) => {
    /** @type {"boolean" | "string"} */
    const type = typeof value === "boolean" ? "boolean" : "string";
    return [key, { type, multiple: Array.isArray(value) }];
  }),
);
const SERVER_FLAGS = /** @type {const} */ ({
  help: { type: "boolean", short: "h" },
  host: { type: "string", default: "127.0.0.1" },
  port: { type: "string", default: "25565" },
  "online-mode": { type: "boolean", default: false },
  "view-distance": { type: "string", default: "4" },
});

/** @param {string[]} args */
export function launch(args) {
  const { values } = parseArgs({ args, options: { ...PLUGIN_FLAGS, ...SERVER_FLAGS } });
  const { help, host, port, "online-mode": onlineMode, "view-distance": view, ...flags } = values;
  if (help) return console.log(HELP);
  const plugin = Object.fromEntries(Object.entries(flags).map(toSetting));
  readSettings(plugin); // to fail before a port is open
  start({
    host,
    port: wholeNumber("port", port, 0, 65535),
    "online-mode": onlineMode,
    "view-distance": wholeNumber("view-distance", view, 2, 32),
    version: MINECRAFT_VERSION,
    motd: "kitqueue",
    gameMode: 0,
    difficulty: 1,
    "max-players": 100,
    "max-entities": 1000,
    "everybody-op": false,
    "player-list-text": {},
    generation: { name: "superflat", options: {} },
    plugins: { "kitqueue-flying-squid": plugin },
    // Without this, flying-squid adds two process-wide error handlers at every login.
    debug: () => {},
  });
}

/** @param {Record<string, unknown>} options */
function start(options) {
  /** @type {Server} */
  const squid = createRequire(import.meta.url)("flying-squid").createMCServer(options);
  process.on("unhandledRejection", (error) =>
    squid.err(String(/** @type {Error} */ (error).stack)),
  );
  squid.prependListener("error", (error) => {
    if (!["listen", "getaddrinfo"].includes(error.syscall)) return;
    console.error(
      `Cannot listen on ${options.host}:${options.port} (${error.code}). Change --host or --port.`,
    );
    process.exit(1);
  });
  const { hash: commands } = squid.commands;
  for (const name of ["kill", "effect"]) commands[name].params.op = true;
  // These look names up at Mojang, which an offline server's players have nothing to do with.
  if (!options["online-mode"]) for (const name of ["ban", "pardon"]) delete commands[name];
}

/** @param {[string, unknown]} flag */
function toSetting([key, value]) {
  const isNumber = typeof DEFAULTS[/** @type {keyof typeof DEFAULTS} */ (key)] === "number";
  return [key, isNumber ? Number(value) : value];
}

/**
 * @param {string} flag
 * @param {string} text
 * @param {number} least
 * @param {number} most
 */
function wholeNumber(flag, text, least, most) {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`${flag}: give a whole number from ${least} to ${most}`);
}
