/** @import { ArenaOrder, PlayerId } from "../link/messages.js" */

export const FULL_HEALTH = 20;

/**
 * @typedef {object} Entrant
 * @property {PlayerId} id
 * @property {Side} side
 * @property {number} health
 * @property {number} kills
 * @property {number} deaths
 * @property {boolean} out Has quit, or has no round left to play.
 *
 * @typedef {object} Side
 * @property {number} score
 * @property {number} fellAt When its last player fell or quit. Infinity while it stands.
 * @property {boolean} forfeited
 */

/** The rules of a match: health, rounds and placings. It knows nothing of Minecraft or time. */
export class Scorecard {
  #roundsToWin;
  /** @type {Side[]} */
  #sides;
  /** @type {Map<PlayerId, Entrant>} */
  #entrants = new Map();
  #falls = 0;

  /** @param {Pick<ArenaOrder, "sides" | "score" | "rounds_to_win">} order */
  constructor({ sides, score, rounds_to_win: roundsToWin }) {
    this.#roundsToWin = roundsToWin;
    this.#sides = sides.map((fighters, index) => {
      const side = { score: score[index] ?? 0, fellAt: Infinity, forfeited: false };
      for (const { player: id } of fighters) {
        this.#entrants.set(id, { id, side, health: FULL_HEALTH, kills: 0, deaths: 0, out: false });
      }
      return side;
    });
  }

  get roundOver() {
    return this.#standing().length <= 1;
  }

  get matchOver() {
    const left = new Set(this.#all.filter(({ out }) => !out).map(({ side }) => side));
    return left.size <= 1 || this.#sides.some(({ score }) => score >= this.#roundsToWin);
  }

  get out() {
    return this.#all.filter(({ out }) => out).map(({ id }) => id);
  }

  /** @param {PlayerId} player */
  health(player) {
    return this.#entrants.get(player)?.health ?? 0;
  }

  /**
   * @param {PlayerId} attacker
   * @param {PlayerId} victim
   * @param {number} damage
   * @returns {boolean} Whether it landed: both must be alive, and on different sides.
   */
  hit(attacker, victim, damage) {
    const [from, to] = [this.#entrants.get(attacker), this.#entrants.get(victim)];
    if (!from?.health || !to?.health || from.side === to.side) return false;
    to.health = Math.max(0, to.health - damage);
    if (to.health > 0) return true;
    from.kills += 1;
    to.deaths += 1;
    this.#noteFalls();
    return true;
  }

  /** @param {PlayerId[]} players Those who quit at one moment, and so share a placing. */
  forfeit(players) {
    for (const entrant of this.#all) {
      if (players.includes(entrant.id)) Object.assign(entrant, { health: 0, out: true });
    }
    for (const side of this.#sides) {
      const quit = this.#members(side).some(({ id }) => players.includes(id));
      if (quit) side.forfeited = this.#members(side).every(({ out }) => out);
    }
    this.#noteFalls();
  }

  /** Gives the round to the side that still stands, and revives the others if more follow. */
  finishRound() {
    for (const side of this.#standing()) side.score += 1;
    if (this.matchOver) return;
    for (const entrant of this.#all.filter(({ out }) => !out)) {
      entrant.health = FULL_HEALTH;
      entrant.side.fellAt = Infinity;
    }
  }

  /** Places sides by rounds won, then by who lasted longer. A forfeit gives up a side's rounds. */
  placings() {
    /** @param {Side} side */
    const rounds = (side) => (side.forfeited && this.#roundsToWin > 1 ? -1 : side.score);
    /** @type {(a: Side, b: Side) => boolean} */
    const beats = (a, b) => (rounds(a) === rounds(b) ? a.fellAt > b.fellAt : rounds(a) > rounds(b));
    return this.#sides.map((side) => 1 + this.#sides.filter((other) => beats(other, side)).length);
  }

  report() {
    return {
      score: this.#sides.map(({ score }) => score),
      kills: this.#byPlayer(({ kills }) => kills),
      deaths: this.#byPlayer(({ deaths }) => deaths),
    };
  }

  position() {
    return { ...this.report(), health: this.#byPlayer(({ health }) => health / FULL_HEALTH) };
  }

  get #all() {
    return [...this.#entrants.values()];
  }

  /** @param {Side} side */
  #members(side) {
    return this.#all.filter((entrant) => entrant.side === side);
  }

  #standing() {
    return this.#sides.filter(({ fellAt }) => fellAt === Infinity);
  }

  #noteFalls() {
    this.#falls += 1;
    for (const side of this.#standing()) {
      if (this.#members(side).every(({ health }) => health === 0)) side.fellAt = this.#falls;
    }
    const isLastRound = this.#standing().every(({ score }) => score + 1 >= this.#roundsToWin);
    if (!isLastRound) return;
    for (const entrant of this.#all) entrant.out ||= entrant.side.fellAt !== Infinity;
  }

  /** @param {(entrant: Entrant) => number} value */
  #byPlayer(value) {
    return Object.fromEntries(this.#all.map((entrant) => [entrant.id, value(entrant)]));
  }
}
