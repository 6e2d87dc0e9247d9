// A hint as screens: where to look, then why, then the move.
const [LOOK, WHY, MOVE] = ["Where to look", "Why", "The move"];
const NOT_A_CROSS = "That rules out this piece alone: mark it with “not”, and not with a cross.";

const hint = {
  screens: [],
  place: 0,
  get screen() { return this.screens[this.place]; },
  get isAtEnd() { return this.place === this.screens.length - 1; },

  open() {
    session.record("hint");
    [this.screens, this.place] = [hintScreens(), 0];
  },

  close() {
    [this.screens, this.place] = [[], 0];
  },

  // The cells that the screen asks the player to write, each with its symbol.
  get unwritten() { return this.screen?.writes?.filter(([cell, symbol]) => symbol !== "." && session.play.board[cell] !== symbol) ?? []; },

  turn(by) {
    this.place += by;
    this.chooseTool();
  },

  // The player only has to tap. Where taps go through the entities, they keep their order.
  chooseTool() {
    const symbol = this.unwritten[0]?.[1];
    if (symbol) [view.tool, view.isNoting] = [session.cycles ? view.tool : symbol, false];
  },

  // What a tap on a framed cell writes, unless the player has chosen another tool.
  wantedAt(cell) {
    const isFollowing = !view.isNoting && (session.cycles || view.tool === this.unwritten[0]?.[1]);
    return isFollowing ? this.unwritten.find(([at]) => at === cell)?.[1] : undefined;
  },

  // Following a screen's advice must not lose the place in the hint.
  survives(cell, symbol) {
    if (!this.screen) return false;
    if (this.isAtEnd) return this.unwritten.length > 0 && this.screen.writes.some(([at, wanted]) => at === cell && wanted === symbol);
    return !entitySymbols.includes(symbol) && !this.screen.isMistake;
  },
};

function mistakeScreens(cell, look, text, notes) {
  const row = boardView.cellsOf({ kind: "row", number: boardView.rowOf(cell) + 1 });
  return [
    { stage: LOOK, text: look, marks: { source: row }, isMistake: true },
    { stage: "A mistake", text, marks: { source: [], wrong: [cell] }, writes: [[cell, ".", notes]] },
  ];
}

// The engine knows nothing of "not this one", so the page checks those marks itself.
function wrongNoteScreens() {
  const { level, play } = session;
  const cell = openCells(play.board).find((open) => session.notesAt(open).includes(level.solution[open]));
  if (cell === undefined) return null;
  const [row, symbol] = [boardView.rowOf(cell) + 1, level.solution[cell]];
  const text = `The mark “not ${boardView.names.get(symbol)}” at r${row}c${boardView.columnOf(cell) + 1} is wrong.`;
  return mistakeScreens(cell, `Something in row ${row} is wrong.`, text, session.notesAt(cell).replace(symbol, ""));
}

// The cells that a step looks at and that the pieces on the board have closed to its entity.
function closedFor(step, candidates) {
  const entity = game.entities.findIndex(({ name }) => name === step.args.entity);
  if (entity < 0 || !step.args.unit || step.technique === "naked_single") return [];
  return boardView.cellsOf(step.args.unit).filter((cell) => session.play.board[cell] === "." && !candidates[entity].includes(cell));
}

function hintScreens() {
  const { level, play } = session;
  const { kind, text, look, cell, steps } = game.hint(level.puzzle, play.board);
  if (kind === "mistake") return mistakeScreens(cell, look, text, session.notesAt(cell));
  return wrongNoteScreens() ?? (steps.length ? stepScreens(look, steps) : [{ stage: "Hint", text, marks: {} }]);
}

function stepScreens(look, steps) {
  const candidates = game.candidates(session.level.puzzle, session.play.board);
  const [screens, held, crossed] = [[], [], []];
  for (const step of steps) {
    const own = boardView.marksOf(step);
    const isLast = step === steps.at(-1);
    const isNoted = !own.empty.length && own.ruledOut.every(([cell, symbol]) => session.notesAt(cell).includes(symbol));
    if (isNoted && !isLast) continue;
    const source = [...own.source, ...[step.args.unit, ...(step.args.units ?? [])].filter(Boolean).flatMap(boardView.cellsOf)];
    const before = { source, picked: own.picked, ruledOut: [...held], empty: [...crossed] };
    const causes = { ...before, cause: own.cause, closed: closedFor(step, candidates) };
    if (!screens.length) screens.push({ stage: LOOK, text: step === steps[0] ? look : "Look at the cells that stand out.", marks: { source, picked: own.picked } });
    const idea = [step.rule && withNotice(step.rule, game.sentences[step.rule]), game.lessons[step.technique].text].filter(Boolean).join(" ");
    if (isLast) screens.push({ stage: WHY, text: idea, marks: causes });
    else if (isLater(step.rule)) screens.push({ stage: WHY, text: withNotice(step.rule, game.sentences[step.rule]), marks: causes });
    held.push(...own.ruledOut);
    crossed.push(...own.empty);
    screens.push({
      stage: isLast ? MOVE : WHY,
      text: session.takesNotes && !session.cycles && own.out.length && held.length === own.out.length && !own.out.every((cell) => steps.at(-1).empty.includes(cell)) ? `${step.text} ${NOT_A_CROSS}` : step.text,
      marks: { ...causes, ...own, source, ruledOut: [...held], empty: [...crossed] },
      writes: isLast ? [...own.ghosts, ...own.empty.map((cell) => [cell, "x"])] : null,
    });
  }
  return screens;
}
