// What the player sees.
const boardView = new BoardView(byId("stage"), "board");
const entitySymbols = game.entities.map((entity) => entity.symbol);
const view = { tool: entitySymbols[0], isNoting: false, remark: "" };
const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
// The name of a level's card, or "".
const newsOf = (level) => game.lessons[level.teaches]?.title ?? (level.new_rules?.length ? "New rule" : "");
const openCells = (board) => [...boardView.cells.keys()].filter((cell) => board[cell] === ".");

function assistMarks(board) {
  const { level, assists } = session;
  const candidates = assists.length ? game.candidates(level.puzzle, board) : [];
  const closedTo = (lists) => openCells(board).filter((cell) => !lists.some((cells) => cells.includes(cell)));
  const chosen = entitySymbols.indexOf(view.tool);
  return {
    crossed: assists.includes("crosses") ? closedTo(candidates) : [],
    blocked: assists.includes("shading") && !hint.screen ? closedTo(chosen < 0 ? candidates : [candidates[chosen]]) : [],
  };
}

function drawBoard(faults) {
  const { level, play, isRunning, isOver } = session;
  const board = isOver ? [...level.solution] : (play?.board ?? [...level.puzzle]);
  boardView.layOut(session.layout);
  const shown = hint.screen?.marks ?? {};
  const notes = openCells(board).flatMap((cell) => [...session.notesAt(cell)].map((symbol) => [cell, symbol]));
  const marks = { ...(isRunning && assistMarks(board)), ...shown, ruledOut: [...notes, ...(shown.ruledOut ?? [])] };
  // One mark to a cell is enough.
  marks.crossed = marks.crossed?.filter((cell) => !shown.closed?.includes(cell));
  boardView.draw(level.puzzle, board, isOver ? {} : { ...marks, faults: hint.screen ? [] : faults.map((fault) => fault.cells) });
  boardView.element.hidden = !isRunning && !isOver;
  boardView.element.classList.toggle("solved", play?.outcome === "solved");
  boardView.element.classList.toggle("dragging", isRunning && (view.tool === "x" || view.isNoting));
}

function drawHeader() {
  const { level, state } = session;
  const warmUps = page.levels.filter((other) => other.warm_up).length;
  const count = `Puzzle ${state.current + 1 - warmUps} of ${page.levels.length - warmUps}`;
  byId("progress").textContent = isPack ? "" : level.warm_up ? "Warm-up" : count;
  byId("levels").hidden = !isPack;
  byId("level-number").textContent = `Level ${state.current + 1}`;
  byId("level-tier").textContent = ` · ${level.tier}`;
  byId("clock").textContent = clockText(session.tick());
}

function drawTools() {
  for (const button of byId("tools").children) {
    const { symbol } = button.dataset;
    const isStruck = view.isNoting && entitySymbols.includes(symbol);
    button.hidden = symbol ? symbol === "x" && session.cycles : !session.takesNotes;
    button.setAttribute("aria-pressed", symbol ? symbol === view.tool : view.isNoting);
    if (symbol && button.isStruck !== isStruck) button.firstChild.innerHTML = isStruck ? struck(symbol) : shapeOf(symbol);
    button.isStruck = isStruck;
  }
}

function drawControls() {
  const { level, play, state, isRunning, isOver } = session;
  const [solved, isLast] = [play?.outcome === "solved", state.current === page.levels.length - 1];
  const shown = {
    cover: !isRunning && !isOver, playing: !isOver, controls: !hint.screen, hinting: hint.screen, extras: !isOver,
    feelings: solved && !isPack, ending: isOver && (isPack || !solved || play.felt), again: isPack,
    "show-card": newsOf(level), "assists-fixed": !isPack,
    "how-to-cycle": session.cycles, "how-to-choose": !session.cycles, "how-to-note": session.takesNotes,
    "keys-to-cycle": session.cycles, "keys-to-choose": !session.cycles, "key-to-note": session.takesNotes,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  const texts = {
    "cover-text": play ? "Paused. The clock is stopped." : "Read the rules first. The clock runs while the board shows.",
    start: play ? "Resume" : "Start",
    next: isPack ? (isLast ? "All levels" : "Next level") : isLast ? "All done: download results to send back" : "Next puzzle",
    "hint-next": hint.isAtEnd ? "Do it" : "Next",
    "show-card": `★ ${newsOf(level)}`,
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  for (const id of ["pause", "hint", "stuck", "give-up"]) byId(id).disabled = !isRunning;
  byId("undo").disabled = byId("restart").disabled = !isRunning || !play.undo.length;
  byId("hint-back").disabled = !hint.place;
  byId("hint-next").disabled = hint.isAtEnd && !hint.screen.writes;
  for (const button of byId("feelings").children) button.setAttribute("aria-pressed", button.dataset.felt === play?.felt);
  for (const name of ["shading", "crosses"]) Object.assign(byId(name), { checked: session.assists.includes(name), disabled: !isPack });
  byId("dark").checked = setDark(state.isDark);
  // A name links a tester's rounds, so it is asked for before the first puzzle.
  const namePlace = byId(isPack || Object.keys(state.plays).length ? "name-later" : "name-first");
  if (!namePlace.contains(byId("name"))) namePlace.append(byId("name").parentElement);
  if (!session.canSave) byId("storage").textContent = "This browser does not save your progress: download your results before you close the page.";
}

function endingText() {
  const { level, play, state } = session;
  if (play.outcome !== "solved") return "Here is the solution.";
  const best = session.bestTime(level);
  const record = best < play.seconds ? `Your best is ${clockText(best)}.` : state.replays[level.puzzle] ? "That is your best." : "";
  return `Solved in ${clockText(play.seconds)}! ${isPack ? record : "How did it feel?"}`;
}

function drawMessage(faults) {
  const message = byId("message");
  const broken = faults[0];
  const text = session.isOver ? endingText() : session.isRunning ? (hint.screen?.text ?? (broken && withNotice(broken.rule, broken.text)) ?? view.remark) : "";
  if (message.textContent !== text) message.textContent = text;
  message.classList.toggle("broken", faults.length > 0 && !hint.screen);
  if (hint.screen) message.dataset.stage = `${hint.screen.stage} · ${hint.place + 1} of ${hint.screens.length}`;
  else delete message.dataset.stage;
}

function draw() {
  if (!session.isRunning) hint.close();
  // Levels of one pack may differ in what can be written.
  if (session.cycles && view.tool === "x") view.tool = entitySymbols[0];
  view.isNoting &&= session.takesNotes;
  byId("table").classList.toggle("cycling", session.cycles);
  const faults = session.isRunning ? game.check(session.level.puzzle, session.play.board) : [];
  drawBoard(faults);
  drawHeader();
  drawTools();
  drawRules();
  drawControls();
  drawMessage(faults);
}
