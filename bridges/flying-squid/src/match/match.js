/** @import { ArenaOrder, Ending, MatchStart, PlayerId, Send } from "../link/messages.js" */
/** @import { Fighter } from "./fighter.js" */
import { showTitle } from "../lobby/screen.js";
import { Scorecard } from "./scorecard.js";

const COUNTDOWN_STEP_MS = 1000;

/**
 * @typedef {object} Host
 * @property {Send} send
 * @property {(player: PlayerId) => void} eliminated One is out, and the others fight on.
 * @property {(ending: Ending | null) => void} ended Null when the daemon cancelled it.
 */

/** A started match: countdowns, rounds, and what the daemon is told of them. */
export class Match {
  /** The players who are still in the arena. @type {Map<PlayerId, Fighter>} */
  fighters;
  #card;
  #onQuit;
  #countdown;
  #host;
  /** Numbers the countdowns, so that an overtaken one stops. */
  #round = 0;
  #live = false;
  #unreported = false;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {ArenaOrder} order
   * @param {MatchStart} start
   * @param {Fighter[]} fighters Those who are here.
   * @param {Host} host
   */
  constructor(order, start, fighters, host) {
    this.attempt = { match: order.match, attempt: order.attempt };
    this.fighters = new Map(fighters.map((fighter) => [fighter.member.id, fighter]));
    this.#card = new Scorecard(order);
    this.#onQuit = order.on_quit;
    this.#countdown = start.countdown;
    this.#host = host;
  }

  /** @param {PlayerId[]} absent */
  begin(absent) {
    void this.#startRound();
    if (absent.length > 0) this.#lose(absent);
  }

  /**
   * @param {PlayerId} attackerId
   * @param {PlayerId} victimId
   * @param {number} damage
   */
  attack(attackerId, victimId, damage) {
    const [attacker, victim] = [this.fighters.get(attackerId), this.fighters.get(victimId)];
    if (!this.#live || !attacker || !victim?.isOpenTo(attacker)) return;
    if (!this.#card.hit(attackerId, victimId, damage)) return;
    const health = this.#card.health(victimId);
    victim.hurt(attacker, health);
    this.#unreported = true;
    if (health === 0) this.#advance();
  }

  /** @param {PlayerId} player */
  quit(player) {
    this.fighters.get(player)?.restoreForSaving();
    this.fighters.delete(player);
    this.#lose([player]);
  }

  interrupt() {
    this.#end({ type: "match_interrupted", ...this.attempt, ...this.#card.position() });
  }

  cancel() {
    this.#end(null);
  }

  reportIfChanged() {
    if (this.#unreported) this.report();
  }

  report() {
    this.#unreported = false;
    const card = this.#card;
    this.#host.send({ type: "match_progress", ...this.attempt, ...card.position(), out: card.out });
  }

  /** @param {PlayerId[]} players */
  #lose(players) {
    if (this.#onQuit === "suspend" || this.fighters.size === 0) return this.interrupt();
    this.#card.forfeit(players);
    this.#advance();
  }

  /** Acts on a death or a quit. */
  #advance() {
    const card = this.#card;
    const roundOver = card.roundOver;
    if (roundOver) card.finishRound();
    if (card.matchOver) {
      const placings = card.placings();
      return this.#end({ type: "match_result", ...this.attempt, ...card.report(), placings });
    }
    this.report();
    const out = card.out.filter((player) => this.fighters.has(player));
    this.#release(out);
    for (const player of out) this.#host.eliminated(player);
    if (roundOver) void this.#startRound();
  }

  async #startRound() {
    const round = this.#pause();
    await Promise.all([...this.fighters.values()].map((fighter) => fighter.toStart()));
    if (round === this.#round) this.#count(0);
  }

  /** @param {number} step */
  #count(step) {
    for (const [id, { member }] of this.fighters) {
      const title = this.#countdown[id]?.[step];
      if (title !== undefined) showTitle(member.player, { title });
    }
    this.#live = Object.values(this.#countdown).every((titles) => step >= titles.length - 1);
    if (!this.#live) this.#timer = setTimeout(() => this.#count(step + 1), COUNTDOWN_STEP_MS);
  }

  #pause() {
    this.#live = false;
    clearTimeout(this.#timer);
    return ++this.#round;
  }

  /** @param {Ending | null} ending */
  #end(ending) {
    this.#pause();
    this.#host.ended(ending);
    this.#release([...this.fighters.keys()]);
  }

  /** @param {PlayerId[]} players */
  #release(players) {
    for (const player of players) {
      this.fighters.get(player)?.toLobby();
      this.fighters.delete(player);
    }
  }
}
