// Sends the admin actions as the daemon declares them, so no page knows their routes or roles.

import { get, post } from "./api.js";
import { asRefusal, Refusal } from "./http.js";

/** @import { Action, Answer, Values } from "./types.js" */

const LIST_ROWS = 25;

/** @type {Map<string, Action>} */
let allowed = new Map();

/** Asks which actions the token may use. */
export async function loadActions() {
  /** @type {Action[]} */
  const all = await get(["actions"]);
  allowed = new Map(all.filter((each) => each.allowed).map((each) => [each.name, each]));
}

/**
 * Finds an action by its command's name, unless the token may not use it.
 * @param {string} name
 */
export function allowedAction(name) {
  return allowed.get(name);
}

export function allowedActions() {
  return [...allowed.values()];
}

/**
 * Sends an action. The values that its path does not name go in the body, or in a read's query.
 * @param {Action} action
 * @param {Values} values
 * @returns {Promise<any>}
 */
export function send({ method, path }, values) {
  const rest = { ...values };
  const parts = path.replace("/api/v1/", "").split("/");
  const filled = parts.map((part) => {
    if (!part.startsWith("{")) return part;
    const name = part.slice(1, -1);
    delete rest[name];
    return String(values[name]);
  });
  return method === "GET" ? get(filled, /** @type {any} */ (rest)) : post(filled, rest);
}

/**
 * Reads one page of an action that lists something, in the shape of any other page.
 * @param {string[]} path
 * @param {Record<string, string>} place The query in the page's address, for its offset.
 * @param {import("./http.js").Query} filters
 */
export async function readList(path, place, filters = {}) {
  const range = { offset: Number(place.offset ?? 0), limit: LIST_ROWS };
  return { total: null, ...range, ...(await get(path, { ...filters, ...range })) };
}

// An action with an invented key, such as a payment, is carried out once for each key. While its
// outcome is not known, its values are kept, so that asking again can never pay twice.

/** @param {Action} action @param {unknown} player */
const slot = (action, player) => `kitqueue-pending-${action.name}-${player}`;

/**
 * @param {Action} action
 * @param {unknown} player
 * @returns {Values | null}
 */
export function pendingValues(action, player) {
  return JSON.parse(sessionStorage.getItem(slot(action, player)) ?? "null");
}

/**
 * Carries an action out, and invents its key if it needs one.
 * @param {Action} action
 * @param {Values} values
 * @returns {Promise<Answer>}
 */
export async function carryOut(action, values) {
  const invented = action.fields.find((field) => field.invented);
  if (!invented) return send(action, values);
  const [place, earlier] = [slot(action, values.player), pendingValues(action, values.player)];
  if (earlier && Object.keys(values).some((name) => values[name] !== earlier[name])) {
    const problem = `An earlier payment of ${earlier.amount} is pending. Send that one again first.`;
    throw new Refusal(409, problem);
  }
  const key = `dashboard-${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
  const keyed = earlier ?? { [invented.name]: key, ...values };
  sessionStorage.setItem(place, JSON.stringify(keyed));
  try {
    const answer = await send(action, keyed);
    sessionStorage.removeItem(place);
    return answer;
  } catch (error) {
    const refusal = asRefusal(error);
    // Only a refusal by the store itself shows that an earlier try did not take effect.
    refusal.pending ||= earlier !== null && refusal.status !== 409;
    if (!refusal.pending) sessionStorage.removeItem(place);
    throw refusal;
  }
}

/** @type {Set<string>} */
const beingAsked = new Set();

/**
 * Asks again about a pending action, and tells `onKnown` once its outcome is known.
 * @param {Action} action
 * @param {string} player
 * @param {(message: string) => void} onKnown
 */
export async function askAgain(action, player, onKnown) {
  const [place, values] = [slot(action, player), pendingValues(action, player)];
  if (!values || beingAsked.has(place)) return;
  beingAsked.add(place);
  const { message } = await carryOut(action, values).catch(asRefusal);
  beingAsked.delete(place);
  if (!pendingValues(action, player)) onKnown(message);
}
