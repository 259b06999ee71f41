// The messages that this bridge uses. plugin_protocol/messages.py is the authority.

export type PlayerId = string;
export type PlayerState = "available" | "spectating" | "fighting";

export interface Attempt {
  match: string;
  attempt: number;
}

export interface Item {
  slot: number;
  icon: string;
  name: string;
  lore?: string[];
  count?: number;
  glow?: boolean;
}

export interface Setup {
  type: "setup";
  commands: { name: string; aliases: string[]; permission: string; description: string }[];
  permissions: Record<string, boolean>;
  kits: string[];
}

export interface Teaser {
  type: "teaser";
  bar: string;
  text: string | null;
  featured?: PlayerId | null;
  add?: PlayerId[];
  remove?: PlayerId[];
}

export interface Menu {
  type: "menu";
  player: PlayerId;
  menu: number;
  title: string;
  rows: number;
  items: Item[];
  refresh?: boolean;
}

export interface Hotbar {
  type: "hotbar";
  player: PlayerId;
  item: Item | null;
  command?: string;
  extras?: { item: Item; command: string }[];
}

export interface ArenaOrder extends Attempt {
  type: "arena_order";
  kit: string;
  sides: { player: PlayerId; name: string; home?: string | null }[][];
  rounds_to_win: number;
  score: number[];
  on_quit: "forfeit" | "suspend";
  lease_seconds: number;
}

export interface MatchStart extends Attempt {
  type: "match_start";
  countdown: Record<PlayerId, string[]>;
}

export interface ErrorReply {
  type: "error";
  code: string;
  message: string;
  id?: number | null;
  fatal?: boolean;
  retry?: boolean;
}

export type Incoming =
  | { type: "challenge"; version: number; nonce: Uint8Array }
  | { type: "welcome"; proof: Uint8Array; scopes: string[]; heartbeat_seconds: number }
  | { type: "ping" }
  | { type: "pong" }
  | { type: "ack"; id: number }
  | { type: "completions"; id: number; options: string[] }
  | { type: "chat"; player: PlayerId; text: string; link?: string | null; command?: string | null }
  | { type: "title"; player: PlayerId; title: string; subtitle?: string }
  | { type: "action_bars"; bars: Record<PlayerId, string> }
  | { type: "close_menu"; player: PlayerId }
  | { type: "remember"; player: PlayerId; memo: Uint8Array | null }
  | { type: "run_command"; key: string; line: string }
  | { type: "transfer"; player: PlayerId; server: string }
  | ({ type: "match_cancel" } & Attempt)
  | ErrorReply
  | Setup
  | Teaser
  | Menu
  | Hotbar
  | ArenaOrder
  | MatchStart;

export interface Outgoing {
  type: string;
  [field: string]: unknown;
}

/** A `match_result` or a `match_interrupted`. */
export type Ending = Outgoing & Attempt & { placings?: number[] };

export type Send = (message: Outgoing) => void;

export interface Log {
  info(text: string): void;
  warn(text: string): void;
}
