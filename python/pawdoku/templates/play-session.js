// The player's progress: the clock, the record of each play, and saving it.
const storageKey = `pawdoku:${game.results.batch}`;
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

  get level() { return game.levels[this.state.current]; },
  get play() { return this.state.plays[this.state.current]; },
  get isRunning() { return this.runningSince !== null; },
  get isOver() { return Boolean(this.play) && this.play.outcome !== "unfinished"; },

  start() {
    this.state.plays[this.state.current] ??= {
      started: Date.now(), seconds: 0, outcome: "unfinished", felt: null,
      board: [...this.level.puzzle], moves: [], events: [], undo: [],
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

  write(cell, symbol, isUndo = false) {
    const { board, moves, undo } = this.play;
    if (!this.isRunning || this.level.puzzle[cell] !== "." || board[cell] === symbol) return;
    if (!isUndo) undo.push([cell, board[cell]]);
    board[cell] = symbol;
    moves.push([this.tick(), cell, symbol]);
    if (isSolved(this.level, board)) this.finish("solved");
  },

  undo() {
    if (this.isRunning && this.play.undo.length) this.write(...this.play.undo.pop(), true);
  },

  results() {
    this.tick();
    const { session, name, revision } = this.state;
    const plays = Object.entries(this.state.plays).map(([index, { board, undo, ...play }]) => {
      const { id, puzzle, warm_up } = game.levels[index];
      return { id, puzzle, warm_up: Boolean(warm_up), ...play };
    });
    return { ...game.results, session, name, revision, plays: plays.sort((a, b) => a.started - b.started) };
  },
};
