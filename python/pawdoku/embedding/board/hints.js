// A hint as screens: where to look, then why, then the move.
const [LOOK, WHY, MOVE] = ["Where to look", "Why", "The move"];
const NOT_A_CROSS = "That rules out this piece alone, so it takes a note and not a cross.";

// Every rule holds on every level, so a player can run into one before it is taught.
const withNotice = (laterRules, rule, text) => (laterRules.includes(rule) ? `A rule that you have not met yet: ${text}` : text);

class Hint {
  place = 0;
  // Whether a tap on a framed cell writes what the hint says, whatever the tool.
  isFollowed = true;
  // The marks of its steps, or the change that mends a mistake.
  told = [];
  mending = [];

  constructor(position, view, laterRules) {
    Object.assign(this, { position, view, laterRules });
    try {
      this.found = position.game.hint(position.puzzle, position.board, { ruled_out: position.ruledOut });
    } catch (error) {
      if (error.kind !== "puzzle") throw error;
      this.found = { kind: "stuck", text: error.message, look: error.message, cell: null, entity: null, steps: [] };
    }
    const { kind, text, steps } = this.found;
    this.screens = kind === "mistake" ? this.mistakeScreens() : steps.length ? this.stepScreens() : [{ stage: "Hint", text, marks: {} }];
  }

  get screen() { return this.screens[this.place]; }
  get isAtEnd() { return this.place === this.screens.length - 1; }
  get action() { return { mistake: "Rub it out", rule_out: "Note it", stuck: "OK" }[this.found.kind] ?? "Do it"; }
  // All that it concludes, so that the next hint need not say any of it again.
  get writes() { return [...this.mending, ...this.changesOf(this.told)]; }
  // What the screen still asks of the player.
  get asked() { return this.isAtEnd ? this.changesOf(this.told.slice(-1)) : []; }

  changesOf(told) {
    const { position } = this;
    const [ghosts, empty, ruledOut] = ["ghosts", "empty", "ruledOut"].map((name) => told.flatMap((marks) => marks[name]));
    const changes = position.open.map((cell) => {
      const gone = ruledOut.filter(([at]) => at === cell).map(([, symbol]) => symbol);
      const notes = position.notesWith(cell, gone);
      const isEmpty = empty.includes(cell) || (gone.length > 0 && notes.length === position.symbols.length);
      return ghosts.find(([at]) => at === cell) ?? (isEmpty ? [cell, "x"] : [cell, ".", notes]);
    });
    return changes.filter((change) => position.isNew(change));
  }

  // Following a screen's advice must not lose the place in the hint. `asked` is from before the changes.
  survives(changes, asked) {
    if (!this.isAtEnd) return !this.mending.length && !changes.some(([, symbol]) => this.position.symbols.includes(symbol));
    return this.asked.length > 0 && changes.every(([cell, symbol]) => asked.some(([at, wanted]) => at === cell && wanted === symbol));
  }

  mistakeScreens() {
    const { position, view, found: { cell, entity, look, text } } = this;
    const [row, noted] = [view.rowOf(cell) + 1, named(position.game.entities, entity)];
    this.mending = [[cell, ".", position.notesAt(cell).replace(noted?.symbol ?? "", "")]];
    return [
      { stage: LOOK, text: look, marks: { source: view.cellsOf({ kind: "row", number: row }) } },
      { stage: "A mistake", text, marks: { source: [], wrong: [cell] } },
    ];
  }

  // The cells that a step looks at and that are already closed to its entity.
  closedFor({ args, technique }, candidates) {
    const { game, board } = this.position;
    const entity = game.entities.findIndex(({ name }) => name === args.entity);
    if (entity < 0 || !args.unit || technique === "naked_single") return [];
    return this.view.cellsOf(args.unit).filter((cell) => board[cell] === "." && !candidates[entity].includes(cell));
  }

  stepScreens() {
    const { position, view, laterRules, found: { look, steps } } = this;
    const { game } = position;
    const candidates = game.candidates(position.puzzle, position.known);
    const [screens, held, crossed] = [[], [], []];
    this.told = steps.map((step) => view.marksOf(step));
    for (const [index, step] of steps.entries()) {
      const [own, isLast] = [this.told[index], step === steps.at(-1)];
      const source = [...own.source, ...[step.args.unit, ...(step.args.units ?? [])].filter(Boolean).flatMap(view.cellsOf)];
      const causes = { source, picked: own.picked, ruledOut: [...held], empty: [...crossed], cause: own.cause, closed: this.closedFor(step, candidates) };
      const rule = step.rule && withNotice(laterRules, step.rule, game.sentences[step.rule]);
      const isFirstNote = !isLast && position.takesNotes && !position.layout.fills && !held.length && !position.noted.length && own.out.some((cell) => !steps.at(-1).empty.includes(cell));
      if (!index) screens.push({ stage: LOOK, text: look, marks: { source, picked: own.picked } });
      if (isLast) screens.push({ stage: WHY, text: [rule, game.lessons[step.technique].text].filter(Boolean).join(" "), marks: causes });
      else if (laterRules.includes(step.rule)) screens.push({ stage: WHY, text: rule, marks: causes });
      held.push(...own.ruledOut);
      crossed.push(...own.empty);
      screens.push({
        stage: isLast ? MOVE : WHY,
        text: isFirstNote ? `${step.text} ${NOT_A_CROSS}` : step.text,
        marks: { ...causes, ...own, source, ruledOut: [...held], empty: [...crossed] },
      });
    }
    return screens;
  }

  // For a newcomer, each screen also says what its signs mean and what to do next.
  guide(afterword) {
    const [withDots, last] = [this.screens.find(({ marks }) => marks.closed?.length), this.screens.at(-1)];
    if (!this.told.length) return;
    this.screens[0].text += " Press Next to go on.";
    if (withDots) withDots.text += " Dots mark closed cells, and rings the pieces that close them.";
    last.text += this.changesOf(this.told.slice(-1)).length > 1 ? " Tap each framed cell to write it." : " Tap the framed cell to write it.";
    this.afterword = afterword;
  }
}
