/** @import { Incoming, Outgoing } from "./messages.js" */
import { decode, encode } from "@msgpack/msgpack";

const HEADER_BYTES = 4;
const MAX_FRAME_BYTES = 1024 * 1024;
const BOUNDS = {
  maxStrLength: 65536,
  maxBinLength: 65536,
  maxArrayLength: 16384,
  maxMapLength: 16384,
};

/** @param {Outgoing} message */
export function encodeFrame(message) {
  const body = encode(message, { ignoreUndefined: true });
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  frame.writeUInt32BE(body.length);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/** Turns a stream of bytes into messages, however it was cut. */
export class FrameReader {
  #pending = Buffer.alloc(0);

  /**
   * @param {Uint8Array} bytes
   * @returns {Generator<Incoming>}
   */
  *read(bytes) {
    this.#pending = Buffer.concat([this.#pending, bytes]);
    while (this.#pending.length >= HEADER_BYTES) {
      const length = this.#pending.readUInt32BE();
      if (length > MAX_FRAME_BYTES) {
        throw new Error(`a frame of ${length} bytes is over the limit; is that the bridge port?`);
      }
      const end = HEADER_BYTES + length;
      if (this.#pending.length < end) return;
      // The bytes are copied, or each memo would keep a whole socket buffer in memory.
      const body = Buffer.from(this.#pending.subarray(HEADER_BYTES, end));
      this.#pending = this.#pending.subarray(end);
      yield decodeBody(body);
    }
  }
}

/** @param {Uint8Array} body */
function decodeBody(body) {
  const message = /** @type {Incoming | null} */ (decode(body, BOUNDS));
  if (typeof message?.type !== "string") throw new Error("a frame is not a map with a type");
  return message;
}
