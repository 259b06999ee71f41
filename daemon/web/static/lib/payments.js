// A payment whose outcome is not known keeps its key, so that asking again can never pay twice.

import { post } from "./api.js";
import { asRefusal } from "./http.js";

/** @typedef {{amount: number, key: string}} Payment */

/** @param {string} player */
const slot = (player) => `kitqueue-payment-${player}`;

/**
 * @param {string} player
 * @returns {Payment | null}
 */
export function pendingPayment(player) {
  return JSON.parse(sessionStorage.getItem(slot(player)) ?? "null");
}

export function newKey() {
  return `dashboard-${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
}

/**
 * @param {string} player
 * @param {Payment} payment
 */
export async function pay(player, { amount, key }) {
  const wasPending = pendingPayment(player) !== null;
  sessionStorage.setItem(slot(player), JSON.stringify({ amount, key }));
  const verb = amount < 0 ? "withdraw" : "deposit";
  try {
    const done = await post(["players", player, verb], { amount: Math.abs(amount), key });
    sessionStorage.removeItem(slot(player));
    return done;
  } catch (error) {
    const refusal = asRefusal(error);
    // Only the store's own word ends the doubt about an earlier try.
    refusal.pending ||= wasPending && refusal.status !== 409;
    if (!refusal.pending) sessionStorage.removeItem(slot(player));
    throw refusal;
  }
}

/** @type {Set<string>} */
const asking = new Set();

/**
 * Asks again about a pending payment, if there is one.
 * @param {string} player
 * @param {(message: string) => void} onKnown
 */
export async function settle(player, onKnown) {
  const payment = pendingPayment(player);
  if (!payment || asking.has(player)) return;
  asking.add(player);
  const { message } = await pay(player, payment).catch(asRefusal);
  asking.delete(player);
  if (!pendingPayment(player)) onKnown(message);
}
