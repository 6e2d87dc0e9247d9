// Importing the module defines <pawdoku-board>. docs/board.md says more.

import type { Engine, Game, Hint, Messages, Tier } from "./pawdoku.mjs";

/** One of the `levels` in a pack's levels.json. */
export interface Level {
  id: string;
  tier: Tier;
  puzzle: string;
  solution: string;
  /** In a daily pack, as "2027-01-04". */
  date?: string;
  teaches?: string;
  new_rules?: number[];
  former_ids?: string[];
}

/** Plain JSON, to be stored and given back whole. */
export interface Progress {
  format: number;
  puzzle: string;
}

export interface PawdokuBoardEventMap extends Omit<HTMLElementEventMap, "change"> {
  change: CustomEvent<{ board: string; changes: [cell: number, symbol: string][] }>;
  hint: CustomEvent<Hint>;
  solved: CustomEvent<{ puzzle: string; board: string }>;
  error: ErrorEvent;
}

export class PawdokuBoard extends HTMLElement {
  /** The address of a pack's levels.json. */
  src: string | null;
  /** Which of its levels, from 1. */
  level: number;
  /** A built-in name, a rule file's text, or a pack's `rules`. */
  rules: string | object | null;
  puzzle: string | null;
  controls: boolean;
  readonly: boolean;
  theme: "light" | "dark" | "auto";
  /** The symbol that a tap writes, or "x". With null, a tap gives the next one. */
  tool: string | null;
  /** "crosses", "shading", or both with a space between them. */
  assists: string;

  progress: Progress | null;
  /** The line under the board. Text that you set stays until the next move. */
  message: string;
  messages: Messages | null;
  /** In place of the rule file's, by name. */
  icons: Record<string, string> | null;
  /** The numbers of the rules that the player has not been taught yet. */
  laterRules: number[];
  /** By default, all boards share one from pawdoku.wasm beside the module. */
  engine: Engine | Promise<Engine> | null;

  /** Settles when the board shows what was last set. */
  readonly ready: Promise<void>;
  readonly game: Game | null;
  readonly levels: Level[];
  /** Puzzle text with the player's entities and crosses. */
  readonly board: string | null;
  readonly notes: [cell: number, entity: string][];
  readonly solved: boolean;

  undo(): void;
  redo(): void;
  restart(): void;
  /** Opens a hint, turns to its next screen, or from the last one writes what it concludes. */
  hint(options?: { guided?: boolean }): void;

  addEventListener<Type extends keyof PawdokuBoardEventMap>(type: Type, listener: (this: PawdokuBoard, event: PawdokuBoardEventMap[Type]) => unknown, options?: boolean | AddEventListenerOptions): void;
  addEventListener(type: string, listener: EventListenerOrEventListenerObject, options?: boolean | AddEventListenerOptions): void;
  removeEventListener<Type extends keyof PawdokuBoardEventMap>(type: Type, listener: (this: PawdokuBoard, event: PawdokuBoardEventMap[Type]) => unknown, options?: boolean | EventListenerOptions): void;
  removeEventListener(type: string, listener: EventListenerOrEventListenerObject, options?: boolean | EventListenerOptions): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "pawdoku-board": PawdokuBoard;
  }
}
