// The parts of the API's answers that the pages use. /openapi.json has them whole.

import type { Child } from "./dom.js";

/** What a page is asked for: #/section/subject?query. */
export interface Visit {
  subject: string;
  query: Record<string, string>;
  admin: boolean;
}

export interface View {
  title: string;
  content: Child;
  refreshMs: number;
}

export interface Page<T> {
  items: T[];
  offset: number;
  limit: number;
  next_offset: number | null;
  total: number | null;
}

export interface Token {
  role: "read" | "admin";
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
  alerts: { code: string; message: string }[];
}

export interface Waiting extends Identity {
  party_size: number;
  rating: number;
  low: number | null;
  high: number | null;
  wait: number;
  score: number | null;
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

export interface Preview {
  stake: number;
  players: (Identity & { chance: number | null; rating_change: number | null; coins: number })[];
}

export interface Explanation extends Identity {
  server: string | null;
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
