// The player's progress: the clock, the record of each play, and saving it.
const storageKey = `pawdoku:${page.results.batch}`;
// A longer gap between two ticks means that the device slept.
const LONGEST_TICK_SECONDS = 5;

const session = {
  state: null,
  runningSince: null,
  canSave: true,

  load() {
    let stored = null;
    try {
      stored = JSON.parse(localStorage.getItem(storageKey));
    } catch {
      this.canSave = false;
    }
    const id = Math.random().toString(36).slice(2, 12);
    this.state = stored?.plays ? stored : { session: id, name: "", revision: 0, current: 0, plays: {} };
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
  // By puzzle, so that progress outlasts an update of the pack.
  get play() { return this.state.plays[this.level.puzzle]; },
  get isRunning() { return this.runningSince !== null; },
  get isOver() { return Boolean(this.play) && this.play.outcome !== "unfinished"; },

  start() {
    const { id, puzzle, warm_up } = this.level;
    this.state.plays[puzzle] ??= {
      id, puzzle, warm_up: Boolean(warm_up), started: Date.now(), seconds: 0, outcome: "unfinished", felt: null,
      board: [...puzzle], moves: [], events: [], undo: [],
    };
    this.runningSince = performance.now();
  },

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
    this.play.outcome = outcome;
  },

  // The cells of one drag are undone together. Returns whether the board changed.
  write(cell, symbol, continuesDrag = false) {
    const { board, undo } = this.play;
    if (!this.isRunning || this.level.puzzle[cell] !== "." || board[cell] === symbol) return false;
    if (!continuesDrag || !undo.length) undo.push([]);
    undo.at(-1).push([cell, board[cell]]);
    this.move(cell, symbol);
    return true;
  },

  move(cell, symbol) {
    const { board, moves } = this.play;
    board[cell] = symbol;
    moves.push([this.tick(), cell, symbol]);
    if (board.join("").replaceAll("x", ".") === this.level.solution) this.finish("solved");
  },

  undo() {
    if (this.isRunning) for (const before of this.play.undo.pop() ?? []) this.move(...before);
  },

  results() {
    this.tick();
    const { session, name, revision } = this.state;
    const plays = Object.values(this.state.plays).map(({ board, undo, ...play }) => play);
    return { ...page.results, session, name, revision, plays: plays.sort((a, b) => a.started - b.started) };
  },
};
