// What the player sees and touches. Names and notes only ever go into the page as text.
let side = game.side;
const sideOf = (level) => Math.sqrt(level.puzzle.split(":")[0].length);
const rowOf = (cell) => Math.floor(cell / side);
const columnOf = (cell) => cell % side;
const entitySymbols = game.entities.map((entity) => entity.symbol);
const nameOf = new Map([...game.entities, ...game.clues].map((piece) => [piece.symbol, piece.label]));
const terrainOf = (level) => (game.terrain.length ? level.puzzle.split(":").at(-1) : "");
const isPack = page.results.player === null;
const cellViews = [];
const view = { tool: entitySymbols[0], hint: null, hintStep: 0, focus: 0, drag: null, pressWrote: false, laidOut: null };
const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const wordFor = (symbol) => nameOf.get(symbol) ?? (symbol === "x" ? "marked empty" : "open");

function picture(symbol) {
  if (symbol === ".") return "";
  const cross = '<path d="M35 35l30 30m0-30l-30 30" stroke="currentColor" stroke-width="7" stroke-linecap="round"/>';
  const shape = symbol === "x" ? cross : `<use href="#${page.sprites[symbol]}"/>`;
  return `<svg viewBox="0 0 100 100" aria-hidden="true">${shape}</svg>`;
}

// The levels of one pack may differ in their side, their regions and their terrain.
function layOut(level) {
  const { colours, letters } = level;
  const [regions, terrain] = [colours ? level.puzzle.split(":")[1] : "", terrainOf(level)];
  const shape = `${sideOf(level)}:${regions}:${terrain}`;
  if (view.laidOut === shape) return;
  [view.laidOut, view.focus, side, cellViews.length] = [shape, 0, sideOf(level), 0];
  const [boxRows, boxColumns] = game.box ?? [side, side];
  const areaOf = (cell) => regions[cell] ?? `${Math.floor(rowOf(cell) / boxRows)} ${Math.floor(columnOf(cell) / boxColumns)}`;
  byId("board").replaceChildren();
  byId("board").classList.toggle("regions", Boolean(regions));
  let walls = "";
  for (let cell = 0; cell < side * side; cell++) {
    const [row, column] = [rowOf(cell), columnOf(cell)];
    if (column === 0) byId("board").appendChild(document.createElement("div")).setAttribute("role", "row");
    const element = byId("board").lastChild.appendChild(document.createElement("div"));
    element.className = "cell";
    element.setAttribute("role", "gridcell");
    element.dataset.cell = cell;
    if (!row || !column) element.dataset.line = row + column + 1;
    if (regions) element.dataset.region = regions[cell];
    const ground = game.terrain.find((kind) => kind.symbol === terrain[cell]);
    if (ground) {
      element.dataset.terrain = ground.label;
      element.innerHTML = `<span class="tile">${picture(`~${ground.symbol}`)}</span>`;
    }
    if (letters?.[cell]) element.dataset.letter = letters[cell];
    element.style.setProperty("--wave", `${(row + column) * 40}ms`);
    element.style.setProperty("--ground", colours?.[regions[cell]] ?? "");
    if (column && areaOf(cell - 1) !== areaOf(cell)) walls += `M${column * 100} ${row * 100}v100`;
    if (row && areaOf(cell - side) !== areaOf(cell)) walls += `M${column * 100} ${row * 100}h100`;
    cellViews.push(element);
  }
  byId("lines").setAttribute("viewBox", `0 0 ${side * 100} ${side * 100}`);
  byId("lines").innerHTML = `<path class="walls" d="${walls}"/>${page.extraUnits[side]}<path id="blocks"/>`;
}

// A frame around each set of cells that a hint counts as one.
function blocksPath(blocks) {
  const frame = (cells) => {
    const [rows, columns] = [cells.map(rowOf), cells.map(columnOf)];
    const [top, left] = [Math.min(...rows) * 100 + 12, Math.min(...columns) * 100 + 12];
    return `M${left} ${top}H${Math.max(...columns) * 100 + 88}V${Math.max(...rows) * 100 + 88}H${left}z`;
  };
  return blocks.map(frame).join("");
}

function build() {
  for (const symbol of [...entitySymbols, "x"]) {
    const button = byId("tools").appendChild(document.createElement("button"));
    const label = symbol === "x" ? "empty" : nameOf.get(symbol);
    button.className = "tool";
    button.dataset.symbol = symbol;
    button.innerHTML = picture(symbol);
    button.setAttribute("aria-label", label);
    if (entitySymbols.length <= 3 && label !== symbol) button.append(label);
    button.onclick = action(() => (view.tool = symbol));
  }
  if (isPack) byId("levels").append(...page.levels.map((_, index) => new Option("", index)));
}

