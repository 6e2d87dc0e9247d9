// The buttons and the line of text under a board.
const iconOf = (path) => `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
const ICONS = {
  cycle: "M17 2l4 4l-4 4M3 11v-1a4 4 0 0 1 4-4h14M7 22l-4-4l4-4M21 13v1a4 4 0 0 1-4 4H3",
  notes: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "M15 14l5-5l-5-5M20 9H10a6 6 0 0 0 0 12h3",
  restart: "M4 12a8 8 0 1 0 3-6.2L4 8.5M4 3.5v5h5",
  hint: "M9 18h6M10 21.5h4M9 14.5c0-2-3-2.5-3-6a6 6 0 0 1 12 0c0 3.5-3 4-3 6z",
};
const commandButton = (name, label) => `<button type="button" id="${name}" part="button">${iconOf(ICONS[name])}<span>${label}</span></button>`;
const PANEL = `
  <div id="playing" part="controls">
    <div id="tools" role="group" aria-label="What to write"></div>
    <div id="controls">${commandButton("undo", "Undo")}${commandButton("redo", "Redo")}${commandButton("restart", "Restart")}${commandButton("hint", "Hint")}</div>
    <div id="hinting" role="group" aria-label="Hint">
      <button type="button" id="hint-back" part="button">Back</button>
      <button type="button" id="hint-next" part="button"></button>
      <button type="button" id="hint-close" part="button">Close</button>
    </div>
  </div>
  <p id="message" part="message" role="status"></p>`;

class Controls {
  constructor(panel, table) {
    Object.assign(this, { panel, table });
    const { game, pictures } = table.view;
    panel.innerHTML = PANEL;
    this.byId("message").lang = game.language;
    this.addTool({ id: "cycle", title: "Each tap gives the next piece", innerHTML: iconOf(ICONS.cycle), onclick: () => table.choose(null) }, "cycle").setAttribute("part", "button cycle");
    for (const { symbol, label } of [...game.entities, { symbol: "x", label: "empty" }]) {
      const button = this.addTool({ title: label, innerHTML: pictures.svg(symbol), onclick: () => table.choose(symbol) }, label);
      button.dataset.symbol = symbol;
      if (game.entities.length <= 2 && label !== symbol) add(button, "span", { textContent: label });
    }
    if (game.entities.length > 1) this.addTool({ id: "not", title: "Note that the chosen piece cannot go in a cell", innerHTML: `${iconOf(ICONS.notes)}Notes`, onclick: () => table.toggleNoting() }, "Notes");
    const clicks = {
      undo: () => table.undo(), redo: () => table.redo(), restart: () => table.restart(), hint: () => table.advanceHint(),
      "hint-back": () => table.turnHint(-1), "hint-next": () => table.advanceHint(), "hint-close": () => table.closeHint(),
    };
    for (const [id, onclick] of Object.entries(clicks)) this.byId(id).onclick = onclick;
  }

  byId(id) { return this.panel.querySelector(`#${id}`); }

  addTool(properties, label) {
    const button = add(this.byId("tools"), "button", { type: "button", className: "tool", ...properties });
    button.setAttribute("aria-label", label);
    button.setAttribute("part", "button");
    return button;
  }

  drawTools() {
    const { position, tool, isNoting, view: { pictures } } = this.table;
    // With one piece or two, the taps alone reach everything.
    this.byId("tools").hidden = tool === null && !position.takesNotes;
    this.byId("tools").classList.toggle("many", position.symbols.length > LONGEST_CYCLE);
    for (const button of this.byId("tools").children) {
      const { id, dataset: { symbol } } = button;
      const isStruck = isNoting && position.symbols.includes(symbol);
      button.hidden = symbol ? !position.writable.includes(symbol) : id === "not" ? !position.takesNotes : position.symbols.length > LONGEST_CYCLE && tool !== null;
      button.setAttribute("aria-pressed", id === "not" ? isNoting : (symbol ?? null) === tool);
      if (symbol && button.isStruck !== isStruck) button.firstChild.innerHTML = isStruck ? pictures.struck(symbol) : pictures.use(symbol);
      button.isStruck = isStruck;
    }
  }

  drawMessage() {
    const { position, hint, remark, host } = this.table;
    const [line, fault] = [this.byId("message"), !hint && !host.readonly && position.faults[0]];
    const text = hint?.screen.text ?? (fault ? withNotice(host.laterRules, fault.rule, fault.text) : remark || (position.isSolved ? "Solved!" : ""));
    if (line.textContent !== text) line.textContent = text;
    line.classList.toggle("fault", Boolean(fault));
    if (hint) line.dataset.stage = `${hint.screen.stage} · ${hint.place + 1} of ${hint.screens.length}`;
    else delete line.dataset.stage;
  }

  draw() {
    const { position, hint, view } = this.table;
    const focused = this.panel.getRootNode().activeElement;
    this.drawTools();
    this.drawMessage();
    [this.byId("controls").hidden, this.byId("hinting").hidden] = [Boolean(hint), !hint];
    const isBlank = position.open.length === position.free.length && !position.noted.length;
    const idle = { undo: !position.undos.length, redo: !position.redos.length, restart: isBlank, hint: position.isSolved, "hint-back": !hint?.place };
    for (const [id, isIdle] of Object.entries(idle)) this.byId(id).disabled = isIdle;
    this.byId("hint-next").textContent = hint?.isAtEnd ? hint.action : "Next";
    // The button that was pressed may give way, which must not strand the keyboard.
    if (!this.panel.contains(focused) || !(focused.disabled || focused.closest("[hidden]"))) return;
    const heir = this.byId(hint ? "hint-next" : "hint");
    (heir.disabled || (focused.disabled && !hint) ? view.cells[view.focus] : heir).focus({ preventScroll: true });
  }
}
