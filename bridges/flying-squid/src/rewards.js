/** @import { Log } from "./link/messages.js" */
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const KEPT_MS = 90 * 86_400_000;
const MAX_RECENT = 1000;

/**
 * Runs each reward's console command once. A file with its key and its command is written before it
 * runs, and renamed after.
 */
export class Rewards {
  /** The keys of the latest commands that have run, oldest first. @type {string[]} */
  recent = [];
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
    const notes = fs.readdirSync(folder).map((name) => {
      const file = path.join(folder, name);
      return { file, writtenAt: fs.statSync(file).mtimeMs };
    });
    for (const { file, writtenAt } of notes.sort((a, b) => a.writtenAt - b.writtenAt)) {
      const [key] = fs.readFileSync(file, "utf8").split("\n");
      if (writtenAt < Date.now() - KEPT_MS) fs.rmSync(file);
      // The first release's files hold no key, and so fail this test.
      else if (file === `${this.#fileOf(key)}.done`) this.#remember(key);
    }
  }

  /**
   * @param {{key: string, line: string}} order
   * @param {(line: string) => void} run
   */
  runOnce({ key, line }, run) {
    const file = this.#fileOf(key);
    if (fs.existsSync(`${file}.done`)) return;
    if (fs.existsSync(file)) {
      this.#log.warn(`A crash may have stopped this reward. Check, and run it if so: ${line}`);
    } else {
      fs.writeFileSync(file, `${key}\n${line}`, { flush: true });
      this.#log.info(`Running a reward: ${line}`);
      run(line);
    }
    fs.renameSync(file, `${file}.done`);
    this.#remember(key);
  }

  /** @param {string} key */
  #remember(key) {
    if (this.recent.push(key) > MAX_RECENT) this.recent.shift();
  }

  /** @param {string} key */
  #fileOf(key) {
    return path.join(this.#folder, createHash("sha256").update(key).digest("hex"));
  }
}