function drawBoard(board, faults) {
  const broken = new Set(faults.flatMap((fault) => fault.cells));
  const step = view.hint?.[view.hintStep];
  byId("blocks").setAttribute("d", blocksPath(step?.blocks ?? []));
  byId("board").classList.toggle("hinting", Boolean(step));
  byId("board").classList.toggle("crossing", session.isRunning && view.tool === "x");
  for (const [cell, element] of cellViews.entries()) {
    const [symbol, isFixed] = [board[cell], session.level.puzzle[cell] !== "."];
    if (element.dataset.symbol !== symbol) {
      element.querySelector(":scope > svg")?.remove();
      element.insertAdjacentHTML("beforeend", picture(symbol));
    }
    element.dataset.symbol = symbol;
    element.tabIndex = cell === view.focus ? 0 : -1;
    element.classList.toggle("fixed", isFixed);
    element.classList.toggle("broken", broken.has(cell));
    element.classList.toggle("source", Boolean(step?.sources.includes(cell)));
    element.classList.toggle("cause", Boolean(step?.causes.includes(cell)));
    element.classList.toggle("target", Boolean(step?.targets.includes(cell)));
    const region = element.dataset.region ? `, region ${element.dataset.region}` : "";
    const terrain = element.dataset.terrain ? `, ${element.dataset.terrain}` : "";
    const remarks = `${isFixed ? ", fixed" : ""}${broken.has(cell) ? ", breaks a rule" : ""}`;
    element.setAttribute("aria-label", `Row ${rowOf(cell) + 1}, column ${columnOf(cell) + 1}${region}${terrain}: ${wordFor(symbol)}${remarks}`);
  }
}

const hasOneSide = new Set(page.levels.map(sideOf)).size === 1;
const sizeOf = (level) => (hasOneSide ? "" : ` · ${sideOf(level)}×${sideOf(level)}`);

function drawProgress() {
  const { current, plays } = session.state;
  const warmUps = page.levels.filter((level) => level.warm_up).length;
  const count = `Puzzle ${current + 1 - warmUps} of ${page.levels.length - warmUps}`;
  byId("progress").textContent = isPack ? "" : session.level.warm_up ? "Warm-up" : count;
  byId("levels").hidden = !isPack;
  for (const [index, option] of [...byId("levels").options].entries()) {
    option.text = `${index + 1} · ${page.levels[index].tier}${sizeOf(page.levels[index])}${plays[page.levels[index].puzzle]?.outcome === "solved" ? " ✓" : ""}`;
    option.selected = index === current;
  }
}

function hintScreens() {
  const { text, cell, steps } = game.hint(session.level.puzzle, session.play.board);
  const screens = steps.map(({ text, sources, causes, args }) => ({ text, sources, causes, targets: args.targets, blocks: args.blocks }));
  return screens.length ? screens : [{ text, sources: [], causes: [], targets: [cell] }];
}

function hintText() {
  const { text } = view.hint[view.hintStep];
  return view.hint.length > 1 ? `${view.hintStep + 1} of ${view.hint.length}: ${text}` : text;
}

function draw() {
  const { level, play, isRunning, isOver } = session;
  const [solved, isLast] = [play?.outcome === "solved", session.state.current === page.levels.length - 1];
  const board = isOver ? [...level.solution] : (play?.board ?? [...level.puzzle]);
  const faults = isRunning ? game.check(level.puzzle, board) : [];
  const awaitsFeeling = solved && !play.felt;
  layOut(level);
  drawBoard(board, faults);
  drawProgress();
  byId("board").hidden = !isRunning && !isOver;
  byId("board").classList.toggle("solved", solved);
  byId("cover").hidden = isRunning || isOver;
  byId("cover-text").textContent = play ? "Paused. The clock is stopped." : "Read the rules first. The clock runs while the board shows.";
  byId("start").textContent = play ? "Resume" : "Start";
  byId("hint").textContent = view.hintStep + 1 < view.hint?.length ? "More" : "Hint";
  // A name links a tester's rounds, so it is asked for before the first puzzle.
  const namePlace = byId(isPack || Object.keys(session.state.plays).length ? "name-later" : "name-first");
  if (!namePlace.contains(byId("name"))) namePlace.append(byId("name").parentElement);
  byId("playing").hidden = isOver;
  byId("feelings").hidden = !solved;
  byId("next").hidden = !isOver || awaitsFeeling;
  byId("next").textContent = isLast ? "All done: download results to send back" : "Next puzzle";
  byId("clock").textContent = clockText(session.tick());
  for (const id of ["pause", "hint", "stuck", "give-up"]) byId(id).disabled = !isRunning;
  byId("undo").disabled = !isRunning || !play.undo.length;
  for (const button of byId("tools").children) button.setAttribute("aria-pressed", button.dataset.symbol === view.tool);
  for (const button of byId("feelings").children) button.setAttribute("aria-pressed", button.dataset.felt === play?.felt);
  const ending = solved ? `Solved in ${clockText(play.seconds)}! How did it feel?` : "Here is the solution.";
  const message = isOver ? ending : isRunning ? (view.hint ? hintText() : (faults[0]?.text ?? "")) : "";
  if (byId("message").textContent !== message) byId("message").textContent = message;
  byId("message").classList.toggle("broken", faults.length > 0 && !view.hint);
  if (!session.canSave) byId("storage").textContent = "This browser does not save your progress: download your results before you close the page.";
}

