import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Watcher } from "../../../bridges/conformance/src/watcher.js";

export const ROOT = path.resolve(import.meta.dirname, "../../..");
/** Only a failure ever waits this long. */
export const TIMEOUT_MS = 90_000;

/** A child process, and what it has printed. */
export class Program {
  output = "";
  #child;
  #watcher;

  constructor(name, command, args, cwd) {
    this.name = name;
    this.#watcher = new Watcher(TIMEOUT_MS, (problem) => `${name} ${problem}\n${this.output}`);
    this.#child = spawn(command, args, { cwd, env: { ...process.env, COLUMNS: "500" } });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.output += stripVTControlCharacters(text);
        this.#watcher.changed();
      });
    }
    this.exited = once(this.#child, "close").then(([code]) => {
      this.#watcher.end(`exited with ${code}`);
      return code;
    });
  }

  /** Waits until it has printed `pattern` that many times, and gives the last match. */
  prints(pattern, times = 1) {
    const everywhere = new RegExp(pattern, "g");
    return this.#watcher.until(
      `${pattern}`,
      () => [...this.output.matchAll(everywhere)][times - 1],
    );
  }

  type(line) {
    this.#child.stdin.write(`${line}\n`);
  }

  signal(name) {
    this.#child.kill(name);
  }

  stop(signal = "SIGKILL") {
    this.signal(signal);
    return this.exited;
  }
}
