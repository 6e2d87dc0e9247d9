// What a player has written on one puzzle. A board is an array of symbols, and a change is [cell, symbol, notes],
// where the notes are the symbols of the entities that are ruled out of that cell.
const PROGRESS_FORMAT = 1;
// With more entities than this, choosing one is quicker than tapping through them.
const LONGEST_CYCLE = 3;
const LONGEST_UNDO = 1000;

class Position {
  constructor(game, puzzle) {
    Object.assign(this, { game, puzzle, layout: game.layout(puzzle), board: [...puzzle], notes: {}, undos: [], redos: [] });
    this.symbols = game.entities.map(({ symbol }) => symbol);
    this.free = [...this.layout.cells.keys()].filter((cell) => puzzle[cell] === ".");
    // A few entities that fill the board: a tap always goes through them.
    this.alternates = this.layout.fills && this.symbols.length <= LONGEST_CYCLE;
    // Where a cell holds one of two, "not this one" would be the other.
    this.takesNotes = this.symbols.length > (this.alternates ? 2 : 1);
    this.writable = this.layout.fills ? this.symbols : ["x", ...this.symbols];
    this.judge();
  }

  get open() { return this.free.filter((cell) => this.board[cell] === "."); }
  get noted() { return this.open.flatMap((cell) => [...this.notesAt(cell)].map((symbol) => [cell, symbol])); }
  get ruledOut() { return this.noted.map(([cell, symbol]) => [cell, this.game.entities[this.symbols.indexOf(symbol)].name]); }
  // A cell whose entities are all ruled out counts as marked empty.
  get known() { return this.crossed(this.open.filter((cell) => this.notesAt(cell).length === this.symbols.length)); }

  notesAt(cell) { return this.notes[cell] ?? ""; }
  notesWith(cell, symbols) { return [...new Set([...this.notesAt(cell), ...symbols])].sort().join(""); }
  crossed(cells) { return Object.assign([...this.board], ...cells.map((cell) => ({ [cell]: "x" }))); }
  isNew([cell, symbol, notes = this.notesAt(cell)]) { return this.puzzle[cell] === "." && (this.board[cell] !== symbol || notes !== this.notesAt(cell)); }

  // Open cells count as empty. Of a puzzle with several solutions, any will do; only a board that could be one needs the search.
  judge() {
    const { game, puzzle, layout } = this;
    const closed = this.crossed(this.open);
    const couldBe = !(layout.fills && this.free.some((cell) => closed[cell] === "x")) && !game.check(puzzle, closed).length;
    const found = couldBe ? (this.solutions ??= game.solutions(puzzle, 2)) : [];
    this.isSolved = found.length > 1 || found.some((solution) => this.free.every((cell) => closed[cell] === solution[cell].replace(".", "x")));
    this.faults = this.isSolved ? [] : game.check(puzzle, this.known);
  }

  // Returns the changes that would take these back.
  put(changes) {
    const inverse = [];
    for (const [cell, symbol, notes = this.notesAt(cell)] of changes) {
      inverse.push([cell, this.board[cell], this.notesAt(cell)]);
      this.board[cell] = symbol;
      if (notes) this.notes[cell] = notes;
      else delete this.notes[cell];
    }
    this.judge();
    return inverse;
  }

  // The changes of one drag are undone together. These three return what has changed.
  write(changes, continuesDrag = false) {
    const made = changes.filter((change) => this.isNew(change));
    if (!made.length) return made;
    if (!continuesDrag || !this.undos.length) this.undos = [...this.undos.slice(1 - LONGEST_UNDO), []];
    this.undos.at(-1).push(...this.put(made));
    this.redos = [];
    return made;
  }

  undo() { return this.travel(this.undos, this.redos); }
  redo() { return this.travel(this.redos, this.undos); }

  travel(from, to) {
    const made = from.pop()?.reverse() ?? [];
    if (made.length) to.push(this.put(made));
    return made;
  }

  get progress() {
    const { puzzle, board, notes, undos, redos } = this;
    return structuredClone({ format: PROGRESS_FORMAT, puzzle, board, notes, undo: undos, redo: redos });
  }

  // All but `board` may be missing, as in what the play page saved in earlier releases.
  restore({ format = PROGRESS_FORMAT, puzzle = this.puzzle, board, notes = {}, undo = [], redo = [] }) {
    if (format !== PROGRESS_FORMAT) throw new Error(`progress: this board reads format ${PROGRESS_FORMAT}, not ${format}`);
    if (puzzle !== this.puzzle) throw new Error("progress: it belongs to another puzzle");
    const isList = (list, isItem) => Array.isArray(list) && list.every(isItem);
    const isChange = (change) => {
      const [cell, symbol, noted = ""] = Array.isArray(change) ? change : [];
      return this.free.includes(cell) && [".", "x", ...this.symbols].includes(symbol) && typeof noted === "string" && [...noted].every((one) => this.symbols.includes(one));
    };
    const written = this.free.map((cell) => [cell, board?.[cell], notes?.[cell] ?? ""]);
    if (![[written], undo, redo].every((moves) => isList(moves, (changes) => isList(changes, isChange)))) throw new Error("progress: it is damaged");
    this.put(written);
    [this.undos, this.redos] = structuredClone([undo, redo]);
  }
}