// Every change is saved and drawn.
function action(change) {
  return (event) => {
    change(event);
    session.save();
    draw();
  };
}

function write(cell, symbol, continuesDrag = false) {
  // Crossing out while reading a long hint must not lose the place in it.
  if (symbol !== "x" || !(view.hintStep + 1 < view.hint?.length)) view.hint = null;
  return session.write(cell, symbol, continuesDrag);
}

const toggled = (cell, symbol) => (session.play.board[cell] === symbol ? "." : symbol);
const cellUnder = (event) => Number(document.elementFromPoint(event.clientX, event.clientY)?.dataset.cell);

function goTo(index) {
  session.pause();
  session.state.current = index;
  view.hint = null;
}

function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(session.results())], { type: "application/json" }));
  link.download = `results-${page.results.player ?? "pack"}-${page.results.batch.slice(0, 6)}.json`;
  link.click();
}

function pressKey(event) {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const typed = [...entitySymbols, "x"].find((symbol) => symbol.toLowerCase() === event.key.toLowerCase());
  if (event.ctrlKey || event.metaKey) {
    if (event.key.toLowerCase() !== "z") return;
    view.hint = null;
    session.undo();
  } else if (steps[event.key]) {
    const moved = (line, by) => Math.min(Math.max(line + by, 0), side - 1);
    view.focus = moved(rowOf(view.focus), steps[event.key][0]) * side + moved(columnOf(view.focus), steps[event.key][1]);
  } else if (typed || (["Enter", " "].includes(event.key) && event.target.dataset.cell)) {
    write(view.focus, toggled(view.focus, typed ?? view.tool));
  } else if (["Backspace", "Delete"].includes(event.key)) {
    write(view.focus, ".");
  } else return;
  event.preventDefault();
  cellViews[view.focus].focus();
}

function listen() {
  // Crosses are drawn from the press on. A piece waits for the click, so that a swipe can scroll.
  byId("board").onpointerdown = action((event) => {
    const cell = cellUnder(event);
    view.pressWrote = session.isRunning && !Number.isNaN(cell) && (event.button === 2 || view.tool === "x");
    if (!view.pressWrote) return;
    const symbol = toggled(cell, "x");
    view.drag = { symbol, hasWritten: write(cell, symbol) };
  });
  byId("board").onpointermove = (event) => {
    const [cell, { drag }] = [cellUnder(event), view];
    if (!drag || !event.buttons || session.play.board[cell] !== (drag.symbol === "x" ? "." : "x")) return;
    action(() => (drag.hasWritten = write(cell, drag.symbol, drag.hasWritten) || drag.hasWritten))();
  };
  byId("board").onclick = action((event) => {
    const cell = Number(event.target.dataset.cell);
    if (session.isRunning && !view.pressWrote && !Number.isNaN(cell)) write(cell, toggled(cell, view.tool));
    view.pressWrote = false;
  });
  document.onpointerup = document.onpointercancel = () => (view.drag = null);
  byId("board").oncontextmenu = (event) => event.preventDefault();
  byId("board").addEventListener("focusin", (event) => (view.focus = Number(event.target.dataset.cell)));
  document.onkeydown = (event) => {
    if (session.isRunning && !event.altKey && !event.target.closest("input, select, dialog")) action(pressKey)(event);
  };
  const clicks = {
    start: () => session.start(),
    pause: () => session.pause(),
    undo: () => {
      view.hint = null;
      session.undo();
    },
    hint: () => {
      view.hintStep = view.hint ? (view.hintStep + 1) % view.hint.length : 0;
      if (!view.hint) session.record("hint");
      view.hint ??= hintScreens();
    },
    // Writing a note is not solving, so the clock stops for it.
    stuck: () => {
      session.record("stuck").note = byId("note").value = "";
      session.pause();
      byId("stuck-dialog").showModal();
    },
    "give-up": () => byId("give-up-dialog").showModal(),
    "confirm-give-up": () => session.finish("gave_up"),
    next: () => (session.state.current < page.levels.length - 1 ? goTo(session.state.current + 1) : download()),
    download,
  };
  for (const [id, change] of Object.entries(clicks)) byId(id).onclick = action(change);
  for (const button of byId("feelings").children) button.onclick = action(() => (session.play.felt = button.dataset.felt));
  byId("start").addEventListener("click", () => cellViews[view.focus].focus({ preventScroll: true }));
  byId("note").oninput = action(() => (session.play.events.findLast((event) => event.type === "stuck").note = byId("note").value));
  byId("stuck-dialog").onclose = action(() => session.start());
  byId("levels").onchange = action(() => goTo(Number(byId("levels").value)));
  byId("name").oninput = action(() => (session.state.name = byId("name").value.trim()));
  const pauseIfRunning = () => session.isRunning && action(() => session.pause())();
  document.addEventListener("visibilitychange", () => document.hidden && pauseIfRunning());
  window.addEventListener("pagehide", pauseIfRunning);
  // The same batch in another tab.
  window.addEventListener("storage", (event) => event.key === storageKey && restore());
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

byId("start").disabled = false;
byId("message").lang = game.language;
build();
listen();
restore();
