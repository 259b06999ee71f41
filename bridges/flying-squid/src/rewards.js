/** @import { Log } from "./link/messages.js" */
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const KEPT_MS = 90 * 86_400_000;

/** Runs each of a season's console commands once: a file is written before, and renamed after. */
export class Rewards {
  #folder;
  #log;

  /**
   * @param {string} folder
   * @param {Log} log
   */
  constructor(folder, log) {
    this.#folder = folder;
    this.#log = log;
    fs.mkdirSync(folder, { recursive: true });
    for (const file of fs.readdirSync(folder).map((name) => path.join(folder, name))) {
      if (fs.statSync(file).mtimeMs < Date.now() - KEPT_MS) fs.rmSync(file);
    }
  }

  /**
   * @param {{key: string, line: string}} order
   * @param {(line: string) => void} run
   */
  runOnce({ key, line }, run) {
    const file = path.join(this.#folder, createHash("sha256").update(key).digest("hex"));
    if (fs.existsSync(`${file}.done`)) return;
    if (fs.existsSync(file)) {
      this.#log.warn(`A crash may have stopped this reward. Check, and run it if so: ${line}`);
    } else {
      fs.writeFileSync(file, line, { flush: true });
      this.#log.info(`Running a reward: ${line}`);
      run(line);
    }
    fs.renameSync(file, `${file}.done`);
  }
}
