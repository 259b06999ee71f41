/** @import { ArenaOrder, PlayerId } from "../link/messages.js" */
/** @import { Member } from "../lobby/member.js" */
/** @import { Settings } from "../settings.js" */
import { showChat } from "../lobby/screen.js";
import { transfer } from "../squid/proxy.js";

/** A proxy does not say when a transfer has failed, so it is asked again. */
const RETRY_MS = 5000;

/**
 * @typedef {object} Stay
 * @property {string} match
 * @property {string | null | undefined} home The server that the player came from, if another.
 * @property {string | null} untoldOutcome
 * @property {number} transferAt
 */

/**
 * Looks after players whose match is over, but whose result the daemon has not acknowledged.
 *
 * Normally the daemon announces the result and sends fighters back to a lobby. While it is down,
 * this class does both. A player is listed from the end of their match rather than from the start
 * of the outage, because a dead daemon can take several heartbeats to be noticed.
 */
export class Stranded {
  /** @type {Map<PlayerId, Stay>} */
  #stays = new Map();
  #members;
  #texts;
  #link;

  /**
   * @param {Map<PlayerId, Member>} members
   * @param {Pick<Settings, "unreachableText" | "wonText" | "drawnText">} texts
   * @param {{ up: boolean }} link
   */
  constructor(members, texts, link) {
    this.#members = members;
    this.#texts = texts;
    this.#link = link;
  }

  /**
   * Lists the players who were in a match when it ended.
   * @param {ArenaOrder} order
   * @param {PlayerId[]} players
   * @param {number[]} [placings] Left out if the match has no result.
   */
  afterFight(order, players, placings) {
    this.#list(order, players, this.#outcome(order, placings), 0);
    this.attend();
  }

  /**
   * Lists a player who is out of a match that goes on. A live daemon hears of that at once.
   * @param {ArenaOrder} order
   * @param {PlayerId} player
   */
  eliminated(order, player) {
    if (!this.#link.up) this.afterFight(order, [player]);
  }

  /**
   * Lists the players of a match that an outage stopped before its start. They wait a little before
   * they are sent home, since a daemon that is only restarting puts them back in their queues.
   * @param {ArenaOrder} order
   */
  beforeFight(order) {
    const players = order.sides.flat().map(({ player }) => player);
    this.#list(order, players, null, performance.now() + RETRY_MS);
  }

  /** @param {string} match A match whose ending the daemon has stored. */
  acknowledged(match) {
    for (const [player, stay] of this.#stays) if (stay.match === match) this.forget(player);
  }

  /** The daemon is back, and takes over everyone. */
  clear() {
    this.#stays.clear();
  }

  /** @param {PlayerId} player */
  forget(player) {
    this.#stays.delete(player);
  }

  /** While the daemon is down, tells each listed player the outcome and sends them home. */
  attend() {
    if (this.#link.up) return;
    for (const [id, stay] of this.#stays) {
      const player = this.#members.get(id)?.player;
      if (!player) continue;
      if (stay.untoldOutcome) showChat(player, { text: stay.untoldOutcome });
      stay.untoldOutcome = null;
      if (stay.home && performance.now() >= stay.transferAt) {
        stay.transferAt = performance.now() + RETRY_MS;
        transfer(player, stay.home);
      }
    }
  }

  /**
   * @param {ArenaOrder} order
   * @param {PlayerId[]} players
   * @param {string | null} untoldOutcome
   * @param {number} transferAt
   */
  #list({ match, sides }, players, untoldOutcome, transferAt) {
    for (const { player, home } of sides.flat()) {
      if (players.includes(player))
        this.#stays.set(player, { match, home, untoldOutcome, transferAt });
    }
  }

  /**
   * @param {ArenaOrder} order
   * @param {number[]} [placings]
   */
  #outcome({ sides }, placings) {
    if (!placings) return this.#texts.unreachableText;
    const winners = sides.filter((_, side) => placings[side] === 1);
    if (winners.length !== 1) return this.#texts.drawnText;
    const names = winners[0].map(({ name }) => name.replaceAll("§", "")).join(", ");
    return this.#texts.wonText.replaceAll("{winner}", () => names);
  }
}
