// tools/web/visitor.py, duel.py and scoreboard.py
import { remote } from "../python/client";

export type Move = 0 | 1;
export type Point = [trials: number, lead: number, luck: number];
export type Score = [animal: number, opponent: number];
export type Player = string | { name: string; text: string };

/** The options of `seac play`, in camel case. A number may be given as text. */
export interface GameOptions {
  opponent?: Player;
  learner?: Player;
  [setting: string]: Player | number | undefined;
}

export interface Stimulus {
  opponent: Move[];
  animal: Move[];
}

export interface Trial {
  number: number;
  person: Move;
  animal: Move;
  matched: boolean;
  score: Score;
  point: Point;
  stimulus: number;
  odds: number;
  before: number;
  after: number;
}

export interface Verdict {
  score: string;
  rule: string;
  formula: string | null;
  fit: number | null;
  habits: string[];
}

export const visitor = {
  begin: remote<{ options: GameOptions }, { stimuli: Stimulus[]; band: Point[] }>("visitor.begin"),
  move: remote<{ move: Move }, Trial>("visitor.move"),
  finish: remote<object, Verdict>("visitor.finish"),
};

export interface Opening {
  learner: string;
  opponent: string;
  settings: string;
  stimuli: Stimulus[];
}

export interface Stretch {
  points: Point[];
  score: Score;
  numbers: number[];
  seconds: number;
  machine_time: string;
  ending: string | null;
}

export const duel = {
  players: remote<object, { learners: string[]; opponents: string[] }>("duel.players"),
  begin: remote<{ place: number; options: GameOptions }, Opening>("duel.begin"),
  advance: remote<{ place: number; until: number | null }, Stretch>("duel.advance"),
};
