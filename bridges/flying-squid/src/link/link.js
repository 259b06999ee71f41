/** @import { Settings } from "../settings.js" */
/** @import { Address } from "./address.js" */
/** @import { Incoming, Log, Outgoing } from "./messages.js" */
import { EventEmitter } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { dial } from "./address.js";
import { Connection, HandshakeTimeout, Refusal } from "./connection.js";
import { Handshake } from "./handshake.js";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
/** The pause after a refusal that only the owner can mend, such as a wrong secret. */
const REFUSED_RETRY_MS = 10_000;
/** The wait for a handshake starts short, because a frozen daemon still accepts a socket. */
const FIRST_PATIENCE_MS = 1000;
const LONGEST_PATIENCE_MS = 16_000;
/** A connection that ends sooner than this does not reset the back-off. */
const STABLE_MS = 5000;

/**
 * Stays connected to whichever of the daemon's addresses answers.
 * Emits `message`, `down`, and after each connection's first `setup`, `up`: the cue to resync.
 */
export class Link extends EventEmitter {
  up = false;
  #settings;
  #log;
  #retryMs = FIRST_RETRY_MS;
  #patienceMs = FIRST_PATIENCE_MS;
  #stopped = new AbortController();
  /** @type {Connection | undefined} */
  #connection;
  /** The last reason logged for each address, so that retries do not fill the log. */
  #complaints = new Map();
  /** Ids start from the clock, so that none repeats one that an earlier run left in the outbox. */
  #lastId = Date.now() * 1000;

  /**
   * @param {Pick<Settings, "name" | "daemon" | "secretFile" | "tlsCa">} settings
   * @param {Log} log
   */
  constructor(settings, log) {
    super();
    this.#settings = settings;
    this.#log = log;
  }

  nextId() {
    return ++this.#lastId;
  }

  /**
   * Drops the message while the link is down: the resync says all that still matters.
   * @param {Outgoing} message
   */
  send(message) {
    if (this.up) this.#connection?.send(message);
  }

  /** Resolves once stopped. */
  async run() {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      let pauseMs = 0;
      for (const address of this.#settings.daemon) {
        const failure = await this.#visit(address);
        if (signal.aborted) return;
        if (failure instanceof Refusal) pauseMs = REFUSED_RETRY_MS;
        if (failure instanceof HandshakeTimeout) {
          this.#patienceMs = Math.min(this.#patienceMs * 2, LONGEST_PATIENCE_MS);
        }
      }
      // The jitter keeps a network's servers from all returning at once.
      pauseMs = Math.max(pauseMs, this.#retryMs) * (0.5 + Math.random() / 2);
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
      await delay(pauseMs, null, { signal }).catch(() => {});
    }
  }

  stop() {
    this.up = false;
    this.#stopped.abort();
    this.#connection?.close();
  }

  /**
   * @param {Address} address
   * @returns {Promise<Error>} Why it does not serve, or no longer does.
   */
  async #visit(address) {
    const began = performance.now();
    const failure = await this.#connect(address).catch((error) => error);
    if (this.#stopped.signal.aborted) return failure;
    const reason = failure.message || failure.code;
    if (this.#complaints.get(address) !== reason) {
      this.#complaints.set(address, reason);
      this.#log.warn(`Cannot use the daemon at ${address.text}: ${reason}. Retrying.`);
    }
    if (this.up) {
      if (performance.now() - began > STABLE_MS) this.#retryMs = FIRST_RETRY_MS;
      this.#patienceMs = FIRST_PATIENCE_MS;
      this.up = false;
      this.emit("down");
    }
    return failure;
  }

  /** @param {Address} address */
  async #connect(address) {
    const { name, secretFile, tlsCa } = this.#settings;
    // The secret is read each time, since the daemon writes the file when it first starts.
    const handshake = new Handshake(readFileSync(secretFile, "utf8").trim(), name);
    const socket = dial(address, tlsCa);
    this.#connection = new Connection(socket, handshake, this.#patienceMs, (message) => {
      if (this.#stopped.signal.aborted) return;
      this.emit("message", message);
      if (message.type !== "setup" || this.up) return;
      this.up = true;
      this.#complaints.clear();
      this.emit("up");
      this.#log.info(`Connected to the daemon at ${address.text} as ${name}.`);
    });
    return this.#connection.closed;
  }
}
