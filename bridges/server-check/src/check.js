import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "../../conformance/src/client.js";
import { Daemon } from "./daemon.js";
import { Duo } from "./duo.js";
import { HOST, Server } from "./server.js";

/** The kits of the practice preset, each of which the plugin must be ready to host. */
const KITS = ["sumo", "nodebuff", "boxing", "builduhc", "gapple", "combo", "archer", "classic"];
const RESULT_TRIES = 5;
const PLUGIN_ERROR = /(SEVERE|ERROR).*kitqueue|^\s*at .*kitqueue\./;

/**
 * @typedef {object} Plan
 * @property {string} serverJar
 * @property {string} plugin
 * @property {string} java
 * @property {boolean} acceptsEula
 * @property {string | undefined} version
 * @property {string[] | undefined} kits
 * @property {number} timeoutMs
 */

/** @typedef {[name: string, run: () => Promise<string | void>]} Step Its result is a remark. */

/**
 * Runs every step, with a line for each. Those after a failure cannot be tried.
 * @param {Plan} plan
 * @param {(line: string) => void} print
 * @returns {Promise<boolean>} Whether all passed.
 */
export async function check(plan, print) {
  const server = await Server.install(plan);
  const steps = new Trial(plan, server).steps();
  let [passed, failed] = [0, false];
  for (const [name, run] of steps) {
    try {
      const remark = failed ? undefined : await run();
      print(`${failed ? "skip" : "ok  "}  ${name}${remark ? ` (${remark})` : ""}`);
      if (!failed) passed += 1;
    } catch (error) {
      // The message quotes a server, which must not get to steer the terminal.
      const message = /** @type {Error} */ (error).message.replace(/[^\P{Cc}\n]/gu, " ");
      print(`FAIL  ${name}\n${message.replace(/^ */gm, "      ")}`);
      failed = true;
    }
  }
  await server.kill();
  print(`${passed} of ${steps.length} steps passed.`);
  if (failed) print(`The server's files are in ${server.folder}`);
  else rmSync(server.folder, { recursive: true });
  return !failed;
}

/** What an owner and two players do, from an empty plugins folder on. */
class Trial {
  #plan;
  #server;
  #began = performance.now();
  #played = 0;
  // The first two steps set these.
  #daemon = /** @type {Daemon} */ ({});
  #players = /** @type {Duo} */ ({});

  /**
   * @param {Plan} plan
   * @param {Server} server
   */
  constructor(plan, server) {
    this.#plan = plan;
    this.#server = server;
  }

  /** @returns {Step[]} */
  steps() {
    const kits = this.#plan.kits ?? KITS;
    return [
      ["the server starts, and the plugin its daemon", () => this.#start()],
      ["two players log in, and get the lobby item", () => this.#logIn()],
      ...kits.map((kit) => /** @type {Step} */ ([`${kit} is played`, () => this.#play(kit)])),
      ["a fight outlasts kill -9 of the daemon, and counts", () => this.#killDaemon(kits[0])],
      ["the console runs doctor, backup and dashboard", () => this.#useConsole()],
      ["the daemon stops with the server", () => this.#stop()],
      ["both start again, with every result", () => this.#restart()],
      ["the daemon ends after kill -9 of the server", () => this.#killServer()],
    ];
  }

  async #start() {
    await this.#server.start();
    this.#daemon = await Daemon.of(this.#server);
    const { startSeconds, megabytes } = this.#daemon;
    return `the daemon took ${startSeconds} s${megabytes ? `, and holds ${megabytes} MB` : ""}`;
  }

  async #logIn() {
    const { version, timeoutMs } = this.#plan;
    const clients = [];
    for (const [index, name] of ["Ann", "Bob"].entries()) {
      // Servers make a second login from one address wait. macOS has no spare address.
      const from = process.platform === "darwin" ? undefined : `127.0.0.${index + 2}`;
      const login = { host: HOST, port: this.#server.port, name, version, timeoutMs, from };
      clients.push(await Client.join(login));
    }
    this.#players = new Duo(clients[0], clients[1]);
    await this.#players.inLobby();
    return `Minecraft ${clients[0].bot.version}`;
  }

  /** @param {string} kit */
  async #play(kit) {
    await this.#players.meet(kit);
    const sinceInstall = seconds(performance.now() - this.#began);
    const first = this.#played === 0 ? `in the arena ${sinceInstall} after the install; ` : "";
    return first + (await this.#finish(kit));
  }

  /** @param {string} kit */
  async #killDaemon(kit) {
    await this.#players.meet(kit);
    const from = this.#server.lines.length;
    this.#daemon.kill();
    const killed = performance.now();
    this.#daemon = await Daemon.of(this.#server, from);
    const back = performance.now();
    await this.#finish(kit);
    return `connected again after ${seconds(back - killed)}`;
  }

  async #useConsole() {
    await this.#server.kqdaemon("doctor");
    await this.#server.kqdaemon('backup "a backup.db"');
    if (!existsSync(join(this.#server.folder, "a backup.db"))) throw new Error("No file was made.");
    const [url] = /http:\S+/.exec(await this.#server.kqdaemon("dashboard")) ?? [""];
    const { ok, status } = await fetch(url);
    if (!ok) throw new Error(`${url} answers ${status}.`);
  }

  async #stop() {
    await this.#players.leave();
    await this.#server.stop();
    await this.#daemon.gone();
    this.#requireNoErrors();
  }

  async #restart() {
    const remark = await this.#start();
    await this.#requireResults();
    return remark;
  }

  async #killServer() {
    this.#requireNoErrors();
    await this.#server.kill();
    return `within ${(await this.#daemon.gone()).toFixed(2)} s`;
  }

  /** @param {string} kit */
  async #finish(kit) {
    const began = performance.now();
    const swings = await this.#players.fight(kit);
    const remark = `${swings} swings in ${seconds(performance.now() - began)}`;
    this.#played += 1;
    await this.#requireResults();
    this.#players.requireUnhurt();
    return remark;
  }

  async #requireResults() {
    // The players may be back in the lobby before the daemon has stored their result.
    for (let tries = 1; ; tries++) {
      const output = await this.#server.kqdaemon("matches --state closed --limit 100 --json");
      const stored = output.match(/"state": "finished"/g)?.length ?? 0;
      if (stored === this.#played) return;
      if (tries === RESULT_TRIES)
        throw new Error(`${stored} of ${this.#played} results are stored.`);
    }
  }

  #requireNoErrors() {
    const errors = this.#server.lines.filter((line) => PLUGIN_ERROR.test(line));
    if (errors.length)
      throw new Error(["The plugin logged errors:", ...errors.slice(0, 5)].join("\n"));
  }
}

/** @param {number} milliseconds */
function seconds(milliseconds) {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
