/** @import { ShownItem } from "./screen.js" */
import net from "node:net";
import mineflayer from "mineflayer";
import { Screen } from "./screen.js";
import { Watcher } from "./watcher.js";

export const FULL_HEALTH = 20;
const REACH = 3;
const MAX_BOUTS = 100;
/** A little more than the half second for which a hit leaves its victim invulnerable. */
const SWING_MS = 600;

/**
 * @typedef {object} Login
 * @property {string} host
 * @property {number} port
 * @property {string} name
 * @property {number} timeoutMs For each thing waited for.
 * @property {string} [version] Left out, the server is asked.
 * @property {string} [from] The local address to connect from.
 * @property {string} [fakeHost] The host to name in the handshake, as a proxy does.
 */

/** A Minecraft player: what they can do, and ways to wait for what they see. */
export class Client {
  #watcher;
  #gone = false;
  #teleports = 0;
  #teleportsInLobby = 0;
  /** @type {string | undefined} */
  #lobbyItemName;
  /** Chat that `hears` has already matched, or that came before the last command. */
  #heard = new WeakSet();

  /** @param {Login} login */
  constructor({ host, port, name, timeoutMs, version, from, fakeHost }) {
    this.name = name;
    this.#watcher = new Watcher(timeoutMs, (problem) => `${name} ${problem}${this.#recent()}`);
    this.bot = mineflayer.createBot({
      ...{ host, port, version, fakeHost, username: name, auth: "offline", viewDistance: 2 },
      ...{ hideErrors: true, logErrors: false },
      // Glowstone sends a busy client no keep-alive. Every wait has a limit of its own.
      checkTimeoutInterval: 3_600_000,
      connect: (client) => client.setSocket(net.connect({ host, port, localAddress: from })),
    });
    this.screen = new Screen(this.bot);
    this.bot.on("forcedMove", () => {
      this.#teleports += 1;
    });
    this.bot.on("kicked", (reason) => this.#watcher.end(`was kicked (${JSON.stringify(reason)})`));
    this.bot.on("error", (error) => this.#watcher.end(`failed (${error.message || error})`));
    this.bot.on("end", () => {
      this.#gone = true;
      this.#watcher.end("was disconnected");
    });
    // This is deferred, because "packet" comes before the listeners that update the screen.
    this.bot._client.on("packet", () => queueMicrotask(() => this.#watcher.changed()));
    this.bot.on("physicsTick", () => this.#watcher.changed());
  }

  /** @param {Login} login */
  static async join(login) {
    const client = new Client(login);
    // mineflayer's "spawn" would wait for a health that some servers send only on a change.
    await client
      .until("the world", () => client.#teleports > 0)
      .catch((error) => {
        client.bot._client.socket?.destroy();
        throw error;
      });
    return client;
  }

  get health() {
    return this.bot.health ?? FULL_HEALTH;
  }

  async leave() {
    if (this.#gone) return;
    this.bot.quit();
    await this.until("the connection to close", () => this.#gone).catch(() => {});
  }

  /**
   * @template T
   * @param {string} what
   * @param {() => T} probe
   */
  until(what, probe) {
    return this.#watcher.until(what, probe);
  }

  /** @param {string} line */
  say(line) {
    for (const old of this.screen.chat) this.#heard.add(old);
    this.bot.chat(line);
  }

  /**
   * Waits for a line of chat since this player's last command. No line is matched twice.
   * @param {RegExp} pattern
   */
  async hears(pattern) {
    const line = await this.until(`chat like ${pattern}`, () =>
      this.screen.chat.find((each) => !this.#heard.has(each) && pattern.test(each.text)),
    );
    this.#heard.add(line);
    return line;
  }

  /**
   * @param {string} command
   * @param {RegExp} answer
   */
  async ask(command, answer) {
    this.say(command);
    return (await this.hears(answer)).text;
  }

  /** @param {RegExp} pattern */
  seesActionBar(pattern) {
    return this.until(`an action bar like ${pattern}`, () => pattern.exec(this.screen.actionBar));
  }

  /** @param {string} line */
  async complete(line) {
    /** @type {string[] | undefined} */
    let options;
    this.bot._client.once("tab_complete", ({ matches }) => {
      options = matches.map((/** @type {{ match: string } | string} */ each) =>
        typeof each === "string" ? each : each.match,
      );
    });
    this.bot._client.write("tab_complete", { transactionId: 1, text: line });
    return this.until(`completions of "${line}"`, () => options);
  }

  /** The first named item that this player was given, while they have it. */
  get lobbyItem() {
    this.#lobbyItemName ??= this.screen.hotbar.at(0)?.name;
    return this.screen.hotbar.find(({ name }) => name === this.#lobbyItemName);
  }

  async inLobby() {
    const item = await this.until("the lobby item", () => this.lobbyItem);
    this.#teleportsInLobby = this.#teleports;
    return item;
  }

  /** @param {Client} opponent */
  inArenaWith(opponent) {
    return this.until(`a teleport to ${opponent.name}, and the lobby item to go`, () => {
      return this.#teleports > this.#teleportsInLobby && !this.lobbyItem && this.entityOf(opponent);
    });
  }

  /** @param {ShownItem} item */
  use(item) {
    this.bot.setQuickBarSlot(item.slot);
    this.bot.activateItem();
  }

  /** @param {RegExp} name */
  menuItem(name) {
    return this.until(`a menu item like ${name}`, () =>
      this.screen.menu.find((item) => name.test(item.name)),
    );
  }

  /** @param {ShownItem} item */
  async click(item) {
    await this.bot.clickWindow(item.slot, 0, 0);
  }

  closeMenu() {
    if (this.bot.currentWindow) this.bot.closeWindow(this.bot.currentWindow);
  }

  /** @param {Client} other */
  entityOf(other) {
    return Object.values(this.bot.entities).find(({ username }) => username === other.name);
  }

  /**
   * Walks up to a player and hits them, until `done` holds.
   * @param {Client} victim
   * @param {string} what
   * @param {(swings: number) => unknown} done
   */
  async attack(victim, what, done) {
    const { bot } = this;
    let [swings, swungAt] = [0, 0];
    const pursue = () => {
      const target = this.entityOf(victim);
      const distance = target?.position.distanceTo(bot.entity.position) ?? 0;
      bot.setControlState("forward", distance > REACH - 1);
      if (!target) return;
      void bot.lookAt(target.position.offset(0, target.height, 0), true);
      if (distance > REACH || performance.now() - swungAt < SWING_MS) return;
      [swings, swungAt] = [swings + 1, performance.now()];
      bot.attack(target);
    };
    bot.on("physicsTick", pursue);
    try {
      await this.until(what, () => done(swings));
    } finally {
      bot.off("physicsTick", pursue);
      bot.clearControlStates();
    }
  }

  /**
   * Attacks each in turn, round after round, until the match is over.
   * @param {Client[]} victims
   */
  async defeat(victims) {
    const standing = () => victims.find((victim) => victim.#standing);
    for (let bout = 0; !this.lobbyItem; bout++) {
      if (bout === MAX_BOUTS) throw new Error(`${this.name} still fights after ${bout} kills`);
      await this.until("an opponent or the lobby", () => standing() ?? this.lobbyItem);
      const victim = standing();
      if (!victim) continue;
      let { health } = victim;
      await this.attack(victim, `${victim.name} to fall`, () => {
        const revived = victim.health > health;
        health = victim.health;
        return revived || !victim.#standing || this.lobbyItem;
      });
    }
  }

  get #standing() {
    return !this.#gone && !this.lobbyItem && this.bot.game.gameMode !== "spectator";
  }

  #recent() {
    const lines = this.screen.chat.slice(-4).map(({ text }) => `chat: ${text}`);
    if (this.screen.actionBar) lines.push(`action bar: ${this.screen.actionBar}`);
    return lines.map((line) => `\n      ${line}`).join("");
  }
}
