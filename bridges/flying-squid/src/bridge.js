/** @import { Ending, ErrorReply, Incoming, Log } from "./link/messages.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Player, Server } from "./squid/server.js" */
import path from "node:path";
import { Link } from "./link/link.js";
import { Outbox } from "./link/outbox.js";
import { Lobby } from "./lobby/lobby.js";
import { Matches } from "./match/matches.js";
import { Stranded } from "./match/stranded.js";
import { Rewards } from "./rewards.js";
import { intercept } from "./squid/intercept.js";

const REPORT_MS = 1000;
const RESEND_MS = 5000;
/** The value of `mouse` in a `use_entity` packet that means a left click. */
const ATTACK = 1;

/** Connects the link to the daemon with this server's lobby and arenas. */
export class Bridge {
  #server;
  #settings;
  /** @type {Log} */
  #log;
  #link;
  #outbox;
  #rewards;
  #lobby;
  #matches;
  #stranded;
  #reportedLoad = 0;
  #hasSynced = false;
  /** @type {NodeJS.Timeout[]} */
  #timers = [];

  /**
   * @param {Server} server
   * @param {Settings} settings
   */
  constructor(server, settings) {
    this.#server = server;
    this.#settings = settings;
    this.#log = {
      info: (text) => server.info(`[kitqueue] ${text}`),
      warn: (text) => server.warn(`[kitqueue] ${text}`),
    };
    this.#link = new Link(settings, this.#log);
    this.#outbox = new Outbox(path.join(settings.data, settings.name, "outbox"), this.#log);
    this.#rewards = new Rewards(path.join(settings.data, settings.name, "rewards"), this.#log);
    this.#lobby = new Lobby(server, this.#link, settings);
    this.#stranded = new Stranded(this.#lobby.members, settings, this.#link);
    this.#matches = new Matches(server, this.#lobby.members, settings.arenas, {
      send: (message) => this.#link.send(message),
      deliver: (ending) => this.#deliver(ending),
      backlogged: () => this.#outbox.full,
      stranded: this.#stranded,
    });
  }

  start() {
    this.#link.on("message", (message) => this.#receive(message));
    this.#link.on("up", () => this.#resync());
    this.#link.on("down", () => {
      this.#matches.freeHeld();
      this.#lobby.daemonLost();
      this.#stranded.attend();
    });
    this.#timers = [
      setInterval(() => this.#report(), REPORT_MS),
      setInterval(() => this.#resend(), RESEND_MS),
    ];
    void this.#link.run();
  }

  /** Interrupts the matches. Call it before the players are kicked, or each would forfeit. */
  stop() {
    this.#timers.forEach(clearInterval);
    this.#matches.freeHeld();
    for (const match of this.#matches.running) match.interrupt();
    this.#link.stop();
  }

  /** @param {Player} player */
  join(player) {
    const member = this.#lobby.join(player);
    // Only a match's rules hurt a player.
    player.takeDamage = () => {};
    intercept(player, "use_entity", ({ mouse, target }) => {
      const victim = this.#lobby.members.get(this.#server.entities[target]?.uuid);
      if (victim && mouse === ATTACK) {
        this.#matches.of(member.id)?.attack(member.id, victim.id, this.#settings.damage);
      }
      return Boolean(victim);
    });
    player.once("disconnected", () => {
      this.#matches.of(member.id)?.quit(member.id);
      this.#stranded.forget(member.id);
      this.#lobby.quit(member);
    });
  }

  /** @param {Incoming} message */
  #receive(message) {
    try {
      this.#route(message);
    } catch (error) {
      this.#log.warn(`Could not act on ${message.type}: ${/** @type {Error} */ (error).stack}`);
    }
  }

  /** @param {Incoming} message */
  #route(message) {
    switch (message.type) {
      case "ack":
        return this.#answered(message.id);
      case "error":
        return this.#refused(message);
      case "arena_order":
        return this.#matches.hold(message);
      case "match_start":
        return this.#matches.start(message);
      case "match_cancel":
        return this.#matches.cancel(message);
      case "run_command":
        this.#rewards.runOnce(message, (line) => void this.#server.handleCommand(line));
        return this.#link.send({ type: "command_done", key: message.key });
      default:
        return this.#lobby.receive(message);
    }
  }

  /** @param {ErrorReply} error */
  #refused({ code, message, id, retry }) {
    this.#log.warn(`The daemon says: ${message} (${code})`);
    if (typeof id === "number" && !retry) this.#answered(id);
  }

  /** @param {number} id */
  #answered(id) {
    const ending = this.#outbox.pending.find((each) => each.id === id);
    if (ending) this.#stranded.acknowledged(ending.match);
    this.#outbox.remove(id);
  }

  #resync() {
    this.#stranded.clear();
    const { running } = this.#matches;
    const ended = this.#outbox.pending.map(({ match, attempt }) => ({ match, attempt }));
    this.#sendStatus();
    this.#link.send({
      type: "sync",
      first: !this.#hasSynced,
      matches: [...running.map(({ attempt }) => attempt), ...ended],
    });
    this.#hasSynced = true;
    // These keep a daemon that was restored from a backup from paying anyone twice elsewhere.
    for (const key of this.#rewards.recent) this.#link.send({ type: "command_done", key });
    for (const member of this.#lobby.members.values()) member.announce();
    this.#resend();
    for (const match of running) match.report();
  }

  #report() {
    if (this.#matches.load !== this.#reportedLoad) this.#sendStatus();
    for (const member of this.#lobby.members.values()) member.report();
    for (const match of this.#matches.running) match.reportIfChanged();
    this.#stranded.attend();
  }

  #sendStatus() {
    const { load } = this.#matches;
    this.#reportedLoad = load;
    this.#link.send({
      type: "server_status",
      lobby_spawn: true,
      runs_commands: true,
      region: this.#settings.region,
      load,
      capacity: this.#settings.arenas,
    });
  }

  /** @param {Ending} ending */
  #deliver(ending) {
    const request = { ...ending, id: this.#link.nextId() };
    this.#outbox.add(request);
    this.#link.send(request);
  }

  #resend() {
    for (const ending of this.#outbox.pending) this.#link.send(ending);
  }
}
