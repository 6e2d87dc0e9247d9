// A cell is its index in the puzzle text. docs/engine.md and docs/formats.md say more.

export type Tier = "easy" | "medium" | "hard";
/** Puzzle text, or its characters. */
export type Board = string | readonly string[] | readonly (readonly string[])[];
/** One count, or both ends; null leaves an end open. */
export type Range = number | readonly [number | null, number | null];

export interface Row {
  id: string | null;
  puzzle: string;
  solution: string | null;
  status: "fair" | "needs_trial" | "ambiguous" | "unsolvable" | "invalid" | "undecided";
  error: string | null;
  clues: number | null;
  givens: number | null;
  tier: Tier | null;
  hardest: string | null;
  rounds: number | null;
  score: number | null;
  [uses: `uses_${string}`]: number | null;
  opportunities: number | null;
  bottlenecks: number | null;
  cases: number | null;
  trial_depth: number | null;
  effort?: number | null;
  notes?: number | null;
  empty_marks?: number | null;
}

export interface FairRow extends Row {
  id: string;
  solution: string;
  status: "fair";
  tier: Tier;
}

export interface GenerateOptions {
  /** 1 by default. */
  n?: number;
  /** Random by default. Use a bigint above 2^53. */
  seed?: number | bigint;
  tier?: Tier;
  clues?: Range;
  givens?: Range;
  effort?: boolean;
  max_notes?: number;
  max_cases?: number;
  patience?: number;
}

export interface Step {
  technique: string;
  round: number;
  cases: number;
  key: string;
  args: { targets: number[]; [name: string]: unknown };
  sources: number[];
  /** The cells of the pieces on the board behind it. */
  causes: number[];
  /** Its rule's place in `sentences`. */
  rule: number;
  placements: [cell: number, entity: string][];
  eliminations: [cell: number, entity: string][];
  empty: number[];
  needs: number[];
  notes: number;
  text: string;
}

export interface Hint {
  kind: "place" | "empty" | "mistake" | "solved" | "stuck";
  text: string;
  cell: number | null;
  entity: string | null;
  steps: Step[];
}

export interface BrokenRule {
  kind: "repeated" | "too_many" | "too_few";
  /** Its place in `sentences`. */
  rule: number;
  cells: number[];
  text: string;
}

export interface Piece {
  name: string;
  symbol: string;
  /** Its name as players read it. */
  label: string;
  icon: string | null;
  looks: ("up" | "down" | "left" | "right")[];
}

export interface Messages {
  format: number;
  language: string;
  messages?: Record<string, string>;
  pieces?: Record<string, Record<string, string>>;
  texts?: Record<string, string>;
}

export interface Game {
  name: string;
  title: string;
  side: number;
  box: [rows: number, columns: number];
  entities: Piece[];
  clues: Piece[];
  /** The rules for players. */
  sentences: string[];
  language: string;
  /** The keys of the messages that fall back to English. */
  untranslated: string[];
  techniques: string[];
  fingerprint: string;
  rules: Record<string, unknown>;
  source: string;
  generate(options?: GenerateOptions): FairRow[];
  grade(puzzle: string, options?: { effort?: boolean }): Row;
  steps(puzzle: string, options?: { only_needed?: boolean }): Step[];
  hint(puzzle: string, board?: Board): Hint;
  check(puzzle: string, board?: Board): BrokenRule[];
  messages(): Required<Messages>;
}

export interface Engine {
  version: string;
  grader: number;
  generator: number;
  built_in: string[];
  /** From a built-in name, a rule file's text, or a pack's `rules`. */
  rules(rules: string | object, options?: { messages?: Messages }): Game;
  /** One request of the JSON interface; returns its `result`. */
  call(request: object): unknown;
}

export class PawdokuError extends Error {
  kind: "request" | "rules" | "messages" | "puzzle" | "generation" | "internal";
  /** The rows so far, where the generator gave up. */
  found?: FairRow[];
}

/** By default from `pawdoku.wasm` beside this module. */
export function load(source?: URL | string | BufferSource | Promise<BufferSource>): Promise<Engine>;
