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
  side: number | null;
  effort?: number | null;
  notes?: number | null;
  empty_marks?: number | null;
  /** With `structure`: the numbers of the rules that it needs, from 1 and joined by spaces. */
  needed_rules?: string | null;
  crux?: number | null;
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
  /** For rules without boxes. */
  side?: Range;
  clues?: Range;
  givens?: Range;
  effort?: boolean;
  structure?: boolean;
  all_rules?: boolean;
  min_crux?: number;
  max_notes?: number;
  max_cases?: number;
  /** The name of every puzzle's hardest technique. */
  hardest?: string;
  symmetry?: "half-turn" | "quarter-turn" | "mirror" | "diagonal";
  /** Puzzle text whose pieces and layers every puzzle keeps; nothing is shown on its x cells. */
  sketch?: string;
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
  kind: "place" | "empty" | "rule_out" | "mistake" | "solved" | "stuck";
  text: string;
  /** Where to look, without the move. */
  look: string;
  cell: number | null;
  entity: string | null;
  steps: Step[];
}

/** What a hint of each kind is sure to have. */
export type HintByKind = Hint &
  (
    | { kind: "place" | "rule_out"; cell: number; entity: string }
    | { kind: "empty" | "mistake"; cell: number }
    | { kind: "solved" | "stuck" }
  );

/** A player's notes: each says that an entity, by its name, does not go in a cell. */
export type Notes = readonly (readonly [cell: number, entity: string])[];

export interface BrokenRule {
  kind: "repeated" | "too_many" | "too_few" | "unpaired" | "no_room";
  /** Its place in `sentences`. */
  rule: number;
  cells: number[];
  text: string;
  /** The mark, or the number outside the cells, whose rule it is. */
  place: string | null;
}

export interface Repair {
  kind: "add" | "remove" | "replace" | "terrain" | "region" | "number" | "mark";
  cell: number;
  text: string;
  /** The puzzle after the change. */
  grade: FairRow;
}

export interface Piece {
  name: string;
  symbol: string;
  /** Its name as players read it. */
  label: string;
  /** A short text, the name of one of our pictures, or a picture as a `data:` address. */
  icon: string | null;
  looks: ("up" | "down" | "left" | "right")[];
  /** Whether a puzzle can show a number on it. */
  numbered: boolean;
}

export interface Entity extends Piece {
  /** How many each unit holds at the usual side; null for any number. */
  quota: number | null;
}

export interface MarkKind extends Piece {
  /** How to draw it, going by its rules, if it has no `icon`. */
  shape: "equals" | "cross" | "bar" | "symbol";
}

export type PlaceKind = "cell" | "row" | "column" | "region" | "board";

export interface Cell {
  /** The name of the entity or clue that stands here. */
  piece: string | null;
  /** Whether it is marked empty. */
  empty: boolean;
  /** Its box or region, from 1. */
  region: number | null;
  /** The name of a puzzle's own region, in the first cell of each of its parts. */
  letter: string | null;
  /** That of a puzzle's own region, as "#rrggbb". */
  colour: string | null;
  terrain: string | null;
  number: number | null;
  /** Whether it sees what the rules ask an empty cell to see, or holds that. */
  lit: boolean;
}

export interface Unit {
  kind: "box" | "region" | "row" | "column" | "diagonal" | "group";
  number: number;
  cells: number[];
}

export interface Place {
  /** Its key in puzzle text. */
  place: string;
  kind: PlaceKind;
  /** The first of its cells. */
  cell: number;
}

export interface Layout {
  side: number;
  /** Whether no cell of a solution stays empty. */
  fills: boolean;
  cells: Cell[];
  /** The neighbours that lie in different boxes or regions, the earlier one first. */
  borders: [number, number][];
  units: Unit[];
  /** Those that the puzzle shows. */
  numbers: (Place & { value: number })[];
  /** Wherever this board could show one. */
  places: (Place & { most: number })[];
  marks: { place: string; name: string; cells: [number, number] }[];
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
  /** Without boxes, only the one that is generated by default. */
  side: number;
  /** Null unless `regions` is "boxes". */
  box: [rows: number, columns: number] | null;
  regions: "boxes" | "none" | "irregular" | "jigsaw";
  per_unit: number | "any" | "equal" | Record<string, number | "any">;
  /** Whether the two long diagonals are units. */
  diagonals: boolean;
  /** The other extra units; rows and columns count from 0. */
  groups: [row: number, column: number][][];
  entities: Entity[];
  clues: Piece[];
  /** What may lie under the pieces. */
  terrain: Piece[];
  /** What may lie on the edge between two cells. */
  marks: MarkKind[];
  /** Where a puzzle can show numbers. Those on clues count as "cell". */
  numbered: PlaceKind[];
  /** The parts of puzzle text, between its colons. */
  layers: ("cells" | "regions" | "terrain" | "entries")[];
  /** The rules for players. */
  sentences: string[];
  language: string;
  /** The keys of the messages that fall back to English. */
  untranslated: string[];
  techniques: string[];
  /** For players: each technique, and "empty", in a sentence or two. */
  lessons: Record<string, { title: string; text: string }>;
  fingerprint: string;
  /** The oldest format of packs that holds these rules. */
  pack_format: number;
  rules: Record<string, unknown>;
  source: string;
  generate(options?: GenerateOptions): FairRow[];
  grade(puzzle: string, options?: { effort?: boolean; structure?: boolean }): Row;
  /** All that it takes to draw a puzzle, a solution, or a board that has its puzzle's layers. */
  layout(puzzle: Board): Layout;
  steps(puzzle: string, options?: { only_needed?: boolean }): Step[];
  hint(puzzle: string, board?: Board): HintByKind & { kind: Exclude<Hint["kind"], "rule_out"> };
  /** With notes, even none, a hint builds on them and has three steps at most. */
  hint(puzzle: string, board: Board | undefined, notes: { ruled_out?: Notes } | Notes): HintByKind;
  check(puzzle: string, board?: Board): BrokenRule[];
  /** For each entity, the cells that the pieces and marks on the board leave open to it. */
  candidates(puzzle: string, board?: Board): number[][];
  /** Up to `limit`, which is 2 by default. */
  solutions(puzzle: string, limit?: number): string[];
  /** Every cell on which two solutions disagree. */
  differences(puzzle: string): number[];
  /** The single changes that make an unfair puzzle fair. */
  repairs(puzzle: string): Repair[];
  /** The puzz.link address of a Star Battle. */
  puzzlink(puzzle: string): string;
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

/**
 * From an address or a path, a `URL`, a `Response`, the bytes, a `WebAssembly.Module`, or a promise of one of
 * those; by default from `pawdoku.wasm` beside this module. They are not named here, so Node needs no DOM types.
 */
export function load(source?: string | object): Promise<Engine>;
