// A game in play: what taps, drags and keys do to a position, and how that is shown.
class Table {
  position = null;
  hint = null;
  isNoting = false;
  // Shown until the next move, where no hint or broken rule has the line.
  remark = "";

  // `host` is the element, which has the settings and sends the events.
  constructor(host, view, panel) {
    Object.assign(this, { host, view });
    this.controls = new Controls(panel, this);
    view.listen({
      press: (cell, event) => this.isLive && this.press(cell, event),
      drag: (cell) => this.isLive && this.tool === null && this.spread(cell),
      tap: (cell) => this.isLive && this.tap(cell),
    });
  }

  get isLive() { return !this.host.readonly && !this.position.isSolved; }
  get cycles() { return !this.isNoting && (this.tool === null || this.position.alternates); }

  // The symbol that a tap writes, or null if it gives the next one.
  get tool() {
    const { symbols, writable } = this.position;
    if (writable.includes(this.host.tool)) return this.host.tool;
    return this.isNoting || (this.host.controls && symbols.length > LONGEST_CYCLE) ? symbols[0] : null;
  }

  show(position) {
    Object.assign(this, { position, hint: null, remark: "", isNoting: this.isNoting && position.takesNotes });
    this.view.layOut(position.layout);
    this.view.cheer(false);
    this.draw();
  }

