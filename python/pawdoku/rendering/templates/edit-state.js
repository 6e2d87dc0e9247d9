// The puzzle under the designer's hands, the picks, and what the engine has found.
const LONGEST_HISTORY = 500;
const LAYERS = { piece: 0, region: game.layers.indexOf("regions"), terrain: game.layers.indexOf("terrain") };
const ENTRIES = game.layers.indexOf("entries");

// Each number and mark, as a place and its value in puzzle text.
const entriesOf = ({ numbers, marks }) => [...numbers.map(({ place, value }) => [place, value]), ...marks.map(({ place, name }) => [place, named(game.marks, name).symbol])];

// The grids of `puzzle` with these entries, in the engine's order.
function withEntries(puzzle, entries) {
  if (ENTRIES < 0) return puzzle;
  const written = (all) => [...puzzle.split(":").slice(0, ENTRIES), all.map((entry) => entry.join("=")).join("/")].join(":");
  return written(entriesOf(game.layout(written(entries))));
}

// A `value` of null takes it away.
function withEntry(puzzle, place, value) {
  const others = entriesOf(game.layout(puzzle)).filter(([own]) => own !== place);
  return withEntries(puzzle, value === null ? others : [...others, [place, value]]);
}

const store = {
  canSave: true,
  // Without a `value`, reads.
  use(key, value) {
    try {
      return value === undefined ? JSON.parse(localStorage.getItem(key)) : localStorage.setItem(key, JSON.stringify(value));
    } catch {
      this.canSave = false;
    }
  },
  draft(value) { return this.use(`pawdoku-draft:${page.draftKey}`, value); },
  picks(value) { return this.use(`pawdoku-picks:${page.picksKey}`, value); },
};

// All but `layout`, which is quick, runs in a worker.
const engine = {
  worker: null,
  isBusy: false,

  // Work on an older board is worthless, and can only be stopped by ending its worker.
  ask(job, given, onFinding) {
    if (this.isBusy) this.worker.terminate();
    const isNew = this.isBusy || !this.worker;
    if (isNew) this.worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(byId("worker").textContent)}`, { type: "module" });
    const { worker } = this;
    this.isBusy = true;
    worker.onerror = cannotRun;
    worker.onmessage = ({ data }) => {
      if (worker !== this.worker) return;
      this.isBusy = !data.isDone;
      onFinding(data);
    };
    worker.postMessage({ setUp: isNew && [byId("engine").textContent, page.rules, page.messages], job, given });
  },
};

const editor = {
  puzzle: store.draft()?.puzzle ?? page.puzzle,
  picks: store.picks()?.picks ?? [],
  history: [],
  layout: null,
  // By the labels in the text. A region keeps its colour while it is painted.
  colours: {},
  found: {},
  // The step, or the repair, that the board shows.
  shown: null,

  symbolAt(layer, cell) { return this.puzzle.split(":")[LAYERS[layer]][cell]; },

  // The changes of one drag are undone together. Returns whether the puzzle changed.
  set(puzzle, continuesDrag = false) {
    if (puzzle === this.puzzle) return false;
    if (!continuesDrag) this.history = [...this.history.slice(1 - LONGEST_HISTORY), this.puzzle];
    this.puzzle = puzzle;
    this.examine();
    return true;
  },

  painted(layer, cells, symbol) {
    const layers = this.puzzle.split(":").map((text) => [...text]);
    for (const cell of cells) layers[LAYERS[layer]][cell] = symbol;
    const puzzle = withEntries(layers.map((symbols) => symbols.join("")).join(":"), []);
    return ENTRIES < 0 ? puzzle : withEntries(puzzle, entriesOf({ ...this.layout, numbers: this.numbersOn(puzzle) }));
  },

  // Those that still have a place there. A number goes with its clue, and follows its region.
  numbersOn(puzzle) {
    const holder = ({ kind, cell }, text) => {
      const clue = game.clues.find(({ symbol }) => kind === "cell" && symbol === text[cell]);
      return [kind, (kind === "region" && text.split(":")[LAYERS.region]?.[cell]) || cell, clue?.name].join();
    };
    const places = new Map(game.layout(puzzle).places.map((place) => [holder(place, puzzle), place]));
    const moved = this.layout.numbers.map((number) => ({ ...places.get(holder(number, this.puzzle)), value: number.value }));
    return moved.filter(({ value, most }) => value <= most);
  },

  undo() {
    if (this.history.length) this.set(this.history.pop(), true);
  },

  layOut() {
    this.layout = game.layout(this.puzzle);
    const map = this.puzzle.split(":")[LAYERS.region] ?? "";
    for (const [cell, own] of this.layout.cells.entries()) own.colour &&= this.colours[map[cell]] ??= own.colour;
  },

  examine() {
    this.layOut();
    store.draft({ format: 1, puzzle: this.puzzle });
    [this.found, this.shown] = [{}, null];
    engine.ask("examine", this.puzzle, (finding) => {
      Object.assign(this.found, finding);
      draw();
    });
    draw();
  },

  // Takes the puzzle that a job gives, if it gives one.
  replace(job, given, onTrouble) {
    let puzzle = this.puzzle;
    this.found = {};
    engine.ask(job, given, (finding) => {
      if (finding.puzzle) [puzzle, this.colours] = [finding.puzzle, {}];
      if (finding.unreadable ?? finding.failure) onTrouble(finding.unreadable ?? finding.failure);
      if (finding.isDone && !this.set(puzzle)) this.examine();
    });
    draw();
  },

  setPicks(picks) {
    store.picks({ format: 1, picks: (this.picks = picks) });
    draw();
  },

  picksFile() {
    const lines = this.picks.map(({ id, puzzle, tier, position }) => [id, puzzle, tier, position].join());
    return ["id,puzzle,tier,position", ...lines, ""].join("\n");
  },
};
