// These are the API's shapes for tournaments. daemon/web/brackets.py explains their fields.

import type { Identity } from "./types.js";

export interface Tournament {
  id: string;
  kit: string;
  kit_name: string;
  state: "sign-up" | "running" | "finished" | "cancelled";
  starts_at: number;
  ended_at: number | null;
  reason: string | null;
}

export interface Entrant {
  team: number;
  players: Identity[];
  state: "in" | "out" | "champion" | "withdrawn" | "disqualified";
  place: number | null;
  group: number;
}

export interface Bout {
  position: number;
  round: number;
  group: number;
  from_groups: number[];
  state: "waiting" | "ready" | "playing" | "played" | "walkover" | "bye" | "cancelled";
  sides: [number | null, number | null];
  winner: number | null;
  match: string | null;
}

export interface Bracket extends Tournament {
  entrants: Entrant[];
  bouts: Bout[];
  groups: number;
  current_group: number;
}
