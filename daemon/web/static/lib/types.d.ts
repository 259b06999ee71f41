// These are the parts of the API's answers that the pages use. /openapi.json has them whole.

import type { Child } from "./dom.js";

/** What a page is asked for: #/section/subject?query. */
export interface Visit {
  subject: string;
  query: Record<string, string>;
}

export interface View {
  title: string;
  content: Child;
  /** How soon to load it again, if that is sooner than for other pages. */
  refreshMs?: number;
}

export interface Page<T> {
  items: T[];
  offset: number;
  limit: number;
  next_offset: number | null;
  total: number | null;
}

export interface Token {
  role: "read" | "moderator" | "admin";
  name?: string;
}

export interface Identity {
  player: string;
  name: string;
}

export interface KitName {
  id: string;
  name: string;
}

export interface KitStatus extends KitName {
  mode: string;
  rated: boolean;
  open: boolean;
  hosted: boolean;
  locked: boolean;
  waiting: number;
  fighting: number;
  estimate: number | null;
  kit: string;
  queue_type: string | null;
  pair_by: "rating" | "skill" | "score";
  locked_by: string[];
}

export interface Lock {
  key: string;
  name: string;
  scope: "type" | "kit" | "queue";
  locked: boolean;
}

export interface QueueHealth {
  kit: string;
  name: string;
  wait: number | null;
  matches: number;
  lopsided: number;
  is_slow: boolean;
  is_lopsided: boolean;
}

export interface Health {
  queues: QueueHealth[];
}

export interface ServerReport {
  name: string;
  players: number;
  matches: number;
  capacity: number | null;
  load: number;
  lobby_spawn: boolean;
  draining: boolean;
  backed_off: boolean;
  region: string | null;
}

export interface Status {
  season: number;
  rotating: boolean;
  next_rotation: number | null;
  time_zone: string;
  locked: boolean;
  online: number;
  waiting: number;
  fighting: number;
  running: number;
  unfinished: number;
  kits: KitStatus[];
  servers: ServerReport[];
  locks: Lock[];
  alerts: { code: string; message: string }[];
}

export interface Waiting extends Identity {
  party_size: number;
  rating: number;
  low: number | null;
  high: number | null;
  wait: number;
  score: number | null;
  region: string | null;
}

export interface QueueSample {
  kit: string;
  total: number;
  waiting: Waiting[];
  longest: Waiting[];
}

export interface ChanceBand {
  low: number;
  high: number;
  matches: number;
  predicted: number | null;
  won: number | null;
}

export interface Fairness {
  matches: number;
  bands: ChanceBand[];
}

export interface Field {
  name: string;
  kind: string;
  required: boolean;
  help: string;
  choices: string[];
  minimum: number | null;
  maximum: number | null;
  invented: boolean;
}

export interface Action {
  name: string;
  method: "GET" | "POST";
  path: string;
  help: string;
  allowed: boolean;
  question: string | null;
  preview: boolean;
  fields: Field[];
}

/** An action's fields, by name. */
export type Values = Record<string, unknown>;

export interface Choice {
  value: string;
  text: string;
}

export interface Answer {
  message: string;
  /** A new token for a member of staff, which is shown only this once. */
  token?: string;
}

export interface Effect extends Identity {
  kit: string;
  chance: number | null;
  rating_change: number | null;
  past_change: number | null;
  coins: number;
  debt: number;
}

export interface Preview extends Answer {
  summary: string;
  seal: string;
  players: Effect[];
}

export interface Explanation extends Identity {
  server: string | null;
  region: string | null;
  activity: string;
  party: string[];
  queues: { kit: string; ticket: Waiting; reason: string; other: string | null }[];
  lines: string[];
}

export interface TrendPoint {
  at: number;
  matches: number;
  mean_wait: number | null;
  max_wait: number | null;
  mean_gap: number | null;
  max_gap: number | null;
}

export interface Trend {
  points: TrendPoint[];
}

export interface Side {
  players: Identity[];
  score: number;
  placing: number | null;
}

export interface Match {
  id: string;
  kit: string;
  kit_name: string;
  state: string;
  server: string;
  stake: number;
  sides: Side[];
  started_at: number | null;
  ended_at: number | null;
  deadline: number | null;
  season: number;
  chance: number | null;
  challenge: boolean;
}

export interface PlayedMatch {
  match: Match;
  side: number;
  outcome: "win" | "loss" | "draw" | "resolved" | "voided";
  rating_change: number | null;
  coins: number;
}

export interface Standing extends Identity {
  kit: string | null;
  kit_name: string | null;
  position: number | null;
  rating: number | null;
  rank: { name: string; colour: string } | null;
  wins: number;
  losses: number;
  draws: number;
  kills: number;
  deaths: number;
}

export interface Leaderboard extends Page<Standing> {
  season: number;
  current_season: number;
  kit: string | null;
  kits: KitName[];
}

export interface PlayerStats extends Identity {
  season: number;
  coins: number;
  banned: boolean;
  ban: Ban | null;
  former_names: string[];
  standings: Standing[];
  past_seasons: { season: number; standings: Standing[] }[];
  skills: { kit: string; skill: number; deviation: number }[];
}

export interface RatingPoint {
  at: number;
  rating: number;
  delta: number;
}

export interface Season {
  number: number;
  started_at: number;
  ended_at: number | null;
}

export interface AdminAct {
  at: number;
  actor: string;
  action: string;
  player: string | null;
  name: string | null;
  detail: Record<string, string>;
}

export interface Ban {
  at: number;
  ends_at: number | null;
  reason: string | null;
  all_queues: boolean;
  actor: string;
}

export interface Member {
  name: string;
  role: string;
  added_at: number;
}

/** What a player would win if the season ended now. */
export interface Award extends Identity {
  kit: string | null;
  place: number;
  coins: number;
  message: string | null;
  commands: string[];
}

export interface Reward extends Identity {
  id: string;
  kind: "coins" | "message" | "command";
  state: "owed" | "held" | "paid" | "cancelled";
  source: string;
  occasion: string;
  title: string;
  place: number;
  coins: number;
  text: string;
  needs_login: boolean;
  server: string | null;
}

export interface Seat extends Identity {
  side: number;
  wait: number | null;
  ping: number | null;
  rating: number;
  skill: number | null;
  rating_change: number | null;
  coins: number;
}

export interface MatchStory extends Answer {
  players: Seat[];
}
