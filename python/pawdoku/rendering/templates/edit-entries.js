// How the designer sets numbers and marks.
const typing = { place: null, value: 0 };
const placeName = ({ kind, cell }) => {
  const { region } = editor.layout.cells[cell];
  const [row, column] = [boardView.rowOf(cell) + 1, boardView.columnOf(cell) + 1];
  const area = game.box ? `box ${region}` : `region ${editor.layout.cells[cell].letter}`;
  return { cell: `r${row}c${column}`, row: `row ${row}`, column: `column ${column}`, region: area, board: "the board" }[kind];
};
const findPlace = (places, { kind, cell }) => places.find((other) => other.kind === kind && other.cell === cell);
const numberAt = (wanted) => findPlace(editor.layout.numbers, wanted)?.value;

// A `value` of null rubs it out. A cell that takes no number by itself first gets a clue that does.
function setNumber(wanted, value) {
  const clue = game.clues.find(({ numbered }) => numbered);
  const needsClue = clue && value !== null && !findPlace(editor.layout.places, wanted);
  const puzzle = needsClue ? editor.painted("piece", [wanted.cell], clue.symbol) : editor.puzzle;
  const found = findPlace(game.layout(puzzle).places, wanted);
  if (!found) tellOfTool(value === null ? "" : `In these rules ${placeName(wanted)} takes no number.`);
  else if (value === null || (Number.isInteger(value) && value >= 0 && value <= found.most)) editor.set(withEntry(puzzle, found.place, value));
  else tellOfTool(`The number of ${placeName(wanted)} can be 0 to ${found.most}.`);
}

function tapNumber(wanted) {
  const value = byId("value").valueAsNumber;
  setNumber(wanted, numberAt(wanted) === value ? null : value);
}

// A digit right after another at the same place continues its number, if the place has room for that.
function typeDigit(wanted, digit) {
  const [place, longer] = [findPlace(editor.layout.places, wanted), typing.value * 10 + digit];
  const continues = place && typing.place === place.place && numberAt(wanted) === typing.value && longer <= place.most;
  setNumber(wanted, (typing.value = continues ? longer : digit));
  typing.place = findPlace(editor.layout.places, wanted)?.place;
}

// `change` is given the symbol of the mark between two cells, or null, and returns the new one.
function changeMark(cell, other, change) {
  if (other === undefined) return;
  const cells = [Math.min(cell, other), Math.max(cell, other)];
  const old = editor.layout.marks.find((mark) => String(mark.cells) === String(cells));
  const place = cells.map((end) => placeName({ kind: "cell", cell: end })).join("-");
  editor.set(withEntry(editor.puzzle, place, change(old ? named(game.marks, old.name).symbol : null)));
}

// The cell across that edge of `cell` which is nearest to the pointer.
function acrossNearestEdge(cell, { clientX, clientY }) {
  const { top, bottom, left, right } = boardView.cells[cell].getBoundingClientRect();
  const distances = { ArrowUp: clientY - top, ArrowDown: bottom - clientY, ArrowLeft: clientX - left, ArrowRight: right - clientX };
  const ways = Object.keys(distances).sort((a, b) => distances[a] - distances[b]);
  return ways.map((way) => boardView.beside(cell, way)).find((other) => other !== undefined);
}

function nextMark(symbol) {
  const symbols = game.marks.map((mark) => mark.symbol);
  return symbols[symbols.indexOf(symbol) + 1] ?? null;
}

// A button for each number that is in no cell. They are made anew only when the places change, so that one keeps its focus.
function drawPlaces() {
  const { places, side } = editor.layout;
  const outside = places.filter(({ kind }) => kind !== "cell");
  const shape = JSON.stringify(outside.map(({ kind, cell }) => [kind, cell, side]));
  if (view.drawn.places !== shape) placeButtons.replaceChildren(...outside.map(() => document.createElement("button")));
  view.drawn.places = shape;
  outside.forEach((place, index) => {
    const [button, [x, y]] = [placeButtons.children[index], numberCorner(place, side)];
    Object.assign(button, { place, hidden: place.kind === "region" && view.tool.layer !== "number" });
    button.dataset.kind = place.kind;
    button.style.cssText = `--x: ${x}; --y: ${y}; --unit: ${1 / side}%`;
    button.setAttribute("aria-label", `Number of ${placeName(place)}: ${numberAt(place) ?? "none"}`);
  });
}
