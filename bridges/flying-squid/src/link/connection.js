/** @import { Socket } from "node:net" */
/** @import { Handshake } from "./handshake.js" */
/** @import { Incoming, Outgoing } from "./messages.js" */
import { encodeFrame, FrameReader } from "./frames.js";

const MISSED_HEARTBEATS = 3;
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;
// prettier-ignore
const DELIVERED = new Set([
  "ack", "action_bars", "arena_order", "chat", "close_menu", "completions", "error", "hotbar",
  "match_cancel", "match_start", "menu", "remember", "run_command", "setup", "teaser", "title", "transfer",
]);

/** The daemon hung up, and said that trying again will not help. */
export class Refusal extends Error {}
export class HandshakeTimeout extends Error {}

/** One socket to the daemon, from the handshake until it closes or falls silent. */
export class Connection {
  #socket;
  #handshake;
  #deliver;
  #reader = new FrameReader();
  #welcomed = false;
  /** Silent heartbeats are counted, not timed, so that a stall here is not blamed on the daemon. */
  #silentBeats = 0;
  /** This timer holds the handshake's deadline at first, and later the heartbeat. */
  #timer;

  /**
   * @param {Socket} socket
   * @param {Handshake} handshake
   * @param {number} patienceMs How long the handshake may take.
   * @param {(message: Incoming) => void} deliver Gets what follows a verified `welcome`.
   */
  constructor(socket, handshake, patienceMs, deliver) {
    this.#socket = socket;
    this.#handshake = handshake;
    this.#deliver = deliver;
    this.#timer = setTimeout(
      () => socket.destroy(new HandshakeTimeout("no handshake")),
      patienceMs,
    );
    /** Resolves with the cause. @type {Promise<Error>} */
    this.closed = new Promise((resolve) => {
      socket.on("error", resolve);
      socket.on("close", () => {
        clearTimeout(this.#timer);
        resolve(new Error("the connection closed"));
      });
    });
    socket.on("data", (bytes) => this.#read(bytes));
    this.send(handshake.hello());
  }

  /** @param {Outgoing} message */
  send(message) {
    const socket = this.#socket;
    if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy(new Error("it is not reading"));
    if (socket.writable) socket.write(encodeFrame(message));
  }

  close() {
    this.#socket.destroySoon();
  }

  /** @param {Buffer} bytes */
  #read(bytes) {
    this.#silentBeats = 0;
    try {
      for (const message of this.#reader.read(bytes)) this.#receive(message);
    } catch (error) {
      this.#socket.destroy(/** @type {Error} */ (error));
    }
  }

  /** @param {Incoming} message */
  #receive(message) {
    const { type } = message;
    if (type === "error" && (message.fatal || !this.#welcomed)) {
      throw new (message.retry ? Error : Refusal)(`${message.message} (${message.code})`);
    }
    if (!this.#welcomed) this.#shakeHands(message);
    else if (DELIVERED.has(type)) this.#deliver(message);
    else if (type === "ping") this.send({ type: "pong" });
    else if (type !== "pong") {
      this.send({ type: "error", code: "unknown-type", message: `This bridge has no ${type}.` });
    }
  }

  /** @param {Incoming} message */
  #shakeHands(message) {
    if (message.type === "challenge") return this.send(this.#handshake.auth(message));
    if (message.type !== "welcome") throw new Error(`${message.type} came before welcome`);
    this.#handshake.verify(message);
    this.#welcomed = true;
    clearTimeout(this.#timer);
    this.#timer = setInterval(() => this.#beat(), message.heartbeat_seconds * 1000);
  }

  #beat() {
    if (++this.#silentBeats > MISSED_HEARTBEATS) this.#socket.destroy(new Error("it fell silent"));
    else this.send({ type: "ping" });
  }
}
