// What the player does. Every change is saved and drawn.
function action(change) {
  return (...given) => {
    const result = change(...given);
    session.save();
    draw();
    return result;
  };
}

function write(cell, symbol, continuesDrag, notes) {
  if (!session.write(cell, symbol, continuesDrag, notes)) return false;
  if (hint.survives(cell, symbol)) hint.chooseTool();
  else hint.close();
  if (!hint.screen) [view.remark, view.nextRemark] = [(symbol !== "." && session.isRight(cell) && view.nextRemark) || "", ""];
  return true;
}

// What a press on `first` does, to it and to each cell that a drag then reaches.
function stroke(first, symbol, isNote) {
  const { board } = session.play;
  const removes = isNote ? session.notesAt(first).includes(symbol) : board[first] === symbol;
  let hasWritten = false;
  const change = (cell) => {
    const others = session.notesAt(cell).replace(symbol, "");
    if (isNote) return board[cell] === "." && write(cell, ".", hasWritten, [...others, ...(removes ? "" : symbol)].sort().join(""));
    return (cell === first || board[cell] === (removes ? symbol : ".")) && write(cell, removes ? "." : symbol, hasWritten);
  };
  const over = (cells) => cells.forEach((cell) => (hasWritten = change(cell) || hasWritten));
  over([first]);
  return action(over);
}

const useTool = (cell, symbol = view.tool) => stroke(cell, symbol, view.isNoting && symbol !== "x");

// From an open cell to the chosen entity, through the others, and back. A `way` of -1 goes against that.
function cycle(cell, way) {
  const first = entitySymbols.indexOf(view.tool);
  const turns = [".", ...entitySymbols.slice(first), ...entitySymbols.slice(0, first)];
  write(cell, turns.at((turns.indexOf(session.play.board[cell]) + way) % turns.length));
}

function tap(cell) {
  const wanted = hint.wantedAt(cell);
  if (wanted) write(cell, wanted);
  else if (session.cycles && !view.isNoting) cycle(cell, 1);
  else useTool(cell);
}

// Crosses and notes are written at once, and can be dragged on.
function press(cell, { button }) {
  if (button === 2) return session.cycles ? cycle(cell, -1) : stroke(cell, "x");
  return (view.tool === "x" || view.isNoting) && useTool(cell);
}

function toggleNoting() {
  view.isNoting = !view.isNoting && session.takesNotes;
  if (view.isNoting && view.tool === "x") view.tool = entitySymbols[0];
}

function undo() {
  hint.close();
  session.undo();
}

function doHint() {
  let hasWritten = false;
  for (const [cell, symbol, notes] of hint.screen.writes) hasWritten = write(cell, symbol, hasWritten, notes) || hasWritten;
  hint.close();
}

function download() {
  const name = `results-${page.results.player ?? "pack"}-${page.results.batch.slice(0, 6)}.json`;
  saveFile(name, "application/json", JSON.stringify(session.results()));
}

function pressKey(event) {
  const typed = [...entitySymbols, ...(session.cycles ? [] : ["x"])].find((symbol) => symbol.toLowerCase() === event.key.toLowerCase());
  if (event.ctrlKey || event.metaKey) {
    if (event.key.toLowerCase() !== "z") return;
    undo();
  } else if (typed) {
    useTool(boardView.focus, typed);
  } else if (["Enter", " "].includes(event.key) && event.target.dataset.cell) {
    tap(boardView.focus);
  } else if (["Backspace", "Delete"].includes(event.key)) {
    write(boardView.focus, ".", false, "");
  } else if (event.key === "-") {
    toggleNoting();
  } else if (event.key === "Escape") {
    hint.close();
  } else if (!boardView.moveFocus(event.key)) return;
  event.preventDefault();
  boardView.cells[boardView.focus].focus();
}

