/** @import { Server } from "./server.js" */
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

const MAX_EXIT_MS = 2000;
const POLL_MS = 10;

/** One run of the daemon that the plugin starts, as the server's console announces it. */
export class Daemon {
  /**
   * @param {number} pid
   * @param {string} startSeconds
   */
  constructor(pid, startSeconds) {
    this.pid = pid;
    this.startSeconds = startSeconds;
  }

  /**
   * Waits until the plugin has started a daemon and connected to it.
   * @param {Server} server
   * @param {number} [from] The number of console lines to pass over.
   */
  static async of(server, from = 0) {
    const news =
      /The daemon started in ([\d.]+) s, as process (\d+)|There is no matchmaking.*|[Cc]annot start.*|This small jar.*/;
    const [line, seconds, pid] = await server.prints(news, from);
    if (!pid) throw new Error(line);
    await server.prints(/Connected to the daemon/, from);
    return new Daemon(Number(pid), seconds);
  }

  /** Its resident memory, which only Linux tells. */
  get megabytes() {
    const kibibytes = /^VmRSS:\s+(\d+)/m.exec(this.#status())?.[1];
    return kibibytes && Math.round((Number(kibibytes) * 1024) / 1e6);
  }

  kill() {
    process.kill(this.pid, "SIGKILL");
  }

  /** Waits for its end, which no event tells a grandparent of, and gives the seconds it took. */
  async gone() {
    const began = performance.now();
    while (this.#isAlive()) {
      if (performance.now() - began > MAX_EXIT_MS) {
        this.kill();
        throw new Error(`The daemon was still running after ${MAX_EXIT_MS / 1000} s.`);
      }
      await pause(POLL_MS);
    }
    return (performance.now() - began) / 1000;
  }

  #isAlive() {
    try {
      // In a container, an orphan that has ended may stay listed as a zombie.
      return process.kill(this.pid, 0) && !/^State:\s+Z/m.test(this.#status());
    } catch {
      return false;
    }
  }

  #status() {
    return process.platform === "linux" ? readFileSync(`/proc/${this.pid}/status`, "utf8") : "";
  }
}
