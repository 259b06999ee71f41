/** @import { ChildProcessWithoutNullStreams } from "node:child_process" */
/** @import { Plan } from "./check.js" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { Watcher } from "../../conformance/src/watcher.js";

export const HOST = "127.0.0.1";
const MAX_LINES = 10_000;
const PROPERTIES = `server-ip=${HOST}
online-mode=false
enforce-secure-profile=false
snooper-enabled=false
white-list=false
level-type=flat
generate-structures=false
allow-nether=false
spawn-monsters=false
view-distance=4
`;

/** A Minecraft server in a temporary folder, and its console. */
export class Server {
  /** What it has printed since it was last started. @type {string[]} */
  lines = [];
  #plan;
  #watcher;
  /** @type {ChildProcessWithoutNullStreams | undefined} */
  #process;
  /** @type {Promise<unknown> | undefined} */
  #ended;

  /**
   * @param {Plan} plan
   * @param {number} port
   */
  constructor(plan, port) {
    this.#plan = plan;
    this.#watcher = this.#newWatcher();
    this.port = port;
    // The space is deliberate: owners' paths have them.
    this.folder = mkdtempSync(join(tmpdir(), "kitqueue check "));
    mkdirSync(join(this.folder, "plugins/bStats"), { recursive: true });
    writeFileSync(join(this.folder, "plugins/bStats/config.yml"), "enabled: false\n");
    writeFileSync(join(this.folder, "server.properties"), `${PROPERTIES}server-port=${port}\n`);
    if (plan.acceptsEula) writeFileSync(join(this.folder, "eula.txt"), "eula=true\n");
    copyFileSync(plan.plugin, join(this.folder, "plugins", basename(plan.plugin)));
    process.on("exit", () => this.#process?.kill("SIGKILL"));
  }

  /** @param {Plan} plan */
  static async install(plan) {
    const probe = net.createServer().listen(0, HOST);
    await once(probe, "listening");
    const { port } = /** @type {net.AddressInfo} */ (probe.address());
    await once(probe.close(), "close");
    return new Server(plan, port);
  }

  /** Resolves once players can log in. */
  async start() {
    const { java, serverJar } = this.#plan;
    const options = ["-Xmx2g", "-Djava.awt.headless=true", "-jar", serverJar];
    const child = (this.#process = spawn(java, options, { cwd: this.folder }));
    const watcher = (this.#watcher = this.#newWatcher());
    this.lines = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => this.#printed(line));
    }
    child.stdin.on("error", () => {}); // Its end is reported below.
    child.on("error", (error) => watcher.end(`could not be run (${error.message})`));
    child.on("close", () => watcher.end(this.#wantsEula() ? "needs --accept-eula" : "ended"));
    this.#ended = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    await this.prints(/Done \(|Ready for connections/);
  }

  /**
   * Waits for a line of the console.
   * @param {RegExp} pattern
   * @param {number} [from] The number of lines to pass over.
   */
  prints(pattern, from = 0) {
    return this.#watcher.until(`a line like ${pattern}`, () => {
      const line = this.lines.slice(from).find((each) => pattern.test(each));
      return line && pattern.exec(line);
    });
  }

  /**
   * Types `kqdaemon` with these arguments, and gives what it printed if it succeeds.
   * @param {string} words
   */
  async kqdaemon(words) {
    const from = this.lines.length;
    this.#process?.stdin.write(`kqdaemon ${words}\n`);
    const [, outcome] = await this.prints(/kqdaemon \S+ (is done|has failed)/, from);
    const output = this.lines.slice(from).join("\n");
    if (outcome !== "is done") throw new Error(output);
    return output;
  }

  async stop() {
    this.#process?.stdin.write("stop\n");
    const timer = setTimeout(() => this.#process?.kill("SIGKILL"), this.#plan.timeoutMs);
    await this.#ended;
    clearTimeout(timer);
    if (this.#process?.signalCode) throw new Error("The server did not stop when told to.");
  }

  async kill() {
    this.#process?.kill("SIGKILL");
    await this.#ended;
  }

  /** @param {string} text */
  #printed(text) {
    const line = stripVTControlCharacters(text);
    appendFileSync(join(this.folder, "console.log"), `${line}\n`);
    if (this.lines.push(line) > MAX_LINES) this.#process?.kill("SIGKILL");
    this.#watcher.changed();
  }

  #wantsEula() {
    return !this.#plan.acceptsEula && this.lines.some((line) => /eula/i.test(line));
  }

  #newWatcher() {
    const explain = (/** @type {string} */ problem) =>
      [`The server ${problem}`, ...this.lines.slice(-5)].join("\n");
    return new Watcher(this.#plan.timeoutMs, explain);
  }
}
