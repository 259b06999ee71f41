// Sends requests to the daemon. Addresses are relative, so a reverse proxy may add a prefix.

const TIMEOUT_MS = 30_000;

/** @typedef {Record<string, string | number | null | undefined>} Query */

export class Refusal extends Error {
  /**
   * @param {number} status 0 if the daemon did not answer.
   * @param {string} message
   * @param {Partial<Pick<Refusal, "details" | "field" | "pending" | "preview">>} more
   */
  constructor(status, message, more = {}) {
    super(message);
    this.status = status;
    /** @type {string[]} */
    this.details = more.details ?? [];
    /** @type {string | null} The input at fault. */
    this.field = more.field ?? null;
    /** @type {import("./types.js").Preview | null} What a stale action would do now. */
    this.preview = more.preview ?? null;
    /** @type {boolean} Whether a change may take effect all the same. */
    this.pending = more.pending ?? status === 0;
  }
}

/**
 * @param {string} path
 * @param {Query} query Empty values are left out.
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * @param {string} address
 * @param {RequestInit} init
 * @returns {Promise<any>} The JSON that openapi.json describes for that address.
 */
export async function request(address, init = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(address, { ...init, signal }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!response || !body) throw new Refusal(0, "The daemon does not answer.");
  if (!response.ok) throw new Refusal(response.status, body.message, body);
  return body;
}

/** @param {unknown} error */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
