// The player's progress: the clock, the record of each play, and saving it.
const storageKey = `pawdoku:${page.results.batch}`;
// A longer gap between two ticks means that the device slept.
const LONGEST_TICK_SECONDS = 5;
// With more entities than this, choosing one is quicker than tapping through them.
const LONGEST_CYCLE = 3;
const isPack = page.results.player === null;

const session = {
  state: null,
  runningSince: null,
  canSave: true,
  layouts: {},

  load() {
    let stored = null;
    try {
      stored = JSON.parse(localStorage.getItem(storageKey));
    } catch {
      this.canSave = false;
    }
    const id = Math.random().toString(36).slice(2, 12);
    // Progress from an earlier release lacks some of these.
    const fresh = { session: id, name: "", revision: 0, current: 0, plays: {}, replays: {}, best: {}, taught: [], assists: [] };
    this.state = { ...fresh, ...(stored?.plays ? stored : {}) };
    this.state.current = Math.min(this.state.current, page.levels.length - 1);
    this.runningSince = null;
  },

  save() {
    this.state.revision++;
    try {
      localStorage.setItem(storageKey, JSON.stringify(this.state));
    } catch {
      this.canSave = false;
    }
  },

  get level() { return page.levels[this.state.current]; },
  get layout() { return (this.layouts[this.level.puzzle] ??= game.layout(this.level.puzzle)); },
  // Whether taps go through the entities. Such a board has no use for empty marks.
  get cycles() { return this.layout.fills && game.entities.length <= LONGEST_CYCLE; },
  // Where a cell holds one of two, "not this one" would be the other.
  get takesNotes() { return game.entities.length > (this.cycles ? 2 : 1); },
  // By puzzle, so that progress outlasts an update of the pack.
  get play() { return this.state.replays[this.level.puzzle] ?? this.state.plays[this.level.puzzle]; },
  get assists() { return isPack ? this.state.assists : page.assists; },
  get isRunning() { return this.runningSince !== null; },
  get isOver() { return Boolean(this.play) && this.play.outcome !== "unfinished"; },

  bestTime({ puzzle }) {
    const first = this.state.plays[puzzle];
    return this.state.best[puzzle] ?? (first?.outcome === "solved" ? first.seconds : null);
  },

  newPlay() {
    const { id, puzzle, warm_up } = this.level;
    return {
      id, puzzle, warm_up: Boolean(warm_up), started: Date.now(), seconds: 0, outcome: "unfinished", felt: null,
      board: [...puzzle], moves: [], events: [], undo: [],
    };
  },

  start() {
    this.state.plays[this.level.puzzle] ??= this.newPlay();
    if (this.isOver || this.isRunning) return;
    this.noteAssists();
    this.runningSince = performance.now();
  },

  // Results hold the first play alone: a second says nothing of how hard a puzzle is.
  playAgain() {
    this.state.replays[this.level.puzzle] = this.newPlay();
    this.start();
  },

  noteAssists() {
    this.play.assists = [...new Set([...(this.play.assists ?? []), ...this.assists])].sort();
  },

  // The symbols of the entities that the player has ruled out of a cell.
  notesAt(cell) { return this.play?.notes?.[cell] ?? ""; },

  // Brings the play's time up to date, and returns it.
  tick() {
    if (this.isRunning) {
      const now = performance.now();
      const elapsed = Math.min((now - this.runningSince) / 1000, LONGEST_TICK_SECONDS);
      this.play.seconds = Math.round((this.play.seconds + elapsed) * 1000) / 1000;
      this.runningSince = now;
    }
    return this.play?.seconds ?? 0;
  },

  record(type) {
    const event = { seconds: this.tick(), type, board: this.play.board.join("") };
    this.play.events.push(event);
    return event;
  },

  pause() {
    if (!this.isRunning) return;
    this.record("pause");
    this.runningSince = null;
  },

  finish(outcome) {
    this.tick();
    this.runningSince = null;
    if (outcome === "solved") this.state.best[this.level.puzzle] = Math.min(this.bestTime(this.level) ?? Infinity, this.play.seconds);
    this.play.outcome = outcome;
  },

  // The cells of one drag are undone together. Returns whether anything changed.
  write(cell, symbol, continuesDrag = false, notes = this.notesAt(cell)) {
    const { board, undo } = this.play;
    if (!this.isRunning || this.level.puzzle[cell] !== "." || (board[cell] === symbol && notes === this.notesAt(cell))) return false;
    if (!continuesDrag || !undo.length) undo.push([]);
    undo.at(-1).push([cell, board[cell], this.notesAt(cell)]);
    this.move(cell, symbol, notes);
    return true;
  },

  move(cell, symbol, notes = "") {
    const { board, moves } = this.play;
    board[cell] = symbol;
    (this.play.notes ??= {})[cell] = notes;
    moves.push([this.tick(), cell, symbol]);
    if (this.layout.cells.every((_, at) => this.isRight(at))) this.finish("solved");
  },

  // An empty mark is as good as none.
  isRight(cell) { return this.play.board[cell].replace("x", ".") === this.level.solution[cell].replace("x", "."); },

  // The clock runs on, and one undo brings the board back.
  restart() {
    let hasWritten = false;
    // Right pieces first: the board must not pass through the solution on its way.
    const isWrong = (cell) => Number(!this.isRight(cell));
    const cells = [...this.layout.cells.keys()].sort((a, b) => isWrong(a) - isWrong(b));
    for (const cell of cells) hasWritten = this.write(cell, ".", hasWritten, "") || hasWritten;
  },

  undo() {
    if (this.isRunning) for (const before of this.play.undo.pop()?.reverse() ?? []) this.move(...before);
  },

  results() {
    this.tick();
    const { session, name, revision } = this.state;
    const plays = Object.values(this.state.plays).map(({ board, undo, notes, ...play }) => play);
    return { ...page.results, session, name, revision, plays: plays.sort((a, b) => a.started - b.started) };
  },
};
