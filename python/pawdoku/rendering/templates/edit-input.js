// What the designer does.
function stroke(first, { layer, symbol }, rubsOut = editor.symbolAt(layer, first) === symbol) {
  // A cell is always in some region.
  const paint = rubsOut && layer !== "region" ? "." : symbol;
  let hasChanged = false;
  const over = (cells) => (hasChanged = editor.set(editor.painted(layer, cells, paint), hasChanged) || hasChanged);
  over([first]);
  return over;
}

const inCell = (cell) => ({ kind: "cell", cell });

// A mark needs the pointer's `event`, to find its edge.
function useTool(cell, event) {
  const { layer, symbol } = view.tool;
  if (layer === "number") tapNumber(inCell(cell));
  else if (layer !== "mark") stroke(cell, view.tool);
  else if (event) changeMark(cell, acrossNearestEdge(cell, event), (old) => (old === symbol ? null : symbol));
  else tellOfTool("For a mark, press Shift and an arrow.");
}

function rubOut(cell, event) {
  const { layer } = view.tool;
  if (layer === "number") setNumber(inCell(cell), null);
  else if (layer === "mark") changeMark(cell, acrossNearestEdge(cell, event), () => null);
  else return stroke(cell, { layer: layer === "terrain" ? layer : "piece" }, true);
}

// These two return whether the key means anything there.
function pressOnPlace(place, key) {
  if (/^\d$/.test(key)) typeDigit(place, Number(key));
  else if (["Backspace", "Delete"].includes(key)) setNumber(place, null);
  else return false;
  return true;
}

function pressOnCell(cell, { key, shiftKey }) {
  const typed = allTools().find(({ layer, symbol }) => layer === "piece" && symbol.toLowerCase() === key.toLowerCase());
  const isDeleting = ["Backspace", "Delete"].includes(key);
  const isForPiece = typed || (isDeleting && editor.symbolAt("piece", cell) !== ".");
  if (game.numbered.includes("cell") && (view.tool.layer === "number" || !isForPiece) && pressOnPlace(inCell(cell), key)) return true;
  if (typed) stroke(cell, typed);
  else if (isDeleting) stroke(cell, { layer: "piece" }, true);
  else if (["Enter", " "].includes(key)) useTool(cell);
  else if (shiftKey && key in ARROWS && game.marks.length) changeMark(cell, boardView.beside(cell, key), nextMark);
  else return boardView.moveFocus(key);
  return true;
}

function pressKey(event) {
  const [{ key }, [target]] = [event, event.composedPath()];
  if (event.ctrlKey || event.metaKey) {
    if (key.toLowerCase() !== "z") return;
    editor.undo();
  } else if (target.place ? !pressOnPlace(target.place, key) : !target.dataset.cell || !pressOnCell(boardView.focus, event)) return;
  event.preventDefault();
}

function addPick() {
  const { row } = editor.found;
  if (!byId("position").reportValidity()) return;
  const position = byId("position").value && String(byId("position").valueAsNumber);
  const pick = { id: row.id, puzzle: row.puzzle, tier: byId("tier").value, position, grade: gradeText(row) };
  editor.setPicks([...editor.picks.filter(({ id }) => id !== row.id), pick]);
  byId("position").value = "";
}

function tellTrouble(message) {
  Object.assign(byId("text-error"), { textContent: message, hidden: false }).scrollIntoView({ block: "nearest" });
}

boardView.listen({
  press: (cell, event) => (event.button === 2 ? rubOut(cell, event) : isBrush(view.tool) && stroke(cell, view.tool)),
  tap: useTool,
});
// With another tool in hand, the first tap on a number's place only takes up the tool for numbers.
placeButtons.onclick = ({ target }) => {
  if (view.tool.layer === "number") return tapNumber(target.place);
  view.tool = { layer: "number", symbol: "" };
  show(null);
};
placeButtons.oncontextmenu = (event) => {
  event.preventDefault();
  setNumber(event.target.place, null);
};
document.onkeydown = (event) => event.altKey || event.target.closest("input, textarea, select") ? undefined : pressKey(event);
byId("undo").onclick = () => editor.undo();
byId("clear").onclick = () => editor.set(withEntries(editor.painted("piece", boardView.cells.keys(), "."), []));
byId("generate").onclick = () => editor.replace("generate", { side: boardView.side, tier: byId("tier").value || undefined }, tellTrouble);
byId("text").onchange = () => {
  byId("text-error").hidden = true;
  editor.replace("read", byId("text").value, tellTrouble);
};
byId("pick").onclick = addPick;
byId("save").onclick = () => saveFile("picks.csv", "text/csv", editor.picksFile());
// Picks are shared by every editor of these rules.
window.addEventListener("storage", () => {
  editor.picks = store.picks()?.picks ?? [];
  draw();
});
darkSystem.onchange = draw;
editor.examine();
