// The player's progress: the clock, the record of each play, and saving it.
// A daily pack and an ordinary one of the same game may share a host.
const storageKeyOf = (name) => `${page.isDaily ? "pawdoku-daily" : "pawdoku"}:${name}`;
const storageKey = storageKeyOf(page.results.batch);
// A longer gap between two ticks means that the device slept.
const LONGEST_TICK_SECONDS = 5;
const isPack = page.results.player === null;

const session = {
  state: null,
  runningSince: null,
  canSave: true,

  read(key) {
    try {
      const stored = JSON.parse(localStorage.getItem(key));
      return stored?.plays ? stored : null;
    } catch (error) {
      this.canSave &&= error instanceof SyntaxError;
      return null;
    }
  },

  load() {
    const former = page.formerSaves.map((name) => this.read(storageKeyOf(name))).filter(Boolean).reverse();
    const id = Math.random().toString(36).slice(2, 12);
    // Progress from an earlier release lacks some of these. `days` has the solved dates, each with whether that was in time.
    const fresh = { session: id, name: "", revision: 0, current: 0, plays: {}, replays: {}, best: {}, taught: [], assists: [], days: {} };
    this.state = { ...fresh, ...(this.read(storageKey) ?? (former.length ? settingsFrom(former[0]) : {})) };
    for (const old of former) carryOver(old, this.state);
    this.state.symbols = game.rules.entities;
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

  recordChanges(changes, { board, notes, undo, redo }) {
    const seconds = this.tick();
    Object.assign(this.play, { board, notes, undo, redo }).moves.push(...changes.map((change) => [seconds, ...change]));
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
    Object.assign(this.play, { outcome, undo: [], redo: [] });
  },
};