  tell(type, detail) {
    this.host.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  // `move` changes the position and returns its changes. Returns whether there were any.
  play(move, keepsHint = true) {
    const { position, hint } = this;
    const [wasSolved, asked] = [position.isSolved, hint?.asked];
    const changes = this.host.readonly ? [] : move();
    if (!changes.length) return false;
    const isObeyed = asked?.length > 0 && asked.every((change) => !position.isNew(change));
    if (position.isSolved || !keepsHint || !hint?.survives(changes, asked)) this.hint = null;
    this.remark = (isObeyed && !position.isSolved && hint.afterword) || "";
    this.view.cheer(position.isSolved);
    this.draw();
    const [board, isSolved] = [position.board.join(""), position.isSolved && !wasSolved];
    this.tell("change", { board, changes: changes.map(([cell, symbol]) => [cell, symbol]) });
    if (isSolved) this.tell("solved", { puzzle: position.puzzle, board });
    return true;
  }

  write(changes, continuesDrag) { return this.play(() => this.position.write(changes, continuesDrag)); }
  undo() { this.play(() => this.position.undo(), false); }
  redo() { this.play(() => this.position.redo(), false); }
  restart() { this.play(() => this.position.write(this.position.free.map((cell) => [cell, ".", ""])), false); }

  // Writes or rubs out `symbol` in `first`, and returns a function that does the same to the cells of a drag.
  stroke(first, symbol, isNote = false) {
    const { position } = this;
    const removes = isNote ? position.notesAt(first).includes(symbol) : position.board[first] === symbol;
    const over = this.brush((cell) => {
      if (isNote) return position.board[cell] === "." && [cell, ".", removes ? position.notesAt(cell).replace(symbol, "") : position.notesWith(cell, symbol)];
      return (cell === first || position.board[cell] === (removes ? symbol : ".")) && [cell, removes ? "." : symbol];
    });
    over([first]);
    return over;
  }

  // A drag without a tool crosses out open cells, or rubs out crosses if it starts on one. On a board
  // that has no empty cells, it repeats the entity that it starts on.
  spread(first) {
    const { board, layout, symbols } = this.position;
    const repeated = symbols.includes(board[first]) ? board[first] : symbols[0];
    const [from, to] = layout.fills ? [".", repeated] : board[first] === "x" ? ["x", "."] : [".", "x"];
    return this.brush((cell) => board[cell] === from && [cell, to]);
  }

  brush(changeOf) {
    let hasWritten = false;
    const { position } = this;
    return (cells) => {
      if (this.isLive && this.position === position) hasWritten = this.write(cells.map(changeOf).filter(Boolean), hasWritten) || hasWritten;
    };
  }

  useTool(cell, symbol = this.tool) { return this.stroke(cell, symbol, this.isNoting && symbol !== "x"); }

  // From an open cell through all that can be written, starting with any tool. A `way` of -1 goes against that.
  cycle(cell, way) {
    const { writable, board } = this.position;
    const first = Math.max(0, writable.indexOf(this.tool));
    const turns = [".", ...writable.slice(first), ...writable.slice(0, first)];
    this.write([[cell, turns.at((turns.indexOf(board[cell]) + way) % turns.length)]]);
  }

  askedAt(cell) { return this.hint?.isFollowed && this.hint.asked.find(([at]) => at === cell); }

  tap(cell) {
    if (this.askedAt(cell)) this.write([this.askedAt(cell)]);
    else if (this.cycles) this.cycle(cell, 1);
    else this.useTool(cell);
  }

  // Crosses and notes are written at once, and can be dragged on.
  press(cell, { button }) {
    if (button === 2) return this.position.layout.fills ? this.cycle(cell, -1) : this.stroke(cell, "x");
    const isAskedOtherwise = this.askedAt(cell) && this.askedAt(cell)[1] !== this.tool;
    return (this.tool === "x" || this.isNoting) && !isAskedOtherwise && this.useTool(cell);
  }

  choose(tool, isNoting = this.isNoting && this.position.symbols.includes(tool)) {
    if (this.hint) this.hint.isFollowed = !isNoting && (this.position.alternates || [null, this.hint.asked[0]?.[1]].includes(tool));
    this.isNoting = isNoting;
    this.host.tool = tool;
    this.draw();
  }

  // A note needs an entity. A player who was tapping through the pieces goes back to that afterwards.
  toggleNoting() {
    const { position: { symbols, takesNotes }, tool } = this;
    if (this.isNoting) return this.choose(this.wasCycling ? null : tool, false);
    this.wasCycling = tool === null;
    if (takesNotes) this.choose(symbols.includes(tool) ? tool : symbols[0], true);
  }

  // Opens a hint, turns to its next screen, or from the last one writes what it concludes.
  advanceHint(isGuided = false) {
    const { hint } = this;
    if (!this.isLive) return;
    if (hint?.isAtEnd) return this.play(() => this.position.write(hint.writes), false) || this.closeHint();
    if (hint) return this.turnHint(1);
    this.hint = new Hint(this.position, this.view, this.host.laterRules);
    const how = this.cycles ? "tap a cell until it shows the right piece" : "choose a piece under the board, then tap its cell";
    if (isGuided) this.hint.guide(`That's it! Find the rest in the same way: ${how}. Hint is always there.`);
    this.draw();
    this.tell("hint", this.hint.found);
  }

  // The player only has to tap, so the tool follows the hint.
  turnHint(by) {
    this.hint.place += by;
    const symbol = this.hint.asked[0]?.[1];
    if (!this.cycles && !this.isNoting && this.position.writable.includes(symbol)) this.host.tool = symbol;
    this.hint.isFollowed = true;
    this.draw();
  }

  closeHint() {
    this.hint = null;
    this.draw();
  }

  // Returns whether the key means anything.
  pressKey({ key, ctrlKey, metaKey, shiftKey, altKey }, isOnCell) {
    const { view, position: { writable } } = this;
    if (altKey && !ctrlKey) return false;
    const typed = writable.find((symbol) => symbol === key) ?? writable.find((symbol) => symbol.toLowerCase() === key.toLowerCase());
    const onCell = (change) => () => this.isLive && change(view.focus);
    const [tap, clear] = [isOnCell && onCell((cell) => this.tap(cell)), onCell((cell) => this.write([[cell, ".", ""]]))];
    const commands = ctrlKey || metaKey
      ? { z: () => (shiftKey ? this.redo() : this.undo()), y: () => this.redo() }
      : {
        enter: tap, " ": tap, backspace: clear, delete: clear, escape: this.hint && (() => this.closeHint()),
        "-": () => this.toggleNoting(), "?": () => this.advanceHint(),
        ...(typed && { [typed.toLowerCase()]: onCell((cell) => this.useTool(cell, typed)) }),
      };
    const command = commands[key.toLowerCase()];
    if (!command) return !ctrlKey && !metaKey && view.moveFocus(key);
    view.cells[view.focus].focus();
    command();
    return true;
  }

  assistMarks() {
    const { position, hint } = this;
    const assists = this.host.assists.split(" ");
    const candidates = this.host.assists ? position.game.candidates(position.puzzle, position.known) : [];
    const closedTo = (lists) => position.open.filter((cell) => !lists.some((cells) => cells.includes(cell)));
    const chosen = position.symbols.indexOf(this.tool);
    return {
      // One mark to a cell is enough.
      crossed: assists.includes("crosses") ? closedTo(candidates).filter((cell) => !hint?.screen.marks.closed?.includes(cell)) : [],
      blocked: assists.includes("shading") && !hint ? closedTo(chosen < 0 ? candidates : [candidates[chosen]]) : [],
    };
  }

  draw() {
    const { position, view, host, isLive } = this;
    if (!isLive) this.hint = null;
    const shown = this.hint?.screen.marks ?? { faults: isLive ? position.faults : [] };
    const marks = { ...(isLive && this.assistMarks()), ...shown, ruledOut: [...position.noted, ...(shown.ruledOut ?? [])] };
    if (position.isSolved) view.draw(position.puzzle, position.board.map((symbol, cell) => (symbol === "x" && position.free.includes(cell) ? "." : symbol)));
    else view.draw(position.puzzle, position.board, marks);
    view.element.classList.toggle("dragging", isLive && (this.isNoting || [null, "x"].includes(this.tool)));
    view.element.setAttribute("aria-readonly", host.readonly || position.isSolved);
    for (const half of [view.stage, this.controls.panel]) half.classList.toggle("cycling", this.cycles);
    this.controls.draw();
  }
}
