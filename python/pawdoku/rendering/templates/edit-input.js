// What the designer does.
function stroke(first, { layer, symbol }, rubsOut = editor.symbolAt(layer, first) === symbol) {
  // A cell is always in some region.
  const paint = rubsOut && layer !== "region" ? "." : symbol;
  let hasChanged = false;
  const over = (cells) => (hasChanged = editor.set(editor.painted(layer, cells, paint), hasChanged) || hasChanged);
  over([first]);
  return over;
}

function pressKey(event) {
  const typed = allTools().find(({ layer, symbol }) => layer === "piece" && symbol.toLowerCase() === event.key.toLowerCase());
  if (event.ctrlKey || event.metaKey) {
    if (event.key.toLowerCase() !== "z") return;
    editor.undo();
  } else if (!event.target.dataset.cell) {
    return;
  } else if (typed || ["Enter", " "].includes(event.key)) {
    stroke(boardView.focus, typed ?? view.tool);
  } else if (["Backspace", "Delete"].includes(event.key)) {
    stroke(boardView.focus, { layer: "piece" }, true);
  } else if (!boardView.moveFocus(event.key)) return;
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

const rubber = () => ({ layer: view.tool.layer === "terrain" ? "terrain" : "piece" });
boardView.listen({
  press: (cell, { button }) => (button === 2 ? stroke(cell, rubber(), true) : view.tool.layer !== "piece" && stroke(cell, view.tool)),
  tap: (cell) => stroke(cell, view.tool),
});
document.onkeydown = (event) => event.altKey || event.target.closest("input, textarea, select") ? undefined : pressKey(event);
byId("undo").onclick = () => editor.undo();
byId("clear").onclick = () => editor.set(editor.painted("piece", boardView.cells.keys(), "."));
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
