// What the player sees. `course` is the order of the levels, and `edition` all that is for testers or for the public alone.
const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
// The name of a level's card, or "".
const newsOf = (level) => game.lessons[level.teaches]?.title ?? (level.new_rules?.length ? "New rule" : "");
const onScreen = { play: null, isGivenUp: false, blank: null };

function showOnly(shown) {
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
}

// Writing a text again would make a screen reader repeat it.
function setTexts(texts) {
  for (const [id, text] of Object.entries(texts)) if (byId(id).textContent !== text) byId(id).textContent = text;
}

// The level before any move. Levels of one pack may differ in what can be written.
function blankPosition() {
  if (onScreen.blank?.puzzle !== session.level.puzzle) onScreen.blank = new Position(game, session.level.puzzle);
  return onScreen.blank;
}

function drawBoard() {
  const { level, play, isRunning, isOver } = session;
  Object.assign(board, { hidden: !isRunning && !isOver, readonly: !isRunning, assists: session.assists.join(" "), laterRules: [...game.sentences.keys()].filter(isLater) });
  const isGivenUp = play?.outcome === "gave_up";
  if (board.hidden || (onScreen.play === play && onScreen.isGivenUp === isGivenUp)) return;
  Object.assign(onScreen, { play, isGivenUp });
  board.puzzle = level.puzzle;
  board.progress = isOver ? { board: solutionOf(level) } : { board: play.board, notes: play.notes, undo: play.undo, redo: play.redo };
}

// Each sentence of the instructions says when it holds.
function drawInstructions() {
  const { layout, alternates, takesNotes, symbols } = blankPosition();
  const holds = { fills: layout.fills, empties: !layout.fills, alternates, chooses: !alternates, picks: symbols.length > LONGEST_CYCLE, notes: takesNotes };
  for (const words of document.querySelectorAll("[data-when]")) words.hidden = !holds[words.dataset.when];
}

function drawClock() {
  setTexts({ clock: clockText(session.tick()) });
}

function draw() {
  const { level, play, state, isRunning, isOver } = session;
  byId("dark").checked = setDark(state.isDark);
  drawBoard();
  drawClock();
  drawRules();
  drawInstructions();
  showOnly({ cover: !isRunning && !isOver, "show-card": newsOf(level) && !isOver && course.isOpen });
  setTexts({ start: play ? "Resume" : "Start", "show-card": `★ ${newsOf(level)}` });
  byId("pause").disabled = !isRunning;
  for (const name of ["shading", "crosses"]) Object.assign(byId(name), { checked: session.assists.includes(name), disabled: !isPack });
  edition.draw();
}