function makeTools() {
  for (const symbol of [...entitySymbols, "x"]) {
    const label = boardView.names.get(symbol) ?? "empty";
    const button = add(byId("tools"), "button", { className: "tool", innerHTML: picture(symbol) });
    button.dataset.symbol = symbol;
    button.setAttribute("aria-label", label);
    if (entitySymbols.length <= 2 && label !== symbol) add(button, "span", { textContent: label });
    button.onclick = action(() => Object.assign(view, { tool: symbol, isNoting: view.isNoting && symbol !== "x" }));
  }
  if (entitySymbols.length > 1) add(byId("tools"), "button", { id: "not", className: "tool", textContent: "not …", title: "Not this one", onclick: action(toggleNoting) });
}

function listenToButtons() {
  const isLast = () => session.state.current === page.levels.length - 1;
  const clicks = {
    start: begin,
    pause: () => session.pause(),
    undo,
    restart: () => session.restart(),
    again: () => session.playAgain(),
    hint: () => hint.open(),
    "hint-back": () => hint.turn(-1),
    "hint-next": () => (hint.isAtEnd ? doHint() : hint.turn(1)),
    "hint-close": () => hint.close(),
    // Writing a note is not solving, so the clock stops for it.
    stuck: () => {
      session.record("stuck").note = byId("note").value = "";
      session.pause();
      byId("stuck-dialog").showModal();
    },
    "give-up": () => byId("give-up-dialog").showModal(),
    "confirm-give-up": () => session.finish("gave_up"),
    next: () => (!isLast() ? goTo(session.state.current + 1) : isPack ? showMap() : download()),
    levels: showMap,
    "show-card": () => showCard(session.level.teaches, rulesOf([session.level])),
    download,
    dark: () => (session.state.isDark = byId("dark").checked),
  };
  for (const [id, change] of Object.entries(clicks)) byId(id).addEventListener("click", action(change));
  for (const name of ["shading", "crosses"]) byId(name).onclick = action(() => {
    session.state.assists = ["crosses", "shading"].filter((assist) => byId(assist).checked);
    if (session.isRunning) session.noteAssists();
  });
  for (const button of byId("feelings").children) button.onclick = action(() => (session.play.felt = button.dataset.felt));
  // The button that was pressed gives way to others, which must not strand the keyboard.
  byId("start").addEventListener("click", () => session.isRunning && boardView.cells[boardView.focus].focus({ preventScroll: true }));
  byId("hint").addEventListener("click", () => byId("hint-next").focus({ preventScroll: true }));
  byId("hinting").addEventListener("click", () => hint.screen || byId("hint").focus({ preventScroll: true }));
}

function listen() {
  boardView.listen({
    press: action((cell, event) => session.isRunning && press(cell, event)),
    tap: action((cell) => session.isRunning && tap(cell)),
  });
  document.onkeydown = (event) => {
    if (session.isRunning && !event.altKey && !event.target.closest("input, dialog")) action(pressKey)(event);
  };
  byId("note").oninput = action(() => (session.play.events.findLast((event) => event.type === "stuck").note = byId("note").value));
  byId("name").oninput = action(() => (session.state.name = byId("name").value.trim()));
  byId("stuck-dialog").onclose = byId("card").onclose = action(() => session.start());
  byId("welcome").onclose = action(endWelcome);
  byId("map").onclose = action(() => view.resumesAfterMap && !byId("map").returnValue && session.start());
  const pauseIfRunning = () => session.isRunning && action(() => session.pause())();
  document.addEventListener("visibilitychange", () => document.hidden && pauseIfRunning());
  window.addEventListener("pagehide", pauseIfRunning);
  // The same batch in another tab.
  window.addEventListener("storage", (event) => event.key === storageKey && restore());
  darkSystem.onchange = draw;
  setInterval(() => {
    if (!session.isRunning) return;
    byId("clock").textContent = clockText(session.tick());
    session.save();
  }, 1000);
}

function restore() {
  session.load();
  byId("name").value = session.state.name;
  draw();
}

for (const id of ["message", "card-title", "card-idea"]) byId(id).lang = game.language;
makeTools();
listenToButtons();
listen();
restore();
byId("start").disabled = false;
